// Reading a trace again elsewhere, with none of its files. Call these on the feeding thread.
#pragma once

#include "assets/answers.h"
#include "siteplay/siteplay.h"

// As sp_library_record and sp_library_replay. Call one of these before the first text is fed.
void sp_trace_record(sp_trace *trace, sp_answers *answers);
void sp_trace_replay(sp_trace *trace, sp_answers *answers);

// Counts, among the trace's warnings, a finding that was made where the trace was recorded.
void sp_trace_count_finding(sp_trace *trace);

// As sp_library_names.
char **sp_trace_file_names(sp_trace *trace);

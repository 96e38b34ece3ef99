// Writes the trace of a log that has been sorted and planned.
#pragma once

#include "app/import/event_log.h"
#include "app/import/request.h"

#include <stdio.h>

typedef struct sp_trace_text {
    sp_string text;                 // with no terminator
    SP_ARRAY(sp_file_line) sources; // for each line of the text, the line that it came from
} sp_trace_text;

// The text depends on what the log says, and not on the name or the form of its file. Unless
// `stream` is NULL, the text goes there as it is made, and none is kept.
sp_trace_text sp_write_trace(const sp_event_log *log, const sp_import_request *request,
                             FILE *stream);

// The trace language as the command line needs it.
#pragma once

#include "base/string.h"
#include "siteplay/siteplay.h"

// Appends every statement's form, by group.
void sp_language_list(sp_string *out);

// Appends one keyword's forms and help. If there is no such keyword, appends a message that
// names the nearest one, and returns false.
bool sp_language_explain(const char *keyword, sp_string *out);

// Appends the reference tables, in Markdown.
void sp_language_reference(sp_string *out);

// Feeds a whole text with its TIME blocks in stable order, and finishes the trace. Diagnostics
// keep the lines of the text as given.
void sp_trace_feed_sorted(sp_trace *trace, const char *bytes, size_t length);

// The trace language: the table of all statements, for the parser and for trace/help.h.
#pragma once

#include "siteplay/siteplay.h"
#include "trace/statement.h"

// Every group of statements, in the order of the manual. The list ends with NULL.
typedef struct sp_statement_table {
    const sp_statement_group *groups[32];
} sp_statement_table;

sp_statement_table sp_all_statements(void);

// Feeds a whole text with its TIME blocks in stable order, and finishes the trace. Diagnostics
// keep the lines of the text as given.
void sp_trace_feed_sorted(sp_trace *trace, const char *bytes, size_t length);

// Messages and diagnostics on standard error.
#pragma once

#include "base/memory.h"
#include "siteplay/diagnostic.h"

#include <glib.h>

// Prints "siteplay: " and a line.
SP_PRINTF(1, 2) void sp_log(const char *format, ...);

// Logs `error`, and returns `status`.
int sp_log_failure(int status, const char *error);

// "warning" or "error".
const char *sp_severity_name(sp_severity severity);

// Counts of the diagnostics so far. All zeros is an empty report.
typedef struct sp_report {
    uint64_t counts[SP_ERROR + 1], shown[SP_ERROR + 1];
    GHashTable *kinds;
} sp_report;

// Prints the first few of each kind, and counts the rest. Messages of a kind differ only in the
// words that they quote and in their numbers.
void sp_report_add(sp_report *report, const sp_diagnostic *diagnostic);

// Prints a summary of any hidden diagnostics, and empties the report.
void sp_report_close(sp_report *report);

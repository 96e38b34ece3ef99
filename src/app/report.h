// What the program says on standard error.
#pragma once

#include "base/memory.h"
#include "siteplay/diagnostic.h"

#include <glib.h>

// Prints "siteplay: " and a line.
SP_PRINTF(1, 2) void sp_log(const char *format, ...);

// Says what went wrong, and gives back `status`.
int sp_log_failure(int status, const char *error);

// The diagnostics that have come. All zeros is a new one.
typedef struct sp_report {
    uint64_t counts[SP_ERROR + 1], shown[SP_ERROR + 1];
    GHashTable *kinds;
} sp_report;

// Prints the first few of each kind, and counts the rest. Messages of a kind differ only in the
// words that they quote and in their numbers.
void sp_report_add(sp_report *report, const sp_diagnostic *diagnostic);

// Sums up those left out, if any, and starts afresh.
void sp_report_close(sp_report *report);

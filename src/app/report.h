// What the program says on standard error.
#pragma once

#include "siteplay/diagnostic.h"

#include <glib.h>

// Prints "siteplay: " and a line.
G_GNUC_PRINTF(1, 2) void sp_say(const char *format, ...);

// Says what went wrong, and gives back `status`.
int sp_give_up(int status, const GError *error);

// How many diagnostics of each severity have come. All zeros is a new one.
typedef struct sp_report {
    uint64_t counts[SP_ERROR + 1];
} sp_report;

// Prints the first few hundred of each severity, and counts the rest.
void sp_report_add(sp_report *report, const sp_diagnostic *diagnostic);

// Says how many were left out, if any, and starts afresh.
void sp_report_close(sp_report *report);

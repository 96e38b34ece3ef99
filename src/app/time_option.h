#pragma once

#include "siteplay/siteplay.h"

// A time on the command line, in two units, as converting to seconds and back may change a number.
typedef struct sp_time_option {
    double seconds;
    double number; // in the trace's unit
    bool bare;     // typed with no suffix
} sp_time_option;

// `text` is a time that sp_language_time accepts. If `text` is NULL, the time is `otherwise`
// seconds.
sp_time_option sp_time_option_read(const char *text, double otherwise, const sp_progress *progress);

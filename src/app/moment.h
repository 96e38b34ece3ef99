// Times on the command line, in the unit of their trace.
#pragma once

#include "siteplay/siteplay.h"

// Both are kept, because a number that is multiplied and then divided may not come back.
typedef struct sp_moment {
    double seconds;
    double number; // in the trace's unit
    bool bare;     // it was typed with no suffix
} sp_moment;

// `text` is one of the options' times. If it is NULL, the moment is `otherwise` seconds.
sp_moment sp_moment_read(const char *text, double otherwise, const sp_progress *progress);

// "s", "min", "h" or "d".
const char *sp_time_unit_name(const sp_progress *progress);

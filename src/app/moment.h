// Times on the command line, in the unit of their trace.
#pragma once

#include "app/options.h"
#include "base/instant.h"
#include "siteplay/siteplay.h"

// Both are kept, because a number that is multiplied and then divided may not come back.
typedef struct sp_moment {
    double seconds;
    double number; // in the trace's unit
    bool bare;     // it was typed with no suffix
} sp_moment;

// `text` is one of the options' times. If it is NULL, the moment is `otherwise` seconds.
sp_moment sp_moment_read(const char *text, double otherwise, const sp_progress *progress);

// Whether the trace's clock is past a time, so that no statement can still come for it.
static inline bool sp_has_passed(const sp_progress *progress, double seconds) {
    return progress->started &&
           sp_since(progress->start, seconds) < sp_since(progress->start, progress->end);
}

// Warns of an --at or a --from that lies outside the trace.
void sp_warn_of_times(const sp_options *options, sp_trace *trace);

// "s", "min", "h" or "d".
const char *sp_time_unit_name(const sp_progress *progress);

// Which frames `render` makes, and the time that each shows.
#pragma once

#include "app/options.h"
#include "siteplay/siteplay.h"

typedef struct sp_schedule {
    double from; // the time of frame 0, in seconds on the trace's clock
    double speed, fps;
    uint64_t first, end; // this shard's frames; `end` is one past its last
} sp_schedule;

// Fails if the times asked for hold no frame, or far too many.
bool sp_schedule_make(sp_schedule *schedule, sp_trace *trace, const sp_options *options,
                      char **error);

double sp_schedule_time(const sp_schedule *schedule, sp_trace *trace, uint64_t frame);

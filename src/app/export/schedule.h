// Which frames a video has, and the time that each frame shows.
#pragma once

#include "engine/inspect.h"

typedef struct sp_frame_schedule {
    double from; // the time of frame 0, in seconds on the trace's clock
    double speed, fps;
    uint64_t first, end; // the frames to make; `end` is one past the last
} sp_frame_schedule;

#define SP_MOST_FRAMES 1e9

// How many frames come before the time `to`: at least one.
double sp_schedule_count(const sp_frame_schedule *schedule, sp_trace *trace, double to);

double sp_schedule_time(const sp_frame_schedule *schedule, sp_trace *trace, uint64_t frame);

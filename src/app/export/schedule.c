#include "app/export/schedule.h"

#include <math.h>

// A frame this close to the end, as a share of the time between frames, counts as being at the end.
#define ROUNDING 1e-4

double sp_schedule_count(const sp_frame_schedule *schedule, sp_trace *trace, double to) {
    const double playing = sp_trace_playing_time(trace, schedule->from, to);
    return fmax(ceil(playing / schedule->speed * schedule->fps - ROUNDING), 1);
}

double sp_schedule_time(const sp_frame_schedule *schedule, sp_trace *trace, uint64_t frame) {
    const double shown = (double)frame * schedule->speed / schedule->fps;
    return frame == 0 ? schedule->from : sp_trace_play(trace, schedule->from, shown);
}

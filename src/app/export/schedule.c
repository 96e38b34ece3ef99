#include "app/export/schedule.h"

#include "app/moment.h"
#include "base/error.h"
#include "engine/inspect.h"

#include <math.h>

#define MOST_FRAMES 1e9

// A frame this close to --to, as a share of the time between frames, is at it but for rounding.
#define ROUNDING 1e-4

bool sp_schedule_make(sp_schedule *schedule, sp_trace *trace, const sp_options *options,
                      char **error) {
    const sp_progress progress = sp_trace_progress(trace);
    const sp_moment from =
        sp_moment_read(options->at ? options->at[0] : options->from, progress.start, &progress);
    *schedule =
        (sp_schedule){.from = from.seconds, .speed = options->speed, .fps = options->fps, .end = 1};
    if (options->at)
        return true;

    const sp_moment to = sp_moment_read(options->to, progress.end, &progress);
    if (from.seconds >= to.seconds)
        return sp_fail(error, "a video from %.12g to %.12g %s has no frames; see --from and --to",
                       from.number, to.number, sp_time_unit_name(&progress));
    const double playing = sp_trace_playing_time(trace, from.seconds, to.seconds);
    if (options->duration > 0)
        schedule->speed = playing / options->duration;
    const double frames = fmax(ceil(playing / schedule->speed * options->fps - ROUNDING), 1);
    if (frames > MOST_FRAMES)
        return sp_fail(error, "that is %.3g frames; shorten it with --duration or --speed", frames);
    const uint64_t count = (uint64_t)frames;
    schedule->first =
        count * (uint64_t)(options->shard.number - 1) / (uint64_t)options->shard.count;
    schedule->end = count * (uint64_t)options->shard.number / (uint64_t)options->shard.count;
    return true;
}

double sp_schedule_time(const sp_schedule *schedule, sp_trace *trace, uint64_t frame) {
    const double shown = (double)frame * schedule->speed / schedule->fps;
    return frame == 0 ? schedule->from : sp_trace_play(trace, schedule->from, shown);
}

// The clock that statements happen on.
#pragma once

#include "base/instant.h"
#include "scene/scene.h"

#define SP_SHORTEST_STEP 1e-5
#define SP_LONGEST_STEP 3600

extern const sp_statement_group sp_clock_statements;

// The time after a duration from now.
static inline double sp_clock_after(const sp_scene *scene, double duration) {
    return sp_instant(scene->clock.now + duration);
}

// Between the trace's own clock and the recording's.
static inline double sp_recording_time(const sp_clock *clock, double seconds) {
    return sp_since(clock->start, seconds);
}

static inline double sp_trace_time(const sp_clock *clock, double time) {
    return sp_instant(clock->start + time);
}

// The recording will not change before this time.
static inline double sp_live_edge(const sp_clock *clock) {
    return clock->finished ? INFINITY : clock->now;
}

void sp_clock_count_statement(sp_clock *clock);

// Notes that there is something to see from now until then.
void sp_clock_note_busy(sp_clock *clock, double until);

// Whether something waits for a time up to this one.
bool sp_clock_has_due(const sp_scene *scene, double time);

// Runs what waits up to a time that no TIME has reached. The recording is true only for as long
// as the clock is not `overtaken`.
void sp_clock_run_ahead(sp_scene *scene, double until);

// Runs all that still waits, and works out when the animation ends.
void sp_clock_finish(sp_scene *scene);

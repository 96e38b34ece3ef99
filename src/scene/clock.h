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

// Conversions between the trace's own clock and the recording's.
static inline double sp_recording_time(const sp_clock *clock, double seconds) {
    return sp_time_since(clock->start, seconds);
}

static inline double sp_trace_time(const sp_clock *clock, double time) {
    return sp_instant(clock->start + time);
}

// The recording will not change before this time.
static inline double sp_live_edge(const sp_clock *clock) {
    return clock->finished ? INFINITY : clock->now;
}

// Notes that there is something to see from now to `until`.
void sp_clock_note_busy(sp_clock *clock, double until);

typedef struct sp_entity_event {
    sp_event event;
    sp_entity *entity;
} sp_entity_event;

// Adds an sp_entity_event, which PAUSE and STOP do not affect.
sp_event *sp_schedule_for(sp_scene *scene, sp_entity *entity, double time,
                          bool (*run)(sp_scene *, sp_event *));

// Whether an event is due at or before `time`.
bool sp_clock_has_due(const sp_scene *scene, double time);

// Runs events past the last TIME. The recording then holds only until the clock is `overtaken`.
void sp_clock_run_ahead(sp_scene *scene, double until);

// Runs all remaining events, and works out when the animation ends.
void sp_clock_finish(sp_scene *scene);

// The seconds from 1970 to a date as EPOCH writes it, or NAN.
double sp_parse_date(const char *text);

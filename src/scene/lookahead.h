// How derived state looks past the live edge of a trace that is still being read.
//
// The recording before the live edge is final. State that depends on anything later is provisional:
// its owner saves the last final state, works on as if the trace had ended, and restores the saved
// state when more input arrives.
#pragma once

#include "scene/clock.h"

// All zeros is a valid start.
typedef struct sp_lookahead {
    bool provisional;
    uint64_t statements; // these two identify the recording that the owner last saw
    double live_edge;
} sp_lookahead;

// The latest time, up to `time`, at which the recording is final.
static inline double sp_final_time(const sp_clock *clock, double time) {
    return time < sp_live_edge(clock) ? time : sp_instant_before(sp_live_edge(clock));
}

static inline bool sp_recording_has_grown(const sp_lookahead *lookahead, const sp_clock *clock) {
    return lookahead->statements != clock->statements ||
           lookahead->live_edge != sp_live_edge(clock);
}

// Ask before any other work. True means that the provisional state is out of date.
static inline bool sp_lookahead_must_restore(sp_lookahead *lookahead, const sp_clock *clock) {
    const bool stale = lookahead->provisional && sp_recording_has_grown(lookahead, clock);
    *lookahead =
        (sp_lookahead){lookahead->provisional && !stale, clock->statements, sp_live_edge(clock)};
    return stale;
}

// Ask before reading the recording at `time`. True means that the state is provisional from here
// on.
static inline bool sp_lookahead_must_save(sp_lookahead *lookahead, double time) {
    const bool crosses = !lookahead->provisional && time >= lookahead->live_edge;
    lookahead->provisional |= crosses;
    return crosses;
}

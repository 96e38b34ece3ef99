// A rule as it applies to two bodies in their present stages, and the search through time for where
// the rule is broken.
#pragma once

#include "clash/body.h"

typedef struct sp_watch {
    sp_sweeper *sweeper;
    sp_code code;
    double distance; // that the rule asks for
    // For KEEPOUT the load is second. Where a crane passes through something, the crane is first.
    sp_body *bodies[2];
    const sp_entity *subjects[2]; // the objects that the rule is about, which carry the bodies
    double raise;                 // of the first body's core, in metres
    bool ignores_core;            // and takes the first body whole
} sp_watch;

// A time during which two bodies break a rule.
typedef struct sp_breach {
    sp_interval during;
    double time; // when `least` is first reached
    sp_gap least;
} sp_breach;

// Touching is not passing through, so only the first body's core counts: the body with each side
// drawn in a little.
static inline bool sp_watches_core(const sp_watch *watch) {
    return watch->code != SP_CODE_KEEPOUT && watch->distance == 0;
}

void sp_shrink_to_core(sp_swept_mesh *mesh, double raise);

// Finds the first breach in an interval, which both stages must cover.
bool sp_find_breach(const sp_watch *watch, sp_interval during, sp_breach *breach);

bool sp_has_breach(const sp_watch *watch, sp_interval during);

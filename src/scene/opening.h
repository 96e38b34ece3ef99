// A summary of what a trace's first statements show: all that the first view depends on.
#pragma once

#include "scene/outline.h"

typedef struct sp_opening {
    sp_outline outline;
    sp_vec3 anchor; // the first place on the site that is laid out
    // For the size of the overlays: how many states, classes of objects with a state, and stats.
    uint32_t states, stated_classes, stats;
    bool has_caption;
} sp_opening;

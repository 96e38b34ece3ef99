// A summary of what a trace's first statements show: all that the first view depends on.
#pragma once

#include "scene/outline.h"

typedef struct sp_site_summary {
    sp_outline outline;
    sp_vec3 anchor; // the first place on the site that is laid out
    // For the size of the overlays: how many states, classes of objects with a state, stats and
    // earthworks.
    uint32_t states, classes_with_state, stats, earthworks;
    bool has_caption;
} sp_site_summary;

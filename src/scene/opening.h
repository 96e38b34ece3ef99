// What a trace's opening statements show: all that its first view depends on.
#pragma once

#include "scene/outline.h"

typedef struct sp_opening {
    sp_outline outline;
    sp_vec3 anchor; // the first place on the site that is laid out
    // For the size of the overlays: the states in use, and the classes of the objects in them.
    uint32_t states, stated_classes, stats;
    bool has_caption;
} sp_opening;

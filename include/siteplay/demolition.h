// Demolitions at one instant, as part of a frame. Their rubble is among its instances.
#ifndef SITEPLAY_DEMOLITION_H
#define SITEPLAY_DEMOLITION_H

#include "siteplay/frame.h"

// An object that DEMOLISH or BLAST has broken up, and that still exists.
typedef struct sp_demolition {
    sp_id id;
    const char *name;
    size_t fragments, debris, walls;
    size_t collisions; // between fragments, that have raised a puff of dust so far
    double volume;     // of the fragments
    double top;        // the height of their highest point
} sp_demolition;

struct sp_demolitions {
    size_t count;
    const sp_demolition *items; // in the order of their statements
    // The dust that is in the air, which outlives its object. These are not fluid objects: each has
    // the id and the name of what raised it.
    const sp_fluid *clouds;
    size_t cloud_count;
};

#endif

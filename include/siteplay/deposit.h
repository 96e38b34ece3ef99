// Containers, heaps and earthworks at one instant, as part of a frame.
#ifndef SITEPLAY_DEPOSIT_H
#define SITEPLAY_DEPOSIT_H

#include "siteplay/frame.h"

typedef struct sp_container {
    const char *name;
    sp_id object;         // the whole object that it is ON, or SP_NO_ID
    const char *material; // a keyword such as "CONCRETE", or NULL
    double volume;
    double level;      // the depth of its contents
    double capacity;   // infinity for a pond; a bed that DIG made may hold more
    double overflowed; // all that has gone over its rim so far
    double centre[3];  // of its floor, in the world
    double radius;     // how far it reaches from there
} sp_container;

// A CUT or an EMBANK. Its volumes are in the model's own measure.
struct sp_earthwork {
    const char *name;
    bool is_cut;
    double planned, done;
    double centre[3]; // on its floor or its top
};

// Where the site's material has come from and where it is, in m³.
// dug + supplied = held + airborne + placed + removed, to rounding.
typedef struct sp_material_balance {
    double dug;      // taken from the ground
    double supplied; // brought from outside
    double held;     // now in containers, beds and buckets
    double airborne; // now on its way
    double placed;   // put on the ground
    double removed;  // gone from the site
} sp_material_balance;

struct sp_deposits {
    const sp_container *containers; // in order of creation
    size_t container_count;
    double heaped; // the volume that now lies in heaps
    sp_material_balance material;
};

// The container with this name, or NULL. Any thread.
const sp_container *sp_frame_container(const sp_frame *frame, const char *name);

// The height of the frame's ground at a place, with its heaps. Any thread.
double sp_heap_height(const sp_frame *frame, double x, double z);

#endif

// All that comes of one charge. It is generated once, in short steps, and then any time is cheap.
#pragma once

#include "effects/demolition/cloud.h"
#include "effects/demolition/debris.h"
#include "effects/demolition/fracture/fracture.h"

typedef struct sp_wreck {
    const sp_charge *charge;
    sp_rubbles rubble; // the fragments come first
    uint32_t fragments;
    sp_fall fall;
    sp_pile pile;
    sp_collisions collisions; // in time order
    sp_cloud cloud;
    double volume;
    double end;       // when all is at rest
    double final_top; // in the charge's frame
    uint64_t digest;  // of all the above

    // While it is being generated.
    int stage;
    uint32_t done; // of that stage
    sp_masters *masters;
    sp_solid whole;
    sp_fabric fabric;
    sp_fracture *fracture;
    sp_collision_search search;
} sp_wreck;

// The masters must outlast it.
sp_wreck *sp_wreck_create(const sp_charge *charge, sp_masters *masters);
void sp_wreck_destroy(sp_wreck *wreck);

// Takes at least one step, and more until sp_wall_microseconds() passes `deadline`. Gives the share
// that is done.
double sp_wreck_generate(sp_wreck *wreck, int64_t deadline);

// Its own time at one of the recording's. It stops at `end`.
double sp_wreck_time(const sp_wreck *wreck, double time);

// The highest point of its fragments at one of its own times, in the charge's frame.
double sp_wreck_top(const sp_wreck *wreck, double time);

// The pieces and dust of one demolition. A collapse is generated once, in short steps, and is
// then cheap to evaluate at any time.
#pragma once

#include "effects/demolition/cloud.h"
#include "effects/demolition/debris.h"

typedef struct sp_collapse {
    const sp_demolition_spec *spec;
    sp_rubble_pieces rubble; // the fragments come first
    uint32_t fragments;
    sp_fall fall;
    sp_collisions collisions; // in time order
    sp_cloud cloud;
    double volume;
    double end;      // when all is at rest
    uint64_t digest; // of all the above

    // From sp_collapse_follow_ground.
    uint64_t followed; // identifies the time and the ground
    double top;        // the highest point of the fragments, in the local frame

    // Used only during generation.
    int stage;
    uint32_t done; // steps of the current stage
    sp_debris_shapes *prototypes;
    sp_solid whole;
    sp_source_model model;
    sp_fracture *fracture;
    sp_collision_search search;
} sp_collapse;

// The prototypes must outlast the collapse.
sp_collapse *sp_collapse_create(const sp_demolition_spec *spec, sp_debris_shapes *prototypes);
void sp_collapse_destroy(sp_collapse *collapse);

// Takes at least one step, and more until sp_wall_microseconds() passes `deadline`. Returns the
// share that is done.
double sp_collapse_generate(sp_collapse *collapse, int64_t deadline);

// Converts a time of the recording to the collapse's own time, which stops at `end`.
double sp_collapse_time(const sp_collapse *collapse, double time);

// Brings the pieces and `top` up to a frame's ground, at a time of the recording.
void sp_collapse_follow_ground(sp_collapse *collapse, const sp_scene *scene, double time);

// Objects that get wet, absorb water, obstruct streams or float.
#pragma once

#include "effects/water/state.h"

// Applies the FLOAT, ABSORB and OBSTACLE statements that are due, and lists the step's obstacles.
void sp_update_water_objects(sp_water_step *step);

// The next time after the step's start at which an object may affect the water differently.
double sp_next_object_change(const sp_water_step *step);

// Adds the stationary objects over a box of ground to `targets`.
void sp_footprints_within(const sp_water_step *step, sp_vec3 low, sp_vec3 high,
                          sp_object_footprints *targets);

// Takes from water that falls within a radius of a point the share that stays on the targets.
void sp_intercept_water(const sp_water_step *step, const sp_object_footprints *targets,
                        sp_vec3 point, double radius, sp_liquid_volume *water);
void sp_absorb_and_dry(const sp_water_step *step);
double sp_object_wetness(const sp_scene *scene, const sp_object_water *object,
                         double time); // from 0 to 1

// Where the water puts an object.
typedef struct sp_floating_pose {
    sp_vec3 offset;      // from the position in the trace
    sp_vec3 base;        // the middle of the object's underside
    sp_vec3 velocity;    // of the current and the wind that carry the object
    double given_height; // of the position in the trace
    double draught;
    uint32_t stream; // an index into the state's reaches, or UINT32_MAX
    bool afloat, in_container, at_sea;
} sp_floating_pose;

sp_floating_pose sp_floating_pose_of(const sp_water_state *state, const sp_world *world,
                                     const sp_object_water *object, double time);
void sp_drift_objects(const sp_water_step *step);

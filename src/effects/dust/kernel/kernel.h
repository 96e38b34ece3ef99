// The dust kernel, which is compiled once for each vector width, has the same arithmetic in every
// lane, and knows nothing of the scene.
#pragma once

#include "fluid/kernel/kernel.h"

// Seconds after which a grain has left the wake for good.
#define SP_WAKE_AGE 2.0F

typedef enum sp_dust_model { SP_DUST_FORCES, SP_DUST_STAGES } sp_dust_model;

// What each grain has, beside a position and a velocity. A vector takes three arrays.
typedef enum sp_grain_array {
    SP_GRAIN_SIZE, // size and mass are 1 for a typical grain of the usual soil
    SP_GRAIN_LIFE,
    SP_GRAIN_BROKEN, // the age at which a clod broke into dust, or 0
    SP_GRAIN_PUFF,   // the first diameter of the cloud that the grain stands for
    SP_GRAIN_MASS,
    SP_GRAIN_GUST, // the turbulence of the air at the grain's birth
    SP_VORTEX_CENTRE = SP_GRAIN_GUST + 3,
    SP_VORTEX_AXIS = SP_VORTEX_CENTRE + 3,
    SP_VORTEX_SWIRL = SP_VORTEX_AXIS + 3, // RotD and TransD, in metres a second
    SP_VORTEX_ADVANCE,
    SP_VORTEX_CORE,   // half the vehicle's height
    SP_VORTEX_VIGOUR, // the weight of Eq. 17
    SP_GRAIN_ARRAYS,
    // A stone is never in a vortex, so stones reuse two of the vortex's arrays.
    SP_STONE_REBOUND = SP_VORTEX_SWIRL, // the speed of a bounce that is due, or -1
    SP_STONE_DECK = SP_VORTEX_ADVANCE,  // the height of a road that runs above the ground
} sp_grain_array;

// A block at the start of a step.
typedef struct sp_dust_block {
    const sp_lanes *lanes;
    float *arrays;
    uint32_t width;
    const float *upcoming; // the arrays to prefetch: the next block's, or else this block's
    uint32_t upcoming_width;
    sp_random_key draws;
    int32_t step;
} sp_dust_block;

// The box of air behind a vehicle. All zeros means no wake.
typedef struct sp_wake {
    float centre[3]; // of the face that touches the vehicle
    float forward[3], up[3], right[3];
    float length, height, width;
    float speed, bulk; // V_car and S_car
} sp_wake;

typedef struct sp_dust_environment {
    sp_dust_model model;
    sp_wake wake;
    sp_heightfield ground;
    float wind[3], gravity[3];
    float humidity;
    float restitution, slip;
    float life; // the longest life of a grain
} sp_dust_environment;

// The births of one step.
typedef struct sp_dust_emission {
    uint32_t end;     // the block's count of lanes after the births
    float length;     // of the vehicle
    float coarseness; // the size of the soil's typical grain
    float puff, largest_puff;
    float eddy[3];
} sp_dust_emission;

// How the puff that stands for a grain looks through its life.
typedef struct sp_puff_parameters {
    float elapsed; // since the step began
    float life;
    float growth;
    float alpha, last_alpha; // as shares of the usual opacity
} sp_puff_parameters;

typedef struct sp_dust_kernel {
    // Starts new grains in the lanes from the block's count up to `end`.
    void (*emit)(sp_dust_block grains, const sp_dust_environment *environment,
                 const sp_dust_emission *emission);
    // Sets the velocities for this step, and ends the grains that are too old to take the step.
    void (*set_velocities)(sp_dust_block grains, const sp_dust_environment *environment);
    void (*set_appearance)(sp_dust_block grains, const sp_puff_parameters *parameters,
                           const sp_lane_appearance *lane_appearance);
} sp_dust_kernel;

SP_DECLARE_KERNEL(sp_dust_kernel);

// The paste kernel. Like the particle kernel it is compiled once for each vector width. The forces
// on a mass are summed as integers, so neither the width nor their order changes a bit.
#pragma once

#include "effects/paste/grid.h"

// A particle that is awake, from its paste's origin.
typedef struct sp_mass {
    float position[3], radius;
    float velocity[3], inverse_mass; // 1/m
    uint32_t number;                 // in order of birth
    uint32_t mount; // 0, or one more than the number of the bounce surface that it rides
    uint16_t links; // how many were within Zs of it in the last step, itself too
    uint16_t sunk;
    float anchor[3]; // it has stayed near here (a rider's is in its mount's unit coordinates)
    double anchored; // since this time
    double born;
} sp_mass;

// The link between two masses, through one step.
typedef struct sp_paste_link {
    float push;                         // K·h
    float elastic_reach, viscous_reach; // Ks and Zs, in sums of their radii
    float elastic_range, range;         // no push reaches further, and no link, in metres
} sp_paste_link;

// All else that acts through one step.
typedef struct sp_paste_environment {
    sp_conditions conditions; // the duration, the surfaces and the sinks
    float gravity[3], wind[3], drag;
    float up[3]; // zero without gravity
} sp_paste_environment;

// How a mass stands towards a surface, or towards another mass.
enum {
    SP_CONTACT_TOUCHING = 1,    // one that is still
    SP_CONTACT_RESTING = 2,     // on it
    SP_CONTACT_NEAR_MOTION = 4, // near one that moves
    SP_CONTACT_CARRIED = 8,     // on it
};

// The cosine of the steepest slope that paste rests on.
#define SP_STEEPEST_REST 0.7F

typedef struct sp_paste_step_input {
    const sp_hash_grid *awake, *asleep;
    sp_paste_link link;
    const sp_paste_environment *environment;
    sp_mass *masses; // by the numbers of `awake`
} sp_paste_step_input;

typedef struct sp_paste_kernel {
    // Steps the masses of one awake bunch, but for riders. `slots` is scratch.
    void (*step)(const sp_paste_step_input *input, const sp_bucket *bucket, sp_grid_slots *slots);
    // Steps one mass that has no links yet.
    void (*drift)(const sp_paste_environment *environment, sp_paste_link link, sp_mass *mass);
    // Replaces `slots` with the members within `range` of a place, and perhaps a few more.
    void (*find)(const sp_hash_grid *grid, const float place[3], float range, sp_grid_slots *slots);
    // `reach` is the distance at which a surface holds it off.
    unsigned (*contact)(const sp_barrier *surface, const float up[3], const float place[3],
                        float reach);
    // Whether a mass that goes between two places in this step sinks.
    bool (*sinks)(const sp_paste_environment *environment, const float from[3], const float to[3]);
    // Whether a surface lies between two places.
    bool (*separated)(const sp_paste_environment *environment, const float from[3],
                      const float to[3]);
} sp_paste_kernel;

SP_DECLARE_KERNEL(sp_paste_kernel);

static inline bool sp_collider_moves(const sp_barrier *collider) {
    bool moves = false;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            moves |= collider->motion.rows[row][column] != 0;
    return moves;
}

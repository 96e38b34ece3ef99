// The paste kernel, which is compiled once for each vector width. The forces on a mass are summed
// as integers, so neither the width nor the order of the sum changes a bit.
#pragma once

#include "effects/paste/grid.h"

// An awake particle, positioned from its paste's origin.
typedef struct sp_mass {
    float position[3], radius;
    float velocity[3], inverse_mass;
    uint32_t number; // in order of birth
    uint32_t mount;  // 0, or one more than the number of the bounce surface that the mass rides
    uint16_t links;  // the masses within Zs in the last step, this mass included
    uint16_t sunk;
    float anchor[3]; // the mass has stayed near here; a rider's is in its mount's unit coordinates
    double anchored; // the time since which the mass has stayed there
    double born;
} sp_mass;

// The spring and damper between two masses, through one step.
typedef struct sp_paste_link {
    float push;                         // K·h
    float elastic_reach, viscous_reach; // Ks and Zs, in sums of the two radii
    float elastic_range, range;         // the longest push and the longest link, in metres
} sp_paste_link;

// All that acts on masses through one step, apart from links.
typedef struct sp_paste_environment {
    sp_conditions conditions; // the duration, the surfaces and the sinks
    float gravity[3], wind[3], drag;
    float up[3]; // zero without gravity
} sp_paste_environment;

// The flags of a mass's contact with a surface, or with another mass.
enum {
    SP_CONTACT_TOUCHING = 1,    // touches a still surface or mass
    SP_CONTACT_RESTING = 2,     // rests on a still surface or mass
    SP_CONTACT_NEAR_MOTION = 4, // is near a moving surface
    SP_CONTACT_CARRIED = 8,     // rests on a moving surface
};

// The cosine of the steepest slope that paste rests on.
#define SP_STEEPEST_REST 0.7F

typedef struct sp_paste_step_input {
    const sp_hash_grid *awake, *asleep;
    sp_paste_link link;
    const sp_paste_environment *environment;
    sp_mass *masses; // indexed by the numbers of the members of `awake`
} sp_paste_step_input;

typedef struct sp_paste_kernel {
    // Appends the neighbours of one awake bucket's masses to `list`. The list holds until some mass
    // has moved by `leeway`. `slots` is scratch.
    void (*list)(const sp_paste_step_input *input, const sp_bucket *bucket, float leeway,
                 sp_grid_slots *slots, sp_grid_slots *list);
    // Steps the masses of one awake bucket, except riders. Returns the end of the bucket's list.
    const uint32_t *(*step)(const sp_paste_step_input *input, const sp_bucket *bucket,
                            const uint32_t *list);
    // Steps one mass that has no links yet.
    void (*drift)(const sp_paste_environment *environment, sp_paste_link link, sp_mass *mass);
    // Replaces `slots` with the members within `range` of a place, and perhaps a few more.
    void (*find)(const sp_hash_grid *grid, const float place[3], float range, sp_grid_slots *slots);
    // The SP_CONTACT_ flags of a mass. `reach` is the distance at which the surface repels the
    // mass.
    unsigned (*contact)(const sp_collider *surface, const float up[3], const float place[3],
                        float reach);
    // Whether a mass that goes between two places in this step sinks.
    bool (*sinks)(const sp_paste_environment *environment, const float from[3], const float to[3]);
    // Whether a surface lies between two places.
    bool (*separated)(const sp_paste_environment *environment, const float from[3],
                      const float to[3]);
} sp_paste_kernel;

SP_DECLARE_KERNEL(sp_paste_kernel);

static inline bool sp_collider_moves(const sp_collider *collider) {
    bool moves = false;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            moves |= collider->motion.rows[row][column] != 0;
    return moves;
}

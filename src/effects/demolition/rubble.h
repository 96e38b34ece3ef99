// One thing that falls, and its whole motion in closed form. Times count from the charge, as they
// would run under true gravity; the statement's duration stretches them later.
#pragma once

#include "effects/demolition/dice.h"
#include "effects/demolition/fracture/shard.h"

// Where a shard's centre is, and how it is turned about it.
typedef struct sp_stance {
    sp_vec3 position;
    sp_mat3 turn;
} sp_stance;

typedef enum sp_rubble_kind { SP_FRAGMENT, SP_DEBRIS, SP_WALL } sp_rubble_kind;

// It stands with the structure, is released, flies, lands, and slides and rolls to rest.
typedef struct sp_rubble {
    const sp_shard *shard;
    sp_rubble_kind kind;
    uint64_t key;
    sp_vec3 home;
    double scale;
    float paint[4]; // of what is not a fragment
    bool founded;   // it is in the ground, and stays there
    bool aimed;     // it lands on `aim`
    sp_vec3 aim;

    double released, landed, rested;
    sp_stance start, touchdown, rest;
    sp_vec3 velocity;
    sp_vec3 spin;    // an axis, as long as the degrees turned in a second
    sp_vec3 roll;    // likewise, from `touchdown` to `rest`
    double hop;      // the height of its bounce
    double buoyancy; // the share of the pile's later growth that lifts it
    double bed;      // the level of the pile where it rests, when it comes to rest
} sp_rubble;

typedef SP_ARRAY(sp_rubble) sp_rubbles;

// The turn about a vector by as many degrees as it is long, after `first`.
static inline sp_mat3 sp_turned_about(sp_vec3 vector, const sp_mat3 *first) {
    const sp_vec3 axis = sp_unit(vector);
    const sp_sine_cosine angle = sp_sincos(sp_length(vector));
    sp_vec3 columns[3] = {first->x, first->y, first->z};
    for (int i = 0; i < 3; i++) {
        const sp_vec3 across = sp_cross(axis, columns[i]);
        columns[i] = sp_add(columns[i], sp_add(sp_times(across, angle.sine),
                                               sp_times(sp_cross(axis, across), 1 - angle.cosine)));
    }
    return (sp_mat3){columns[0], columns[1], columns[2]};
}

static inline double sp_rubble_radius(const sp_rubble *rubble) {
    return rubble->shard->radius * rubble->scale;
}

static inline sp_vec3 sp_level(sp_vec3 v) {
    return (sp_vec3){v.x, 0, v.z};
}

// By Newton's method, as libm's last bits differ between machines.
static inline double sp_side_of_cube(double volume) {
    double side = MAX(volume, 1);
    for (int i = 0; i < 100; i++)
        side = (2 * side + volume / (side * side)) / 3;
    return side;
}

static inline double sp_saturate(double share) {
    return CLAMP(share, 0, 1);
}

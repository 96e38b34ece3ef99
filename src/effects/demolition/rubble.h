// A falling piece, and its whole motion in closed form. Times count from the start of the
// demolition under true gravity; the statement's duration stretches them later.
#pragma once

#include "effects/demolition/spec.h"

// The position of a piece's centre, and the piece's rotation about that centre.
typedef struct sp_piece_pose {
    sp_vec3 position;
    sp_mat3 rotation;
} sp_piece_pose;

typedef enum sp_rubble_kind { SP_FRAGMENT, SP_DEBRIS, SP_WALL } sp_rubble_kind;

// A piece moves with the structure, is released, flies, lands, and slides and rolls to rest.
typedef struct sp_rubble_piece {
    const sp_piece_shape *shape;
    sp_rubble_kind kind;
    uint64_t key;
    sp_vec3 home;
    double scale;
    float paint[4];  // of debris or a wall
    bool in_ground;  // the piece is part of the foundations, and never moves
    bool has_target; // the piece lands on `target`
    sp_vec3 target;

    double released, landed, rested;
    sp_piece_pose start, touchdown, rest;
    sp_vec3 velocity;
    sp_vec3 spin;      // a rotation vector, in degrees per second
    sp_vec3 roll;      // a rotation vector in degrees, from `touchdown` to `rest`
    double bounce;     // a height
    double lift_share; // the share of the pile's later growth that lifts the piece
    double rest_level; // the pile's height at `rest`, at the time `rested`
    double pace;       // of the flight; above 1 for a piece that would land after the collapse ends

    int support;  // the sample of the pile that the piece goes with when it is dug, or -1
    double shift; // in the frame in hand: how far the ground has raised the resting piece
    double left;  // in the frame in hand: the share of its size that the piece still has
} sp_rubble_piece;

typedef SP_ARRAY(sp_rubble_piece) sp_rubble_pieces;

// Applies a rotation vector, whose length is in degrees, after the rotation `first`.
static inline sp_mat3 sp_rotated_by(sp_vec3 vector, const sp_mat3 *first) {
    const sp_vec3 axis = sp_normalize(vector);
    const sp_sine_cosine angle = sp_sincos(sp_length(vector));
    sp_vec3 columns[3] = {first->x, first->y, first->z};
    for (int i = 0; i < 3; i++) {
        const sp_vec3 across = sp_cross(axis, columns[i]);
        columns[i] = sp_add(columns[i], sp_add(sp_times(across, angle.sine),
                                               sp_times(sp_cross(axis, across), 1 - angle.cosine)));
    }
    return (sp_mat3){columns[0], columns[1], columns[2]};
}

static inline double sp_rubble_radius(const sp_rubble_piece *piece) {
    return piece->shape->radius * piece->scale;
}

static inline sp_vec3 sp_horizontal(sp_vec3 v) {
    return (sp_vec3){v.x, 0, v.z};
}

// By Newton's method, as libm's last bits differ between machines.
static inline double sp_cube_root(double volume) {
    double side = MAX(volume, 1);
    for (int i = 0; i < 100; i++)
        side = (2 * side + volume / (side * side)) / 3;
    return side;
}

static inline double sp_saturate(double share) {
    return CLAMP(share, 0, 1);
}

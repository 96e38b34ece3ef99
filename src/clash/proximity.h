// Distances between the surfaces of two meshes, at an instant and over a sweep.
#pragma once

#include "clash/mesh_tree.h"
#include "clash/sweep.h"

// Surfaces that are nearer than this, in metres, touch.
#define SP_TOUCHING 0.002

typedef struct sp_swept_mesh {
    sp_mesh_tree *tree;
    sp_sweep sweep;
} sp_swept_mesh;

typedef struct sp_swept_pair {
    sp_swept_mesh of[2];
} sp_swept_pair;

// The nearest triangles and points of two meshes.
typedef struct sp_gap {
    double distance; // infinite if nothing was found
    sp_vec3 points[2];
    const sp_mesh_triangle *triangles[2];
} sp_gap;

// The least gap under `limit`, at the start of the sweeps. Any gap that touches is least enough.
sp_gap sp_least_gap(const sp_swept_pair *pair, double limit);

// The gap between the triangles of an earlier gap, at one end of the sweeps.
sp_gap sp_gap_again(const sp_swept_pair *pair, const sp_gap *earlier, int end);

// False only if the meshes stay at least `limit` apart throughout the sweeps.
bool sp_may_come_within(const sp_swept_pair *pair, double limit);

// The sum of the two sweeps' strays.
double sp_stray_of(const sp_swept_pair *pair);

// The most that a point of one mesh moves against a point of the other.
double sp_relative_travel(const sp_swept_pair *pair);

// The most that a point of a box moves in a sweep, beyond what the box's centre moves.
double sp_turning_travel(const sp_sweep *sweep, sp_vec3 half);

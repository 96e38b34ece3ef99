// Finds the cone that holds a volume. It is measured on nodes that are fixed in the world, so that
// what one load misses between them the next makes up.
#pragma once

#include "base/vector.h"
#include "siteplay/deposit.h"

// The spacing is a power of two that gives from this many nodes along the radius to twice as many.
enum { SP_SOUNDING_NODES = 18, SP_SOUNDING_SIDE = 80 };

// A disc about the axis of a new cone. Floats count in spacings, from the axis and from `base`.
typedef struct sp_sounding {
    double x, z, base;
    double radius, spacing;
    int rows, columns; // the second is a multiple of 4
    float xs[SP_SOUNDING_SIDE], zs[SP_SOUNDING_SIDE];
    float heights[SP_SOUNDING_SIDE][SP_SOUNDING_SIDE];
    float sills[SP_SOUNDING_SIDE * SP_SOUNDING_SIDE],
        distances[SP_SOUNDING_SIDE * SP_SOUNDING_SIDE];
} sp_sounding;

// Starts with the bare ground. `terrain` may be NULL.
void sp_sounding_open(sp_sounding *nodes, sp_vec3 axis, double radius, const sp_terrain *terrain);
void sp_sounding_lay(sp_sounding *nodes, const sp_cone *cone);

// The cone that has this volume over what has been laid, within the disc.
sp_cone sp_sounding_solve(sp_sounding *nodes, double slope, double volume);

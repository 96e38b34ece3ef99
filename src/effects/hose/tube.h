// The mesh of a hose: a closed tube about its curve.
#pragma once

#include "effects/hose/curve.h"

enum { SP_TUBE_SIDES = 8 };

// The part points into the tube, which therefore must not move.
typedef struct sp_tube {
    sp_vec3 origin;
    sp_part part;
    sp_mesh mesh;
    sp_vertex vertices[(SP_HOSE_POINTS + 2) * SP_TUBE_SIDES];
    uint32_t indices[6 * (SP_HOSE_POINTS - 1) * SP_TUBE_SIDES + 6 * (SP_TUBE_SIDES - 2)];
} sp_tube;

// `digest` stands for the points and the radius, and is not 0.
void sp_make_tube(sp_tube *tube, const sp_vec3 points[SP_HOSE_POINTS], double radius,
                  uint64_t digest);

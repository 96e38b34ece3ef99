// The triangles of marching cubes, worked out for each way that a cube's corners can lie.
//
// Corner c is at (c & 1, c >> 1 & 1, c >> 2). The edge that runs from corner c along an axis is
// 3·c + axis.
#pragma once

#include <stdint.h>

enum { SP_CUBE_CASES = 256, SP_MOST_CUBE_TRIANGLES = 5 };

typedef struct sp_cube_case {
    uint8_t count;                             // of edges: three for each triangle
    uint8_t edges[3 * SP_MOST_CUBE_TRIANGLES]; // anticlockwise seen from outside
} sp_cube_case;

// `inside` has a bit for each corner that is.
sp_cube_case sp_cube_case_of(unsigned inside);

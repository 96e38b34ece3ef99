// The shape of a road: sections across it, with rounded corners and ends.
#pragma once

#include "base/array.h"
#include "siteplay/frame.h"

// A section has five vertices: the foot of the left bank, the left edge, the middle, the right edge
// and the foot of the right bank.
enum { SP_SECTION_VERTICES = 5 };

typedef struct sp_ribbon_vertex {
    float middle[3]; // of its section, from the road's first point
    float across;    // -1 at the left edge to 1 at the right, and ±2 at the feet of the banks
    float aside[2];  // x and z from the middle to the edge, in half widths
    float along;     // metres from the start
    float wear;      // 0 at the ends, where wheel paths would show as rings, and 1 elsewhere
} sp_ribbon_vertex;

typedef struct sp_ribbon {
    SP_ARRAY(sp_ribbon_vertex) vertices;
    SP_ARRAY(uint32_t) indices; // the surface's triangles, then the banks' if it has any
    uint32_t surface_index_count;
    bool sunken;   // some of it is below the ground
    double radius; // around its first point, banks included
} sp_ribbon;

// How far a bank spreads for each metre that the road is above or below the ground.
#define SP_BANK_SPREAD 1.4

sp_ribbon sp_ribbon_build(const sp_road *road);
void sp_ribbon_release(sp_ribbon *ribbon);

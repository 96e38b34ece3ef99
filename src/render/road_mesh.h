// The mesh of a road: cross-sections, with rounded corners and ends.
#pragma once

#include "base/array.h"
#include "base/vector.h"
#include "siteplay/frame.h"

// A section has five vertices: the foot of the left bank, the left edge, the middle, the right edge
// and the foot of the right bank.
enum { SP_SECTION_VERTICES = 5 };

typedef struct sp_road_vertex {
    float middle[3]; // x and z of the section's middle, and the vertex's y, from the first point
    float across;    // -1 at the left edge to 1 at the right, and ±2 at the feet of the banks
    float aside[2];  // x and z from the middle to the edge, in half widths
    float along;     // metres from the start
    float wear;      // 0 at the ends, where wheel paths would show as rings, and 1 elsewhere
    float height;    // of the road there, above the ground
} sp_road_vertex;

// A run of sections that are fitted to the ground together.
typedef struct sp_road_stretch {
    uint32_t first, count; // of the vertices
    sp_vec3 low, high;     // around the middles
    double bank;           // the greatest height above or below the ground
    uint64_t digest;       // of the ground that the stretch is fitted to
    bool sunken;
    bool is_new; // the last build or refit has set the vertices
} sp_road_stretch;

typedef struct sp_road_mesh {
    SP_ARRAY(sp_road_vertex) vertices;
    SP_ARRAY(uint32_t) indices; // the surface's triangles, then the triangles of any banks
    SP_ARRAY(float) design;     // each vertex's y before it is fitted to the ground
    SP_ARRAY(sp_road_stretch) stretches;
    uint32_t surface_index_count;
    bool banked;   // part of the road is off the ground
    bool sunken;   // part of the road is below the ground
    double radius; // around the first point, banks included
} sp_road_mesh;

// How far a bank spreads for each metre that the road is above or below the ground.
#define SP_BANK_SPREAD 1.4

// The distance between the sections of a straight that follow a terrain; infinity for no terrain.
double sp_road_step(const sp_road *road, const sp_terrain *terrain);

// `terrain` may be NULL. A road gets a cutting only in the ground plane.
sp_road_mesh sp_road_mesh_build(const sp_road *road, const sp_terrain *terrain);

// Fits again the stretches whose ground has changed. The terrain must give the same sp_road_step.
void sp_road_mesh_refit(sp_road_mesh *mesh, const sp_road *road, const sp_terrain *terrain);
void sp_road_mesh_release(sp_road_mesh *mesh);

// What is computed once for a static mesh: levels of detail, which are simpler index lists over the
// mesh's own vertices, and wires.
#pragma once

#include "base/array.h"
#include "siteplay/model.h"

enum { SP_MAX_LODS = 9 };

typedef struct sp_lod_level {
    uint32_t first, count; // in `indices`
    float error;           // the distance from the full mesh, in the mesh's units
} sp_lod_level;

// Ropes, rails and lattice break up into dashes when narrower than a pixel, so mesh.vert thickens
// these wires.
typedef struct sp_wire_vertex {
    float outward[3]; // the same for all vertices at one position, so that no crack opens
    float thickness;  // of the vertex's wire, or 0 if the vertex is not part of a wire
} sp_wire_vertex;

typedef struct sp_lod {
    SP_ARRAY(uint32_t) indices;
    sp_lod_level levels[SP_MAX_LODS]; // the mesh itself, then ever coarser
    int level_count;
    sp_wire_vertex *wires; // one for each vertex of the mesh
} sp_lod;

// `radius` is that of the mesh's bounding sphere.
sp_lod sp_lod_build(const sp_mesh *mesh, float radius);

// Frees `indices` and `wires`, and keeps the levels.
static inline void sp_lod_release(sp_lod *lod) {
    sp_release(&lod->indices);
    sp_dispose(&lod->wires, free);
}

// The coarsest level whose error is at most `error`.
static inline int sp_lod_select(const sp_lod *lod, float error) {
    int level = lod->level_count - 1;
    while (level > 0 && lod->levels[level].error > error)
        level--;
    return level;
}

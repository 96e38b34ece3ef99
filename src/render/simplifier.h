// Simplifies a mesh step by step, by collapsing edges onto vertices that the mesh already has. The
// error is Garland and Heckbert's: a quadric of the distances to the planes that a vertex stood on.
#pragma once

#include "base/array.h"
#include "siteplay/model.h"

// Gives, for each vertex, the first vertex at the same position; `by_look` also asks for the same
// colour and place in the texture. The caller frees the result.
uint32_t *sp_weld_vertices(const sp_mesh *mesh, bool by_look);

typedef struct sp_simplifier {
    const sp_mesh *mesh;
    SP_ARRAY(uint32_t) indices; // the triangles so far, over vertices that are welded by look
    double error;               // of the worst collapse so far, in the mesh's units
    uint32_t *places;           // the vertices, welded by position
    struct sp_quadric *quadrics;
    uint32_t *first_corner, *corners; // for each place, where it stands in `indices`
} sp_simplifier;

// `looks` is from sp_weld_vertices, by look.
sp_simplifier sp_simplifier_create(const sp_mesh *mesh, const uint32_t *looks);
void sp_simplifier_release(sp_simplifier *simplifier);

// Goes on collapsing edges whose error is at most `limit`, but not below `fewest` indices.
void sp_simplify(sp_simplifier *simplifier, double limit, uint32_t fewest);

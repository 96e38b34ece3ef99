// Finds the thin bars of a mesh: ropes, rails and lattice. Narrower than a pixel they would break
// up into dashes, so mesh.vert thickens them.
#pragma once

#include "siteplay/model.h"

typedef struct sp_bar_vertex {
    float outward[3]; // the same for all vertices at one place, so that no crack opens
    float thickness;  // of its bar, or 0 if it is not part of one
} sp_bar_vertex;

// One for each vertex of the mesh, to be freed with free.
sp_bar_vertex *sp_bars_find(const sp_mesh *mesh);

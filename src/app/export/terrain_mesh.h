// The ground as one mesh of triangles, for export.
#pragma once

#include "base/array.h"
#include "siteplay/frame.h"

// Positions count from the terrain's origin, or from near its tiles if it has no survey.
typedef struct sp_terrain_mesh {
    double origin[3];
    SP_ARRAY(sp_vertex) vertices;
    SP_ARRAY(uint32_t) indices;
} sp_terrain_mesh;

// Covers the box around the survey and all that has been cut, filled or heaped. The caller releases
// the arrays.
sp_terrain_mesh sp_mesh_terrain(const sp_terrain *terrain);

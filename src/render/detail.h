// Levels of detail: simpler lists of triangles over a mesh's own vertices.
#pragma once

#include "base/array.h"
#include "siteplay/model.h"

enum { SP_MAX_LEVELS = 9 };

typedef struct sp_level {
    uint32_t first, count; // in `indices`
    float error;           // how far it strays from the mesh, in the mesh's units
} sp_level;

typedef struct sp_detail {
    SP_ARRAY(uint32_t) indices;
    sp_level levels[SP_MAX_LEVELS]; // the mesh itself, then ever coarser
    int level_count;
    float centre[3], half_size[3], radius;
    bool closed;      // it has an inside, from which it is never seen
    bool bad_normals; // many are missing, or point against their faces
} sp_detail;

// One level, over the mesh's own indices; `indices` is left empty.
sp_detail sp_detail_measure(const sp_mesh *mesh);

// The caller releases `indices`.
sp_detail sp_detail_build(const sp_mesh *mesh);

// The coarsest level that strays no more than this.
static inline int sp_detail_level(const sp_detail *detail, float error) {
    int level = detail->level_count - 1;
    while (level > 0 && detail->levels[level].error > error)
        level--;
    return level;
}

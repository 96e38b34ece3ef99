// All of a frame that is a mesh, in named groups.
#pragma once

#include "app/export/obj.h"
#include "base/array.h"

#include <glib.h>

typedef struct sp_groups {
    SP_ARRAY(sp_obj_group) list;
    GPtrArray *sheets; // the meshes made here, for the terrain and the water
    uint64_t triangles;
} sp_groups;

// `only` is an object's name, "terrain", "water", or NULL for all. They last as long as the frame.
sp_groups sp_groups_of(const sp_frame *frame, const char *only);
void sp_groups_clear(sp_groups *groups);

// Meshes as Wavefront OBJ, with their colours as MTL.
#pragma once

#include "base/units.h"
#include "siteplay/frame.h"

#include <stdio.h>

typedef struct sp_obj sp_obj;

typedef struct sp_obj_group {
    char *name; // any bytes
    const sp_instance *instances;
    size_t count;
    bool joined; // the instances are pieces of one surface
} sp_obj_group;

// Positions are written in `units`, relative to `origin`, which is in `units` too. `library` is the
// MTL file's name. A failed write shows in the files' error flags.
sp_obj *sp_obj_create(FILE *shapes, FILE *materials, const char *library, sp_units units,
                      sp_vec3 origin);
void sp_obj_destroy(sp_obj *obj);

// Vertices at one position are welded, within an instance or a joined group.
void sp_obj_write(sp_obj *obj, const sp_obj_group *group);

// The largest magnitude of any coordinate written so far.
double sp_obj_extent(const sp_obj *obj);

// A name as one word with no character that is special in OBJ. The caller frees the word.
char *sp_obj_word(const char *name);

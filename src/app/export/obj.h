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
    bool joined; // its instances are pieces of one surface
} sp_obj_group;

// Places are written in `units`, from `origin`, which is in them too. `library` is the name of the
// file of materials. A failed write shows in the files' error flags.
sp_obj *sp_obj_create(FILE *shapes, FILE *materials, const char *library, sp_units units,
                      sp_vec3 origin);
void sp_obj_destroy(sp_obj *obj);

// Vertices in one place become one, within an instance or a joined group.
void sp_obj_write(sp_obj *obj, const sp_obj_group *group);

// The furthest from 0 of any coordinate written so far.
double sp_obj_extent(const sp_obj *obj);

// A name as one word that no reader takes for anything else. Free it with free.
char *sp_obj_word(const char *name);

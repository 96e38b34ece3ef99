// A model as its file or a plain shape gives it, before a class fits it.
#pragma once

#include "assets/library.h"
#include "base/vector.h"

typedef struct sp_raw_mesh {
    SP_ARRAY(sp_vertex) vertices; // from the part's pivot
    SP_ARRAY(uint32_t) indices;
    const sp_image *texture;
    bool translucent;
} sp_raw_mesh;

typedef struct sp_raw_part {
    char *name;
    int parent;
    sp_vec3 pivot;
    sp_joint joint;
    char *linkage; // the declaration, as in "RAM 1 boom-lug"; NULL or "" for none
    SP_ARRAY(sp_raw_mesh) meshes;
} sp_raw_part;

// Where a model lies on a map grid. Eastings, northings and heights are in the grid's own unit.
typedef struct sp_map_conversion {
    char *crs;        // the grid's name, which may be empty; NULL if the model has no conversion
    double origin[3]; // the easting, northing and height of the model's origin
    // How far east and north one metre along the model's +X goes. Zeros if the origin is a
    // longitude and a latitude, and +X is east.
    double x_axis[2];
    double rise; // how far one metre goes up
} sp_map_conversion;

typedef struct sp_raw_model {
    SP_ARRAY(sp_raw_part) parts;
    bool was_z_up; // the file said that +Z was up, so the importer has already turned the model
    sp_map_conversion map;
} sp_raw_model;

// A new model has only its root, part 0.
sp_raw_model *sp_raw_model_create(void);
void sp_raw_model_destroy(sp_raw_model *model);

// Gives the new part's index.
int sp_raw_model_add_part(sp_raw_model *model, const char *name, int parent, sp_vec3 pivot);

// The part's one mesh of this kind, made on first use. The pointer lasts until the next call.
sp_raw_mesh *sp_raw_mesh_for(sp_raw_model *model, int part, const sp_image *texture,
                             bool translucent);

void sp_raw_mesh_add_triangle(sp_raw_mesh *mesh, uint32_t a, uint32_t b, uint32_t c);

// Whether the kind is known, the limits are in order, and a rope's length is not negative.
bool sp_joint_is_valid(sp_joint joint);

// Fails on a model with no surfaces, an index out of range or a coordinate that is not finite.
bool sp_raw_model_check(const sp_raw_model *model, char **error);

// The middle of the bounds.
sp_vec3 sp_raw_model_middle(const sp_raw_model *raw);

// Gives one block, for the caller to free. The block borrows the raw model's names and indices.
sp_model *sp_raw_model_fit(const sp_raw_model *raw, const sp_fit *fit);

// A plain shape: 1 m each way, standing on the origin, and all paint. NULL for an unknown name.
sp_raw_model *sp_shape_create(const char *name);

// A box in a colour that no real machine has.
sp_raw_model *sp_shape_create_placeholder(void);

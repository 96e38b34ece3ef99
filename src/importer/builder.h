// Builds a raw model from surfaces whose points are in double precision, so that a file at survey
// coordinates keeps its millimetres.
#pragma once

#include "assets/raw_model.h"

// Where a file gives no normals, edges sharper than this many degrees stay sharp.
#define SP_CREASE_ANGLE 35

typedef struct sp_node_transform {
    sp_mat3 axes;
    sp_vec3 origin;
} sp_node_transform;

static inline sp_vec3 sp_transform_point(const sp_node_transform *map, sp_vec3 point) {
    return sp_add(map->origin, sp_apply(&map->axes, point));
}

static inline sp_node_transform sp_chain_transforms(const sp_node_transform *outer,
                                                    const sp_node_transform *inner) {
    return (sp_node_transform){sp_compose(&outer->axes, &inner->axes),
                               sp_transform_point(outer, inner->origin)};
}

// Triangles of one material. The vertices' own positions are not used.
typedef struct sp_imported_surface {
    sp_raw_mesh mesh;
    SP_ARRAY(sp_vec3) points; // one for each vertex
} sp_imported_surface;

void sp_imported_surface_release(sp_imported_surface *surface);

// Replaces the normals with ones that are smooth up to SP_CREASE_ANGLE, and joins equal vertices.
void sp_imported_surface_add_normals(sp_imported_surface *surface);

// The vertices that one surface added to one of a part's meshes.
typedef struct sp_vertex_run {
    int part;
    uint32_t mesh, first, count;
} sp_vertex_run;

// Start with a new `model` and zeros, and add the parts to that model.
typedef struct sp_model_builder {
    sp_raw_model *model;
    SP_ARRAY(sp_vertex_run) runs;
    SP_ARRAY(sp_vec3) points; // of all the runs, in the model's frame
} sp_model_builder;

void sp_model_builder_add(sp_model_builder *builder, int part, const sp_imported_surface *surface,
                          const sp_node_transform *place);

// Gives the model, and frees the rest. A part whose surfaces are too far from its pivot for single
// precision gets a pivot in their middle. The root's pivot is always the origin, so its far
// surfaces go to a new part, called "model".
sp_raw_model *sp_model_builder_finish(sp_model_builder *builder);

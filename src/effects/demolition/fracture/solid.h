// Solids as convex facets, the form in which solids are cut. Facets need not share corners.
#pragma once

#include "assets/raw_model.h"

#define SP_CUT_FACE UINT32_MAX

typedef struct sp_facet {
    uint32_t first, count; // the corners, anticlockwise seen from outside
    uint32_t shell;
    uint32_t triangle; // the source triangle that the facet is part of, or SP_CUT_FACE
} sp_facet;

// The facets of one shell are consecutive. All zeros is an empty solid.
typedef struct sp_solid {
    SP_ARRAY(sp_vec3) corners;
    SP_ARRAY(sp_facet) facets;
} sp_solid;

// A part of a model, as it stood when it was demolished.
typedef struct sp_posed_part {
    const sp_part *part;
    sp_vec3 position;
    sp_mat3 axes;
    float paint[4]; // as in sp_instance
    float opacity;
} sp_posed_part;

typedef struct sp_source_triangle {
    const sp_posed_part *part;
    const sp_mesh *mesh;
    const uint32_t *indices;
} sp_source_triangle;

// A connected set of triangles. Shells may overlap, and only a closed shell has an inside.
typedef struct sp_shell {
    bool closed;
    uint32_t largest; // the triangle whose material the shell's cut faces take
} sp_shell;

// The triangles and shells that the facets of a solid, and of all its pieces, refer to.
typedef struct sp_source_model {
    SP_ARRAY(sp_source_triangle) triangles;
    SP_ARRAY(sp_shell) shells;
} sp_source_model;

// Adds a part's triangles to the solid and the model, sorted into shells and facing outward.
void sp_solid_add_part(sp_solid *solid, sp_source_model *model, const sp_posed_part *part);

static inline sp_mat3 sp_scaled_axes(const sp_mat3 *m, double factor) {
    return (sp_mat3){sp_times(m->x, factor), sp_times(m->y, factor), sp_times(m->z, factor)};
}

static inline sp_vec3 sp_source_corner(const sp_source_triangle *triangle, int corner) {
    const float *local = triangle->mesh->vertices[triangle->indices[corner]].position;
    return sp_add(triangle->part->position,
                  sp_apply(&triangle->part->axes, sp_vec3_of_floats(local)));
}

// A vector along a polygon's normal, whose length is the polygon's area.
static inline sp_vec3 sp_area_vector(const sp_vec3 *corners, uint32_t count) {
    sp_vec3 sum = {0};
    for (uint32_t i = 2; i < count; i++)
        sum = sp_add(sum, sp_cross(sp_subtract(corners[i - 1], corners[0]),
                                   sp_subtract(corners[i], corners[0])));
    return sp_times(sum, 0.5);
}

// `facet` gives the count of corners, the shell and the triangle.
static inline void sp_solid_add_facet(sp_solid *solid, const sp_vec3 *corners, sp_facet facet) {
    facet.first = solid->corners.count;
    *sp_push(&solid->facets) = facet;
    sp_reserve(&solid->corners, facet.first + facet.count);
    memcpy(solid->corners.items + facet.first, corners, facet.count * sizeof *corners);
    solid->corners.count += facet.count;
}

static inline void sp_solid_release(sp_solid *solid) {
    sp_release(&solid->corners);
    sp_release(&solid->facets);
}

static inline void sp_source_model_release(sp_source_model *model) {
    sp_release(&model->triangles);
    sp_release(&model->shells);
}

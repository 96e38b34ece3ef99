// Shapes as convex facets, which is the form in which they are cut. Facets need not share corners.
#pragma once

#include "base/array.h"
#include "base/vector.h"
#include "siteplay/model.h"

#define SP_CUT_FACE UINT32_MAX

typedef struct sp_facet {
    uint32_t first, count; // its corners, anticlockwise seen from outside
    uint32_t shell;
    uint32_t triangle; // the one of the model that it is part of, or SP_CUT_FACE
} sp_facet;

// The facets of one shell are together. All zeros is an empty one.
typedef struct sp_solid {
    SP_ARRAY(sp_vec3) corners;
    SP_ARRAY(sp_facet) facets;
} sp_solid;

// A part of a model, as it stood.
typedef struct sp_standing_part {
    const sp_part *part;
    sp_vec3 position;
    sp_mat3 axes;
    float paint[4]; // as in sp_instance
    float opacity;

} sp_standing_part;

typedef struct sp_source_triangle {
    const sp_standing_part *part;
    const sp_mesh *mesh;
    const uint32_t *indices;
} sp_source_triangle;

// Triangles that hang together. Shells may overlap, and only closed ones have an inside.
typedef struct sp_shell {
    bool closed;
    uint32_t largest; // the triangle whose material its cut faces take
} sp_shell;

// What the facets of a model, and of all its pieces, refer to.
typedef struct sp_fabric {
    SP_ARRAY(sp_source_triangle) triangles;
    SP_ARRAY(sp_shell) shells;
} sp_fabric;

// Adds a part's triangles to both, sorted into shells and turned to face outward.
void sp_solid_add_part(sp_solid *solid, sp_fabric *fabric, const sp_standing_part *part);

static inline sp_vec3 sp_floats_to_vec3(const float v[3]) {
    return (sp_vec3){v[0], v[1], v[2]};
}

static inline sp_mat3 sp_scaled_axes(const sp_mat3 *m, double factor) {
    return (sp_mat3){sp_times(m->x, factor), sp_times(m->y, factor), sp_times(m->z, factor)};
}

static inline sp_vec3 sp_source_corner(const sp_source_triangle *triangle, int corner) {
    const float *own = triangle->mesh->vertices[triangle->indices[corner]].position;
    return sp_add(triangle->part->position,
                  sp_apply(&triangle->part->axes, sp_floats_to_vec3(own)));
}

// Along its normal, and as long as its area.
static inline sp_vec3 sp_area_vector(const sp_vec3 *corners, uint32_t count) {
    sp_vec3 sum = {0};
    for (uint32_t i = 2; i < count; i++)
        sum = sp_add(sum, sp_cross(sp_subtract(corners[i - 1], corners[0]),
                                   sp_subtract(corners[i], corners[0])));
    return sp_times(sum, 0.5);
}

// `like` gives the count of corners, the shell and the triangle.
static inline void sp_solid_add_facet(sp_solid *solid, const sp_vec3 *corners, sp_facet like) {
    like.first = solid->corners.count;
    *sp_push(&solid->facets) = like;
    sp_reserve(&solid->corners, like.first + like.count);
    memcpy(solid->corners.items + like.first, corners, like.count * sizeof *corners);
    solid->corners.count += like.count;
}

static inline void sp_solid_release(sp_solid *solid) {
    sp_release(&solid->corners);
    sp_release(&solid->facets);
}

static inline void sp_fabric_release(sp_fabric *fabric) {
    sp_release(&fabric->triangles);
    sp_release(&fabric->shells);
}

// The eleven domains. Each is a unit shape under an affine map, so that one routine samples any
// domain and one tests a point against any domain.
#pragma once

#include "trace/statement.h"

// In unit coordinates (a, b, c). A ring is inner² ≤ a² + b² ≤ 1.
typedef enum sp_domain_kind {
    SP_POINT,
    SP_LINE,      // a from 0 to 1
    SP_TRIANGLE,  // a, b ≥ 0 and a + b ≤ 1
    SP_RECTANGLE, // a and b from 0 to 1
    SP_DISC,      // a ring
    SP_PLANE,     // in these four, c is the distance along the normal
    SP_BOX,       // each from 0 to 1
    SP_SPHERE,    // a radius from inner to 1
    SP_CYLINDER,  // a ring, with c from 0 to 1
    SP_CONE,      // a ring scaled by c, from 0 to 1
    SP_BLOB,      // each a standard normal
} sp_domain_kind;

// (a, b, c) is at origin + axes·(a, b, c).
typedef struct sp_domain {
    sp_domain_kind kind;
    sp_vec3 origin;
    sp_mat3 axes;
    double inner;
} sp_domain;

extern const sp_type sp_domain_type, sp_color_domain_type;

// From an argument of sp_domain_type.
sp_domain sp_domain_of(const sp_value *value);

sp_domain sp_point_domain(sp_vec3 point);
sp_domain sp_line_domain(sp_vec3 from, sp_vec3 to);
sp_domain sp_box_domain(sp_vec3 corner, sp_vec3 opposite);
sp_domain sp_cylinder_domain(sp_vec3 base, sp_vec3 axis, double radius);

// A box with a, b and c along +Z, +X and +Y, so that c runs from its floor to its top.
sp_domain sp_upright_box(sp_vec3 corner, sp_vec3 opposite);

static inline bool sp_is_flat(sp_domain_kind kind) {
    return kind >= SP_TRIANGLE && kind <= SP_PLANE;
}

// Whether a flat domain has an area, or any other domain a volume.
bool sp_domain_has_extent(const sp_domain *domain);

// Roughly how far a sample can be from the domain's origin.
double sp_domain_reach(const sp_domain *domain);

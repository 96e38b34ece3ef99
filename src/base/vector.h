// Vectors and rotations in doubles, for world positions. cglm has floats only.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef struct sp_vec3 {
    double x, y, z;
} sp_vec3;

// Columns: where the unit x, y and z go.
typedef struct sp_mat3 {
    sp_vec3 x, y, z;
} sp_mat3;

#define SP_IDENTITY ((sp_mat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})

static inline sp_vec3 sp_vec3_load(const double v[3]) {
    return (sp_vec3){v[0], v[1], v[2]};
}

static inline sp_vec3 sp_vec3_of_floats(const float v[3]) {
    return (sp_vec3){v[0], v[1], v[2]};
}

static inline void sp_vec3_store(double out[3], sp_vec3 v) {
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
}

static inline void sp_vec3_store_floats(float out[3], sp_vec3 v) {
    out[0] = (float)v.x;
    out[1] = (float)v.y;
    out[2] = (float)v.z;
}

static inline sp_vec3 sp_add(sp_vec3 a, sp_vec3 b) {
    return (sp_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline sp_vec3 sp_subtract(sp_vec3 a, sp_vec3 b) {
    return (sp_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline sp_vec3 sp_times(sp_vec3 v, double factor) {
    return (sp_vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline sp_vec3 sp_stretch(sp_vec3 v, sp_vec3 factors) {
    return (sp_vec3){v.x * factors.x, v.y * factors.y, v.z * factors.z};
}

static inline double sp_dot(sp_vec3 a, sp_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline sp_vec3 sp_cross(sp_vec3 a, sp_vec3 b) {
    return (sp_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double sp_length(sp_vec3 v) {
    return sqrt(sp_dot(v, v));
}

static inline double sp_distance(sp_vec3 a, sp_vec3 b) {
    return sp_length(sp_subtract(a, b));
}

// The zero vector stays zero.
static inline sp_vec3 sp_normalize(sp_vec3 v) {
    const double length = sp_length(v);
    return length > 0 ? (sp_vec3){v.x / length, v.y / length, v.z / length} : v;
}

// Exactly `a` at 0 and exactly `b` at 1.
static inline double sp_mix(double a, double b, double share) {
    return share == 1 ? b : a + (b - a) * share;
}

static inline sp_vec3 sp_vec3_mix(sp_vec3 a, sp_vec3 b, double share) {
    return (sp_vec3){sp_mix(a.x, b.x, share), sp_mix(a.y, b.y, share), sp_mix(a.z, b.z, share)};
}

static inline sp_vec3 sp_vec3_min(sp_vec3 a, sp_vec3 b) {
    return (sp_vec3){a.x < b.x ? a.x : b.x, a.y < b.y ? a.y : b.y, a.z < b.z ? a.z : b.z};
}

static inline sp_vec3 sp_vec3_max(sp_vec3 a, sp_vec3 b) {
    return (sp_vec3){a.x > b.x ? a.x : b.x, a.y > b.y ? a.y : b.y, a.z > b.z ? a.z : b.z};
}

static inline bool sp_vec3_equal(sp_vec3 a, sp_vec3 b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static inline sp_vec3 sp_apply(const sp_mat3 *m, sp_vec3 v) {
    return sp_add(sp_add(sp_times(m->x, v.x), sp_times(m->y, v.y)), sp_times(m->z, v.z));
}

// The inverse of sp_apply, for a rotation.
static inline sp_vec3 sp_apply_inverse(const sp_mat3 *m, sp_vec3 v) {
    return (sp_vec3){sp_dot(m->x, v), sp_dot(m->y, v), sp_dot(m->z, v)};
}

// `inner` first, then `outer`.
static inline sp_mat3 sp_compose(const sp_mat3 *outer, const sp_mat3 *inner) {
    return (sp_mat3){sp_apply(outer, inner->x), sp_apply(outer, inner->y),
                     sp_apply(outer, inner->z)};
}

// (after - before)·rate
static inline sp_mat3 sp_rate_of_change(const sp_mat3 *before, const sp_mat3 *after, double rate) {
    return (sp_mat3){sp_times(sp_subtract(after->x, before->x), rate),
                     sp_times(sp_subtract(after->y, before->y), rate),
                     sp_times(sp_subtract(after->z, before->z), rate)};
}

static inline bool sp_is_mirror(const sp_mat3 *m) {
    return sp_dot(m->x, sp_cross(m->y, m->z)) < 0;
}

// The matrix for the normals of a surface that `m` transforms; their length is not kept. It is the
// cofactors: the inverse transpose times |det m|, which a flattening transform has too.
static inline sp_mat3 sp_normal_matrix(const sp_mat3 *m) {
    const double sign = sp_is_mirror(m) ? -1 : 1;
    return (sp_mat3){sp_times(sp_cross(m->y, m->z), sign), sp_times(sp_cross(m->z, m->x), sign),
                     sp_times(sp_cross(m->x, m->y), sign)};
}

// Turns a raw model into the model that a class asks for.
#include "assets/raw_model.h"
#include "base/angles.h"

typedef struct model_bounds {
    sp_vec3 low, high;
} model_bounds;

#define NO_BOUNDS                                                                                  \
    ((model_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

// Where the next mesh and vertex go in the model's block, and how they are transformed.
typedef struct fit_state {
    sp_mat3 points, normals;
    sp_vec3 offset;
    sp_mesh *next_mesh;
    sp_vertex *next_vertex;
    model_bounds whole;
} fit_state;

static void enclose(model_bounds *bounds, sp_vec3 point) {
    bounds->low = sp_vec3_min(bounds->low, point);
    bounds->high = sp_vec3_max(bounds->high, point);
}

static model_bounds zero_if_empty(model_bounds bounds) {
    return bounds.low.x <= bounds.high.x ? bounds : (model_bounds){{0, 0, 0}, {0, 0, 0}};
}

static sp_mat3 orientation(const sp_raw_model *raw, const sp_fit *fit) {
    const sp_mat3 upright =
        fit->z_up && !raw->was_z_up ? (sp_mat3){{1, 0, 0}, {0, 0, -1}, {0, 1, 0}} : SP_IDENTITY;
    const sp_mat3 turn = sp_rotation((sp_angles){.heading = fit->turn});
    return sp_compose(&turn, &upright);
}

static model_bounds bounds_of(const sp_raw_model *raw, const sp_mat3 *turn) {
    model_bounds bounds = NO_BOUNDS;
    sp_each(part, &raw->parts) {
        sp_each(mesh, &part->meshes) {
            sp_each(vertex, &mesh->vertices) {
                enclose(&bounds,
                        sp_apply(turn, sp_add(part->pivot, sp_vec3_of_floats(vertex->position))));
            }
        }
    }
    return zero_if_empty(bounds);
}

sp_vec3 sp_raw_model_middle(const sp_raw_model *raw) {
    const model_bounds bounds = bounds_of(raw, &SP_IDENTITY);
    return sp_vec3_mix(bounds.low, bounds.high, 0.5);
}

// A flat model stays flat.
static double stretch_factor(double wanted, double extent) {
    return extent > 0 ? wanted / extent : 1;
}

static sp_mat3 transform(const sp_raw_model *raw, const sp_fit *fit) {
    const sp_mat3 turn = orientation(raw, fit);
    const sp_vec3 size = sp_vec3_load(fit->size);
    sp_vec3 factors = {1, 1, 1};
    if (sp_length(size) > 0) {
        const model_bounds bounds = bounds_of(raw, &turn);
        const sp_vec3 extent = sp_subtract(bounds.high, bounds.low);
        factors = (sp_vec3){stretch_factor(size.x, extent.x), stretch_factor(size.y, extent.y),
                            stretch_factor(size.z, extent.z)};
    }
    factors = sp_times(factors, fit->scale);
    return (sp_mat3){sp_stretch(turn.x, factors), sp_stretch(turn.y, factors),
                     sp_stretch(turn.z, factors)};
}

static void fit_mesh(fit_state *work, const sp_raw_mesh *mesh, model_bounds *bounds) {
    *work->next_mesh++ = (sp_mesh){.vertices = work->next_vertex,
                                   .vertex_count = mesh->vertices.count,
                                   .indices = mesh->indices.items,
                                   .index_count = mesh->indices.count,
                                   .texture = mesh->texture,
                                   .translucent = mesh->translucent};
    sp_each(vertex, &mesh->vertices) {
        sp_vertex *fitted = work->next_vertex++;
        const sp_vec3 position = sp_apply(&work->points, sp_vec3_of_floats(vertex->position));
        *fitted = *vertex;
        sp_vec3_store_floats(fitted->position, position);
        sp_vec3_store_floats(
            fitted->normal,
            sp_normalize(sp_apply(&work->normals, sp_vec3_of_floats(vertex->normal))));
        enclose(bounds, position);
    }
}

// Formats without pivots put a wheel's pivot at the model's origin, so it would orbit, not roll.
static double wheel_radius(const char *name, model_bounds bounds) {
    const double radius = (bounds.high.y - bounds.low.y) / 2;
    const sp_vec3 centre = sp_vec3_mix(bounds.low, bounds.high, 0.5);
    const bool on_its_axle = sqrt(centre.x * centre.x + centre.y * centre.y) < radius / 5;
    return on_its_axle && sp_slice_is((sp_slice){name, strnlen(name, strlen("wheel"))}, "wheel")
               ? radius
               : 0;
}

// Limits that are lengths grow with the model: a rope's with its height, and a slide's with its
// length.
static sp_joint fit_joint(const fit_state *work, sp_joint joint) {
    if (joint.kind != SP_JOINT_SLIDE && joint.kind != SP_JOINT_HOIST)
        return joint;
    const sp_vec3 axis = joint.kind == SP_JOINT_SLIDE ? (sp_vec3){1, 0, 0} : (sp_vec3){0, 1, 0};
    const double factor = fmax(sp_length(sp_apply_inverse(&work->points, axis)), 1e-12);
    return (sp_joint){joint.kind, joint.low * factor, joint.high * factor};
}

static sp_part fit_part(fit_state *work, const sp_raw_part *part) {
    sp_part fitted = {.name = part->name,
                      .parent = part->parent,
                      .meshes = work->next_mesh,
                      .mesh_count = part->meshes.count,
                      .joint = fit_joint(work, part->joint)};
    sp_vec3 pivot = sp_apply(&work->points, part->pivot);
    if (part->parent >= 0 && sp_length(work->offset) > 0)
        pivot = sp_add(pivot, work->offset);
    model_bounds bounds = NO_BOUNDS;
    for (uint32_t i = 0; i < part->meshes.count; i++)
        fit_mesh(work, &part->meshes.items[i], &bounds);
    if (part->meshes.count > 0) {
        enclose(&work->whole, sp_add(pivot, bounds.low));
        enclose(&work->whole, sp_add(pivot, bounds.high));
    }
    bounds = zero_if_empty(bounds);
    sp_vec3_store(fitted.pivot, pivot);
    sp_vec3_store_floats(fitted.low, bounds.low);
    sp_vec3_store_floats(fitted.high, bounds.high);
    fitted.wheel_radius = wheel_radius(part->name, bounds);
    return fitted;
}

sp_model *sp_raw_model_fit(const sp_raw_model *raw, const sp_fit *fit) {
    size_t mesh_count = 0;
    size_t vertex_count = 0;
    sp_each(part, &raw->parts) {
        mesh_count += part->meshes.count;
        sp_each(mesh, &part->meshes) {
            vertex_count += mesh->vertices.count;
        }
    }
    sp_model *model =
        sp_reallocate(NULL, 1,
                      sizeof(sp_model) + raw->parts.count * sizeof(sp_part) +
                          mesh_count * sizeof(sp_mesh) + vertex_count * sizeof(sp_vertex));
    sp_part *parts = (sp_part *)(model + 1);
    sp_mesh *meshes = (sp_mesh *)(parts + raw->parts.count);
    fit_state work = {.points = transform(raw, fit),
                      .offset = sp_vec3_load(fit->offset),
                      .next_mesh = meshes,
                      .next_vertex = (sp_vertex *)(meshes + mesh_count),
                      .whole = NO_BOUNDS};
    work.normals = sp_normal_matrix(&work.points);
    for (uint32_t i = 0; i < raw->parts.count; i++)
        parts[i] = fit_part(&work, &raw->parts.items[i]);

    *model = (sp_model){.parts = parts, .part_count = raw->parts.count};
    const model_bounds whole = zero_if_empty(work.whole);
    sp_vec3_store(model->low, whole.low);
    sp_vec3_store(model->high, whole.high);
    return model;
}

// Turns a draft into the model that a class asks for.
#include "assets/draft.h"
#include "base/angles.h"

#include <glib.h>

typedef struct box {
    sp_vec3 low, high;
} box;

#define NO_BOX ((box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

// Where the next mesh and vertex go in the model's block, and how they are transformed.
typedef struct fitting {
    sp_mat3 points, normals;
    sp_mesh *next_mesh;
    sp_vertex *next_vertex;
    box whole;
} fitting;

static void enclose(box *bounds, sp_vec3 point) {
    bounds->low = sp_vec3_min(bounds->low, point);
    bounds->high = sp_vec3_max(bounds->high, point);
}

static box or_nothing(box bounds) {
    return bounds.low.x <= bounds.high.x ? bounds : (box){{0, 0, 0}, {0, 0, 0}};
}

static sp_mat3 orientation(const sp_draft *draft, const sp_fit *fit) {
    const sp_mat3 upright =
        fit->z_up && !draft->stood_up ? (sp_mat3){{1, 0, 0}, {0, 0, -1}, {0, 1, 0}} : SP_IDENTITY;
    const sp_mat3 turn = sp_rotation((sp_angles){.heading = fit->turn});
    return sp_compose(&turn, &upright);
}

static sp_vec3 extents(const sp_draft *draft, const sp_mat3 *turn) {
    box bounds = NO_BOX;
    sp_each(part, &draft->parts) {
        sp_each(mesh, &part->meshes) {
            sp_each(vertex, &mesh->vertices) {
                enclose(&bounds,
                        sp_apply(turn, sp_add(part->pivot, sp_vec3_of_floats(vertex->position))));
            }
        }
    }
    bounds = or_nothing(bounds);
    return sp_subtract(bounds.high, bounds.low);
}

// A flat model stays flat.
static double stretch_factor(double wanted, double extent) {
    return extent > 0 ? wanted / extent : 1;
}

static sp_mat3 transform(const sp_draft *draft, const sp_fit *fit) {
    const sp_mat3 turn = orientation(draft, fit);
    const sp_vec3 size = sp_vec3_load(fit->size);
    sp_vec3 factors = {1, 1, 1};
    if (sp_length(size) > 0) {
        const sp_vec3 extent = extents(draft, &turn);
        factors = (sp_vec3){stretch_factor(size.x, extent.x), stretch_factor(size.y, extent.y),
                            stretch_factor(size.z, extent.z)};
    }
    factors = sp_times(factors, fit->scale);
    return (sp_mat3){sp_stretch(turn.x, factors), sp_stretch(turn.y, factors),
                     sp_stretch(turn.z, factors)};
}

static void fit_mesh(fitting *work, const sp_draft_mesh *mesh, box *bounds) {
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
        sp_vec3_store_floats(fitted->normal,
                             sp_unit(sp_apply(&work->normals, sp_vec3_of_floats(vertex->normal))));
        enclose(bounds, position);
    }
}

// Formats without pivots leave a wheel's at the model's origin, where it would orbit, not roll.
static double wheel_radius(const char *name, box bounds) {
    const double radius = (bounds.high.y - bounds.low.y) / 2;
    const sp_vec3 centre = sp_vec3_mix(bounds.low, bounds.high, 0.5);
    const bool on_its_axle = hypot(centre.x, centre.y) < radius / 5;
    return on_its_axle && g_ascii_strncasecmp(name, "wheel", strlen("wheel")) == 0 ? radius : 0;
}

static sp_part fit_part(fitting *work, const sp_draft_part *part) {
    sp_part fitted = {.name = part->name,
                      .parent = part->parent,
                      .meshes = work->next_mesh,
                      .mesh_count = part->meshes.count};
    const sp_vec3 pivot = sp_apply(&work->points, part->pivot);
    box bounds = NO_BOX;
    for (uint32_t i = 0; i < part->meshes.count; i++)
        fit_mesh(work, &part->meshes.items[i], &bounds);
    if (part->meshes.count > 0) {
        enclose(&work->whole, sp_add(pivot, bounds.low));
        enclose(&work->whole, sp_add(pivot, bounds.high));
    }
    bounds = or_nothing(bounds);
    sp_vec3_store(fitted.pivot, pivot);
    sp_vec3_store_floats(fitted.low, bounds.low);
    sp_vec3_store_floats(fitted.high, bounds.high);
    fitted.wheel_radius = wheel_radius(part->name, bounds);
    return fitted;
}

sp_model *sp_draft_fit(const sp_draft *draft, const sp_fit *fit) {
    size_t mesh_count = 0;
    size_t vertex_count = 0;
    sp_each(part, &draft->parts) {
        mesh_count += part->meshes.count;
        sp_each(mesh, &part->meshes) {
            vertex_count += mesh->vertices.count;
        }
    }
    sp_model *model = g_malloc(sizeof(sp_model) + draft->parts.count * sizeof(sp_part) +
                               mesh_count * sizeof(sp_mesh) + vertex_count * sizeof(sp_vertex));
    sp_part *parts = (sp_part *)(model + 1);
    sp_mesh *meshes = (sp_mesh *)(parts + draft->parts.count);
    fitting work = {.points = transform(draft, fit),
                    .next_mesh = meshes,
                    .next_vertex = (sp_vertex *)(meshes + mesh_count),
                    .whole = NO_BOX};
    work.normals = sp_normal_matrix(&work.points);
    for (uint32_t i = 0; i < draft->parts.count; i++)
        parts[i] = fit_part(&work, &draft->parts.items[i]);

    *model = (sp_model){.parts = parts, .part_count = draft->parts.count};
    const box whole = or_nothing(work.whole);
    sp_vec3_store(model->low, whole.low);
    sp_vec3_store(model->high, whole.high);
    return model;
}

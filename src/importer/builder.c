#include "importer/builder.h"

#define UNUSED UINT32_MAX

typedef struct point_bounds {
    sp_vec3 low, high;
} point_bounds;

#define NO_POINTS                                                                                  \
    ((point_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

void sp_imported_surface_release(sp_imported_surface *surface) {
    sp_release(&surface->mesh.vertices);
    sp_release(&surface->mesh.indices);
    sp_release(&surface->points);
}

// Gives each vertex that a triangle uses its new index, counting from `first`. The others, which
// would widen the model's bounds, get UNUSED.
static uint32_t *number_used_vertices(const sp_raw_mesh *mesh, uint32_t first) {
    uint32_t *numbers = sp_new_zeroed(uint32_t, mesh->vertices.count);
    sp_each(index, &mesh->indices) {
        numbers[*index] = 1;
    }
    for (uint32_t i = 0; i < mesh->vertices.count; i++)
        numbers[i] = numbers[i] ? first++ : UNUSED;
    return numbers;
}

void sp_model_builder_add(sp_model_builder *builder, int part, const sp_imported_surface *surface,
                          const sp_node_transform *place) {
    const sp_raw_mesh *source = &surface->mesh;
    if (source->indices.count == 0)
        return;
    sp_raw_mesh *mesh = sp_raw_mesh_for(builder->model, part, source->texture, source->translucent);
    const uint32_t first = mesh->vertices.count;
    SP_AUTOFREE uint32_t *numbers = number_used_vertices(source, first);
    const sp_mat3 normal_axes = sp_normal_matrix(&place->axes);
    for (uint32_t i = 0; i < source->vertices.count; i++) {
        if (numbers[i] == UNUSED)
            continue;
        sp_vertex vertex = source->vertices.items[i];
        const sp_vec3 normal = sp_apply(&normal_axes, sp_vec3_of_floats(vertex.normal));
        sp_vec3_store_floats(vertex.normal, sp_normalize(normal));
        *sp_push(&mesh->vertices) = vertex;
        *sp_push(&builder->points) = sp_transform_point(place, surface->points.items[i]);
    }
    const bool mirrored = sp_is_mirror(&place->axes);
    for (uint32_t i = 0; i < source->indices.count; i += 3) {
        const uint32_t *corners = &source->indices.items[i];
        sp_raw_mesh_add_triangle(mesh, numbers[corners[0]], numbers[corners[mirrored ? 2 : 1]],
                                 numbers[corners[mirrored ? 1 : 2]]);
    }
    const uint32_t which = (uint32_t)(mesh - builder->model->parts.items[part].meshes.items);
    *sp_push(&builder->runs) = (sp_vertex_run){part, which, first, mesh->vertices.count - first};
}

// From 8,192 on, floats are a thousandth apart. That is harmless in a file in millimetres, which is
// told by its being large for its distance.
static bool is_too_far_for_floats(double distance, double size) {
    return distance > 8192 && distance > fmin(16 * size, 200000);
}

// The bounds of each part, and then those of the whole.
static point_bounds *measure_parts(const sp_model_builder *builder) {
    const uint32_t count = builder->model->parts.count;
    point_bounds *all = sp_new(point_bounds, count + 1);
    for (uint32_t i = 0; i <= count; i++)
        all[i] = NO_POINTS;
    const sp_vec3 *point = builder->points.items;
    sp_each(run, &builder->runs) {
        point_bounds *own = &all[run->part];
        for (uint32_t i = 0; i < run->count; i++, point++)
            *own = (point_bounds){sp_vec3_min(own->low, *point), sp_vec3_max(own->high, *point)};
        all[count] = (point_bounds){sp_vec3_min(all[count].low, own->low),
                                    sp_vec3_max(all[count].high, own->high)};
    }
    return all;
}

static int empty_the_root(sp_model_builder *builder) {
    const int heir = sp_raw_model_add_part(builder->model, "model", 0, (sp_vec3){0, 0, 0});
    sp_raw_part *parts = builder->model->parts.items;
    parts[heir].meshes = parts[0].meshes;
    memset(&parts[0].meshes, 0, sizeof parts[0].meshes);
    sp_each(run, &builder->runs) {
        run->part = run->part == 0 ? heir : run->part;
    }
    return heir;
}

static void move_far_pivots(sp_model_builder *builder) {
    const int count = (int)builder->model->parts.count;
    SP_AUTOFREE point_bounds *bounds = measure_parts(builder);
    const double size = sp_distance(bounds[count].low, bounds[count].high);
    for (int i = 0; i < count; i++) {
        const sp_raw_part *part = &builder->model->parts.items[i];
        const sp_vec3 middle = sp_vec3_mix(bounds[i].low, bounds[i].high, 0.5);
        if (part->meshes.count == 0 ||
            !is_too_far_for_floats(sp_distance(middle, part->pivot), size))
            continue;
        const int owner = i == 0 ? empty_the_root(builder) : i;
        builder->model->parts.items[owner].pivot = middle;
    }
}

sp_raw_model *sp_model_builder_finish(sp_model_builder *builder) {
    move_far_pivots(builder);
    const sp_vec3 *point = builder->points.items;
    sp_each(run, &builder->runs) {
        const sp_raw_part *part = &builder->model->parts.items[run->part];
        sp_vertex *vertices = part->meshes.items[run->mesh].vertices.items + run->first;
        for (uint32_t i = 0; i < run->count; i++)
            sp_vec3_store_floats(vertices[i].position, sp_subtract(*point++, part->pivot));
    }
    sp_release(&builder->runs);
    sp_release(&builder->points);
    return sp_take(&builder->model);
}

// Gives a piece of a solid its meshes and its mass properties.
#include "effects/demolition/fracture/fracture.h"

// A cut face's colour is this share of a wall's dull core, and the rest is the outer face's colour.
#define CORE_SHARE 0.45
static const uint8_t core_color[3] = {158, 152, 142};

typedef SP_ARRAY(sp_raw_mesh) piece_submeshes;

static sp_raw_mesh *submesh_for(piece_submeshes *submeshes, const sp_image *texture,
                                bool translucent) {
    sp_each(submesh, submeshes) {
        if (submesh->texture == texture && submesh->translucent == translucent)
            return submesh;
    }
    *sp_push(submeshes) = (sp_raw_mesh){.texture = texture, .translucent = translucent};
    return sp_last(submeshes);
}

static uint8_t byte_of(double value) {
    return (uint8_t)(CLAMP(value, 0, 255) + 0.5);
}

// COLOR and OPACITY go into the vertices, which leaves an instance's paint free for the dust coat.
static sp_vertex interpolate_vertex(const sp_source_triangle *source, const double weights[3]) {
    const sp_posed_part *part = source->part;
    sp_vertex vertex = source->mesh->vertices[source->indices[0]];
    double normal[3] = {0};
    double color[4] = {0};
    vertex.uv[0] = vertex.uv[1] = 0;
    for (int i = 0; i < 3; i++) {
        const sp_vertex *corner = &source->mesh->vertices[source->indices[i]];
        for (int k = 0; k < 4; k++)
            color[k] += weights[i] * corner->color[k];
        for (int k = 0; k < 3; k++)
            normal[k] += weights[i] * corner->normal[k];
        for (int k = 0; k < 2; k++)
            vertex.uv[k] += (float)(weights[i] * corner->uv[k]);
    }
    for (int k = 0; k < 3; k++) {
        vertex.normal[k] = (float)normal[k];
        vertex.color[k] = byte_of(
            sp_mix(color[k], 255.0 * part->paint[k], part->paint[3] * (vertex.paint / 255.0)));
    }
    vertex.color[3] = byte_of(color[3] * part->opacity);
    vertex.paint = UINT8_MAX;
    return vertex;
}

static void add_outer_vertices(sp_raw_mesh *to, const sp_source_triangle *source,
                               const sp_vec3 *corners, uint32_t count) {
    const sp_vec3 triangle[3] = {sp_source_corner(source, 0), sp_source_corner(source, 1),
                                 sp_source_corner(source, 2)};
    const sp_vec3 area = sp_area_vector(triangle, 3);
    const sp_vec3 outward = sp_area_vector(corners, count);
    const sp_mat3 normal_axes = sp_normal_matrix(&source->part->axes);
    for (uint32_t i = 0; i < count; i++) {
        double weights[3];
        for (int k = 0; k < 3; k++) {
            const sp_vec3 opposite[3] = {corners[i], triangle[(k + 1) % 3], triangle[(k + 2) % 3]};
            const double weight = sp_dot(sp_area_vector(opposite, 3), area) / sp_dot(area, area);
            weights[k] = CLAMP(weight, 0, 1);
        }
        sp_vertex vertex = interpolate_vertex(source, weights);
        const sp_vec3 normal =
            sp_normalize(sp_apply(&normal_axes, sp_vec3_of_floats(vertex.normal)));
        sp_vec3_store_floats(vertex.normal, sp_times(normal, sp_dot(normal, outward) < 0 ? -1 : 1));
        sp_vec3_store_floats(vertex.position, corners[i]);
        *sp_push(&to->vertices) = vertex;
    }
}

static const uint8_t *texel_at(const sp_image *image, const float uv[2]) {
    const double column = fmax(uv[0] - floorf(uv[0]), 0) * (image->width - 1);
    const double row = fmax(uv[1] - floorf(uv[1]), 0) * (image->height - 1);
    return image->pixels + 4 * ((size_t)row * (size_t)image->width + (size_t)column);
}

static sp_vertex cut_face_vertex(const sp_source_triangle *source) {
    sp_vertex vertex = interpolate_vertex(source, (const double[]){1.0 / 3, 1.0 / 3, 1.0 / 3});
    const uint8_t *texel =
        source->mesh->texture ? texel_at(source->mesh->texture, vertex.uv) : NULL;
    for (int k = 0; k < 3; k++)
        vertex.color[k] = byte_of(
            sp_mix(vertex.color[k] * (texel ? texel[k] / 255.0 : 1), core_color[k], CORE_SHARE));
    vertex.roughness = UINT8_MAX;
    vertex.metallic = 0;
    return vertex;
}

sp_vec3 sp_broken_color(const sp_source_triangle *source) {
    const sp_vertex vertex = cut_face_vertex(source);
    return sp_times((sp_vec3){vertex.color[0], vertex.color[1], vertex.color[2]}, 1 / 255.0);
}

static void add_cut_vertices(sp_raw_mesh *to, const sp_source_triangle *source,
                             const sp_vec3 *corners, uint32_t count) {
    sp_vertex vertex = cut_face_vertex(source);
    sp_vec3_store_floats(vertex.normal, sp_normalize(sp_area_vector(corners, count)));
    for (uint32_t i = 0; i < count; i++) {
        sp_vec3_store_floats(vertex.position, corners[i]);
        *sp_push(&to->vertices) = vertex;
    }
}

static const sp_source_triangle *source_of(const sp_source_model *model, const sp_facet *facet) {
    const bool cut = facet->triangle == SP_CUT_FACE;
    return &model->triangles
                .items[cut ? model->shells.items[facet->shell].largest : facet->triangle];
}

static void add_facet(piece_submeshes *submeshes, const sp_source_model *model,
                      const sp_facet *facet, const sp_vec3 *corners) {
    const bool cut = facet->triangle == SP_CUT_FACE;
    const sp_source_triangle *source = source_of(model, facet);
    sp_raw_mesh *to = submesh_for(submeshes, cut ? NULL : source->mesh->texture,
                                  source->mesh->translucent || source->part->opacity < 1);
    const uint32_t first = to->vertices.count;
    (cut ? add_cut_vertices : add_outer_vertices)(to, source, corners, facet->count);
    for (uint32_t i = 2; i < facet->count; i++)
        sp_raw_mesh_add_triangle(to, first, first + i - 1, first + i);
}

// The principal axis of ∮n nᵀ dA, by repeated squaring.
static sp_vec3 principal_axis(sp_mat3 tensor) {
    for (int i = 0; i < 5; i++) {
        const double trace = tensor.x.x + tensor.y.y + tensor.z.z;
        if (!(trace > 0))
            return (sp_vec3){0, 1, 0};
        const sp_mat3 unit = sp_scaled_axes(&tensor, 1 / trace);
        tensor = sp_compose(&unit, &unit);
    }
    return sp_normalize(tensor.y.y >= MAX(tensor.x.x, tensor.z.z) ? tensor.y
                        : tensor.x.x > tensor.z.z                 ? tensor.x
                                                                  : tensor.z);
}

static void measure(sp_piece_shape *shape, const sp_solid *solid, const sp_source_model *model) {
    const sp_vec3 base = solid->corners.items[0];
    sp_vec3 moment = {0};
    sp_mat3 tensor = {0};
    const sp_facet *largest = solid->facets.items;
    double largest_area = 0;
    sp_each(facet, &solid->facets) {
        const sp_vec3 *corners = solid->corners.items + facet->first;
        const sp_vec3 outward = sp_area_vector(corners, facet->count);
        const sp_vec3 normal = sp_normalize(outward);
        const double area = sp_length(outward);
        for (uint32_t i = 0; i < facet->count; i++)
            moment = sp_add(moment, sp_times(sp_subtract(corners[i], base), area / facet->count));
        shape->area += area;
        largest = area > largest_area ? facet : largest;
        largest_area = MAX(area, largest_area);
        if (model->shells.items[facet->shell].closed)
            shape->volume += sp_dot(outward, sp_subtract(corners[0], base)) / 3;
        tensor = (sp_mat3){sp_add(tensor.x, sp_times(outward, normal.x)),
                           sp_add(tensor.y, sp_times(outward, normal.y)),
                           sp_add(tensor.z, sp_times(outward, normal.z))};
    }
    shape->centre = sp_add(base, sp_times(moment, shape->area > 0 ? 1 / shape->area : 0));
    shape->flat = principal_axis(tensor);
    const sp_vertex cut_face = cut_face_vertex(source_of(model, largest));
    shape->color =
        sp_times((sp_vec3){cut_face.color[0], cut_face.color[1], cut_face.color[2]}, 1.0 / 255);
}

static void set_bounds(sp_piece_shape *shape, const sp_solid *solid) {
    sp_vec3 low = solid->corners.items[0];
    sp_vec3 high = low;
    sp_each(corner, &solid->corners) {
        low = sp_vec3_min(low, *corner);
        high = sp_vec3_max(high, *corner);
        shape->radius = MAX(shape->radius, sp_distance(*corner, shape->centre));
    }
    sp_vec3_store_floats(shape->part.low, low);
    sp_vec3_store_floats(shape->part.high, high);
}

sp_piece_shape *sp_piece_shape_create(const sp_solid *solid, const sp_source_model *model,
                                      uint64_t digest) {
    piece_submeshes submeshes = {0};
    sp_each(facet, &solid->facets) {
        add_facet(&submeshes, model, facet, solid->corners.items + facet->first);
    }
    sp_mesh *meshes = sp_new(sp_mesh, submeshes.count);
    for (uint32_t i = 0; i < submeshes.count; i++) {
        const sp_raw_mesh *submesh = &submeshes.items[i];
        meshes[i] = (sp_mesh){
            .vertices = sp_renew(sp_vertex, submesh->vertices.items, submesh->vertices.count),
            .vertex_count = submesh->vertices.count,
            .indices = sp_renew(uint32_t, submesh->indices.items, submesh->indices.count),
            .index_count = submesh->indices.count,
            .texture = submesh->texture,
            .translucent = submesh->translucent,
            .digest = sp_hash_word(digest, i) | 1};
    }
    sp_piece_shape *shape = sp_new_zeroed(sp_piece_shape, 1);
    shape->part = (sp_part){
        .name = "fragment", .parent = -1, .meshes = meshes, .mesh_count = submeshes.count};
    measure(shape, solid, model);
    set_bounds(shape, solid);
    sp_release(&submeshes);
    return shape;
}

void sp_piece_shape_destroy(sp_piece_shape *shape) {
    for (size_t i = 0; i < shape->part.mesh_count; i++) {
        free((sp_vertex *)shape->part.meshes[i].vertices);
        free((uint32_t *)shape->part.meshes[i].indices);
    }
    free((sp_mesh *)shape->part.meshes);
    free(shape);
}

double sp_piece_shape_support(const sp_piece_shape *shape, sp_vec3 direction) {
    double reach = -INFINITY;
    for (const sp_mesh *mesh = shape->part.meshes;
         mesh < shape->part.meshes + shape->part.mesh_count; mesh++)
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            const double along = sp_dot(sp_vec3_of_floats(mesh->vertices[i].position), direction);
            reach = MAX(reach, along);
        }
    return reach - sp_dot(shape->centre, direction);
}

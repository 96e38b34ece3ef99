#include "effects/demolition/fracture/shard.h"

#include "effects/demolition/dice.h"

// A break shows this much of the dull stuff that a wall is made of, and the rest of its face.
#define CORE_SHARE 0.45
static const uint8_t core_color[3] = {158, 152, 142};

typedef struct skin {
    const sp_image *texture;
    bool translucent;
    SP_ARRAY(sp_vertex) vertices;
    SP_ARRAY(uint32_t) indices;
} skin;

typedef SP_ARRAY(skin) skins;

static skin *skin_for(skins *all, const sp_image *texture, bool translucent) {
    sp_each(one, all) {
        if (one->texture == texture && one->translucent == translucent)
            return one;
    }
    *sp_push(all) = (skin){.texture = texture, .translucent = translucent};
    return sp_last(all);
}

static uint8_t byte_of(double value) {
    return (uint8_t)(CLAMP(value, 0, 255) + 0.5);
}

// COLOR and OPACITY go into the vertices. That leaves an instance's paint free to coat it in dust.
static sp_vertex blend(const sp_source_triangle *source, const double weights[3]) {
    const sp_standing_part *part = source->part;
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

static void add_outer_vertices(skin *to, const sp_source_triangle *source, const sp_vec3 *corners,
                               uint32_t count) {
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
        sp_vertex vertex = blend(source, weights);
        const sp_vec3 normal = sp_unit(sp_apply(&normal_axes, sp_floats_to_vec3(vertex.normal)));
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

static sp_vertex broken_stuff(const sp_source_triangle *source) {
    sp_vertex vertex = blend(source, (const double[]){1.0 / 3, 1.0 / 3, 1.0 / 3});
    const uint8_t *texel =
        source->mesh->texture ? texel_at(source->mesh->texture, vertex.uv) : NULL;
    for (int k = 0; k < 3; k++)
        vertex.color[k] = byte_of(
            sp_mix(vertex.color[k] * (texel ? texel[k] / 255.0 : 1), core_color[k], CORE_SHARE));

    vertex.roughness = UINT8_MAX;
    vertex.metallic = 0;
    return vertex;
}

static void add_cut_vertices(skin *to, const sp_source_triangle *source, const sp_vec3 *corners,
                             uint32_t count) {
    sp_vertex vertex = broken_stuff(source);
    sp_vec3_store_floats(vertex.normal, sp_unit(sp_area_vector(corners, count)));
    for (uint32_t i = 0; i < count; i++) {
        sp_vec3_store_floats(vertex.position, corners[i]);
        *sp_push(&to->vertices) = vertex;
    }
}

static const sp_source_triangle *source_of(const sp_fabric *fabric, const sp_facet *facet) {
    const bool cut = facet->triangle == SP_CUT_FACE;
    return &fabric->triangles
                .items[cut ? fabric->shells.items[facet->shell].largest : facet->triangle];
}

static void add_facet(skins *all, const sp_fabric *fabric, const sp_facet *facet,
                      const sp_vec3 *corners) {
    const bool cut = facet->triangle == SP_CUT_FACE;
    const sp_source_triangle *source = source_of(fabric, facet);
    skin *to = skin_for(all, cut ? NULL : source->mesh->texture,
                        source->mesh->translucent || source->part->opacity < 1);
    const uint32_t first = to->vertices.count;
    (cut ? add_cut_vertices : add_outer_vertices)(to, source, corners, facet->count);
    for (uint32_t i = 2; i < facet->count; i++) {
        *sp_push(&to->indices) = first;
        *sp_push(&to->indices) = first + i - 1;
        *sp_push(&to->indices) = first + i;
    }
}

// The principal axis of ∮n nᵀ dA, by repeated squaring.
static sp_vec3 principal_axis(sp_mat3 spread) {
    for (int i = 0; i < 5; i++) {
        const double trace = spread.x.x + spread.y.y + spread.z.z;
        if (!(trace > 0))
            return (sp_vec3){0, 1, 0};
        const sp_mat3 unit = sp_scaled_axes(&spread, 1 / trace);
        spread = sp_compose(&unit, &unit);
    }
    return sp_unit(spread.y.y >= MAX(spread.x.x, spread.z.z) ? spread.y
                   : spread.x.x > spread.z.z                 ? spread.x
                                                             : spread.z);
}

static void measure(sp_shard *shard, const sp_solid *solid, const sp_fabric *fabric) {
    const sp_vec3 base = solid->corners.items[0];
    sp_vec3 moment = {0};
    sp_mat3 spread = {0};
    const sp_facet *largest = solid->facets.items;
    double largest_area = 0;
    sp_each(facet, &solid->facets) {
        const sp_vec3 *corners = solid->corners.items + facet->first;
        const sp_vec3 outward = sp_area_vector(corners, facet->count);
        const sp_vec3 normal = sp_unit(outward);
        const double area = sp_length(outward);
        for (uint32_t i = 0; i < facet->count; i++)
            moment = sp_add(moment, sp_times(sp_subtract(corners[i], base), area / facet->count));
        shard->area += area;
        largest = area > largest_area ? facet : largest;
        largest_area = MAX(area, largest_area);
        if (fabric->shells.items[facet->shell].closed)
            shard->volume += sp_dot(outward, sp_subtract(corners[0], base)) / 3;
        spread = (sp_mat3){sp_add(spread.x, sp_times(outward, normal.x)),
                           sp_add(spread.y, sp_times(outward, normal.y)),
                           sp_add(spread.z, sp_times(outward, normal.z))};
    }
    shard->centre = sp_add(base, sp_times(moment, shard->area > 0 ? 1 / shard->area : 0));
    shard->flat = principal_axis(spread);
    const sp_vertex stuff = broken_stuff(source_of(fabric, largest));
    shard->color = sp_times((sp_vec3){stuff.color[0], stuff.color[1], stuff.color[2]}, 1.0 / 255);
}

static void bound(sp_shard *shard, const sp_solid *solid) {
    sp_vec3 low = solid->corners.items[0];
    sp_vec3 high = low;
    sp_each(corner, &solid->corners) {
        low = sp_vec3_min(low, *corner);
        high = sp_vec3_max(high, *corner);
        shard->radius = MAX(shard->radius, sp_distance(*corner, shard->centre));
    }
    sp_vec3_store_floats(shard->part.low, low);
    sp_vec3_store_floats(shard->part.high, high);
}

sp_shard *sp_shard_create(const sp_solid *solid, const sp_fabric *fabric, uint64_t digest) {
    skins all = {0};
    sp_each(facet, &solid->facets) {
        add_facet(&all, fabric, facet, solid->corners.items + facet->first);
    }
    sp_mesh *meshes = sp_new(sp_mesh, all.count);
    for (uint32_t i = 0; i < all.count; i++) {
        const skin *one = &all.items[i];
        meshes[i] =
            (sp_mesh){.vertices = sp_renew(sp_vertex, one->vertices.items, one->vertices.count),
                      .vertex_count = one->vertices.count,
                      .indices = sp_renew(uint32_t, one->indices.items, one->indices.count),
                      .index_count = one->indices.count,
                      .texture = one->texture,
                      .translucent = one->translucent,
                      .digest = sp_hash_word(digest, i) | 1};
    }
    sp_shard *shard = sp_new_zeroed(sp_shard, 1);
    shard->part =
        (sp_part){.name = "fragment", .parent = -1, .meshes = meshes, .mesh_count = all.count};
    measure(shard, solid, fabric);
    bound(shard, solid);
    sp_release(&all);
    return shard;
}

void sp_shard_destroy(sp_shard *shard) {
    for (size_t i = 0; i < shard->part.mesh_count; i++) {
        free((sp_vertex *)shard->part.meshes[i].vertices);
        free((uint32_t *)shard->part.meshes[i].indices);
    }
    free((sp_mesh *)shard->part.meshes);
    free(shard);
}

double sp_shard_reach(const sp_shard *shard, sp_vec3 direction) {
    double reach = -INFINITY;
    for (const sp_mesh *mesh = shard->part.meshes;
         mesh < shard->part.meshes + shard->part.mesh_count; mesh++)
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            const double along = sp_dot(sp_floats_to_vec3(mesh->vertices[i].position), direction);
            reach = MAX(reach, along);
        }
    return reach - sp_dot(shard->centre, direction);
}

#include "render/detail.h"

#include "render/triangle.h"

#include <meshoptimizer.h>

// No level is simpler than an octahedron.
enum { FEWEST_INDICES = 24 };

// meshoptimizer will not move a seam, and every crease of a flat-shaded mesh is one. So vertices
// that differ only in their normals are welded, and each new triangle then picks normals again.
typedef struct welded {
    const sp_mesh *mesh;
    uint32_t *indices; // the mesh's triangles, over one vertex of each welded group
    uint32_t *next;    // from that vertex through the rest of its group, and back round
} welded;

static double area_of(const sp_mesh *mesh, const uint32_t *indices, size_t count) {
    double area = 0;
    for (size_t i = 0; i < count; i += 3)
        area += sp_length(sp_face_vector(mesh, &indices[i])) / 2;
    return area;
}

static void measure(sp_detail *detail, const sp_mesh *mesh) {
    sp_vec3 low = sp_vertex_position(mesh, 0);
    sp_vec3 high = low;
    for (uint32_t i = 1; i < mesh->vertex_count; i++) {
        low = sp_vec3_min(low, sp_vertex_position(mesh, i));
        high = sp_vec3_max(high, sp_vertex_position(mesh, i));
    }
    const sp_vec3 centre = sp_vec3_mix(low, high, 0.5);
    sp_vec3_store_floats(detail->centre, centre);
    sp_vec3_store_floats(detail->half_size, sp_subtract(high, centre));
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        detail->radius =
            fmaxf(detail->radius, (float)sp_distance(centre, sp_vertex_position(mesh, i)));
}

// Over a closed surface, the normals sum to nothing and the integral of n·xᵀ is the volume times
// the identity. The first alone would pass a pipe with open ends, or a box with two sides inside
// out.
static bool is_closed(const sp_mesh *mesh, const sp_detail *detail) {
    sp_vec3 sum = {0};
    sp_mat3 flux = {0};
    double area = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const sp_vec3 face = sp_face_vector(mesh, &mesh->indices[i]);
        sp_vec3 middle = sp_times(sp_vec3_widen(detail->centre), -3);
        for (size_t corner = i; corner < i + 3; corner++)
            middle = sp_add(middle, sp_vertex_position(mesh, mesh->indices[corner]));
        sum = sp_add(sum, face);
        area += sp_length(face);
        flux = (sp_mat3){sp_add(flux.x, sp_times(face, middle.x)),
                         sp_add(flux.y, sp_times(face, middle.y)),
                         sp_add(flux.z, sp_times(face, middle.z))};
    }
    const double volume = (flux.x.x + flux.y.y + flux.z.z) / 3;
    const double uneven = sp_distance(flux.x, (sp_vec3){volume, 0, 0}) +
                          sp_distance(flux.y, (sp_vec3){0, volume, 0}) +
                          sp_distance(flux.z, (sp_vec3){0, 0, volume});
    return sp_length(sum) < 1e-4 * area && uneven <= 0.1 * volume + 1e-6 * area * detail->radius;
}

static bool has_bad_normals(const sp_mesh *mesh) {
    double bad = 0;
    double all = 0;
    for (size_t i = 0; i < mesh->index_count; i += 3) {
        const sp_vec3 face = sp_face_vector(mesh, &mesh->indices[i]);
        const sp_vec3 normal = sp_vec3_widen(mesh->vertices[mesh->indices[i]].normal);
        all += sp_length(face);
        bad += sp_dot(face, normal) > 0 ? 0 : sp_length(face);
    }
    return bad > all / 10;
}

static welded weld(const sp_mesh *mesh) {
    const sp_vertex *vertex = mesh->vertices;
    const struct meshopt_Stream kept[] = {
        {vertex->position, sizeof vertex->position, sizeof *vertex},
        {vertex->color, sizeof vertex->color, sizeof *vertex},
        {vertex->uv, sizeof vertex->uv, sizeof *vertex},
    };
    const welded result = {mesh, sp_new(uint32_t, mesh->index_count),
                           sp_new(uint32_t, mesh->vertex_count)};
    meshopt_generateShadowIndexBufferMulti(result.indices, mesh->indices, mesh->index_count,
                                           mesh->vertex_count, kept, mesh->texture ? 3 : 2);
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        result.next[i] = i;
    for (size_t i = 0; i < mesh->index_count; i++) {
        const uint32_t own = mesh->indices[i];
        const uint32_t leader = result.indices[i];
        if (own != leader && result.next[own] == own) {
            result.next[own] = result.next[leader];
            result.next[leader] = own;
        }
    }
    return result;
}

static uint32_t best_facing(const welded *source, uint32_t leader, sp_vec3 face) {
    const sp_vertex *vertices = source->mesh->vertices;
    uint32_t best = leader;
    for (uint32_t i = source->next[leader]; i != leader; i = source->next[i])
        if (sp_dot(face, sp_vec3_widen(vertices[i].normal)) >
            sp_dot(face, sp_vec3_widen(vertices[best].normal)))
            best = i;
    return best;
}

static void restore_creases(const welded *source, uint32_t *indices, size_t count) {
    for (size_t i = 0; i < count; i += 3) {
        const sp_vec3 face = sp_face_vector(source->mesh, &indices[i]);
        for (size_t corner = i; corner < i + 3; corner++)
            indices[corner] = best_facing(source, indices[corner], face);
    }
}

static void keep_level(sp_detail *detail, size_t count, double error) {
    detail->levels[detail->level_count++] =
        (sp_level){detail->indices.count, (uint32_t)count, (float)error};
    detail->indices.count += (uint32_t)count;
}

// Adds a level that strays by at most `limit`, if that saves enough to be worth having.
static void try_level(sp_detail *detail, const welded *source, float limit, double whole_area) {
    const sp_mesh *mesh = source->mesh;
    const float *positions = mesh->vertices->position;
    const float scale = meshopt_simplifyScale(positions, mesh->vertex_count, sizeof(sp_vertex));
    sp_reserve(&detail->indices, detail->indices.count + mesh->index_count);
    uint32_t *indices = detail->indices.items + detail->indices.count;
    float strayed = 0;
    const size_t count =
        meshopt_simplify(indices, source->indices, mesh->index_count, positions, mesh->vertex_count,
                         sizeof(sp_vertex), FEWEST_INDICES, limit / scale, 0, &strayed);
    const sp_level *finer = &detail->levels[detail->level_count - 1];
    if (count == 0 || count * 4 > (size_t)finer->count * 3)
        return;
    restore_creases(source, indices, count);
    // Thin bars vanish without straying far, and a lattice is nothing else: count what is lost.
    const double lost = 1 - area_of(mesh, indices, count) / whole_area;
    const double error = MAX(strayed * scale, lost * lost * detail->radius);
    keep_level(detail, count, MAX(error, finer->error));
}

sp_detail sp_detail_measure(const sp_mesh *mesh) {
    sp_detail detail = {.levels = {{.count = (uint32_t)mesh->index_count}}, .level_count = 1};
    measure(&detail, mesh);
    detail.closed = is_closed(mesh, &detail);
    detail.bad_normals = has_bad_normals(mesh);
    return detail;
}

sp_detail sp_detail_build(const sp_mesh *mesh) {
    sp_detail detail = sp_detail_measure(mesh);
    sp_reserve(&detail.indices, mesh->index_count);
    meshopt_optimizeVertexCache(detail.indices.items, mesh->indices, mesh->index_count,
                                mesh->vertex_count);
    detail.indices.count = (uint32_t)mesh->index_count;

    const double area = area_of(mesh, mesh->indices, mesh->index_count);
    if (mesh->index_count <= FEWEST_INDICES || mesh->vertex_count == 0 || !(area > 0))
        return detail;
    const welded source = weld(mesh);
    static const float limits[SP_MAX_LEVELS - 1] = {0.002F, 0.008F, 0.025F, 0.06F,
                                                    0.12F,  0.19F,  0.27F,  0.4F};
    for (size_t i = 0; i < SP_COUNT_OF(limits); i++)
        try_level(&detail, &source, limits[i] * detail.radius, area);
    free(source.indices);
    free(source.next);
    return detail;
}

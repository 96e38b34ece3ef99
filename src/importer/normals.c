// Gives normals to a surface whose file has none.
#include "base/angles.h"
#include "importer/builder.h"

#include <meshoptimizer.h>

// Where more triangles than this meet, as at the middle of a disc, each keeps its own normal.
enum { MOST_NEIGHBOURS = 64 };

#define NO_CORNER UINT32_MAX

// A surface's corners, chained by the point at which they lie.
typedef struct corner_chains {
    sp_vec3 *faces;  // each triangle's normal, as long as twice its area
    unsigned *place; // for each vertex: a number that vertices at one point share
    uint32_t *first; // for each place
    uint32_t *next;  // for each corner
} corner_chains;

static corner_chains chain_corners(const sp_imported_surface *surface) {
    const uint32_t *indices = surface->mesh.indices.items;
    const uint32_t count = surface->mesh.indices.count;
    const sp_vec3 *points = surface->points.items;
    const corner_chains chains = {sp_new(sp_vec3, count / 3),
                                  sp_new(unsigned, surface->points.count),
                                  sp_new(uint32_t, surface->points.count), sp_new(uint32_t, count)};
    meshopt_generateVertexRemap(chains.place, indices, count, points, surface->points.count,
                                sizeof *points);
    memset(chains.first, 0xFF, surface->points.count * sizeof *chains.first);
    for (uint32_t i = 0; i < count; i++) {
        chains.next[i] = chains.first[chains.place[indices[i]]];
        chains.first[chains.place[indices[i]]] = i;
    }
    for (uint32_t i = 0; i < count; i += 3)
        chains.faces[i / 3] = sp_cross(sp_subtract(points[indices[i + 1]], points[indices[i]]),
                                       sp_subtract(points[indices[i + 2]], points[indices[i]]));
    return chains;
}

static sp_vec3 smooth_normal(const corner_chains *chains, uint32_t corner, uint32_t vertex) {
    const double least = cos(SP_CREASE_ANGLE / SP_DEGREES_PER_RADIAN);
    const sp_vec3 own = sp_normalize(chains->faces[corner / 3]);
    sp_vec3 sum = {0, 0, 0};
    uint32_t other = chains->first[chains->place[vertex]];
    for (int i = 0; other != NO_CORNER && i < MOST_NEIGHBOURS; i++, other = chains->next[other]) {
        const sp_vec3 face = chains->faces[other / 3];
        if (sp_dot(own, face) >= least * sp_length(face))
            sum = sp_add(sum, face);
    }
    return other == NO_CORNER ? sp_normalize(sum) : own;
}

// The surface has one vertex for each corner, in order.
static void join_equal_vertices(sp_imported_surface *surface) {
    sp_vertex *vertices = surface->mesh.vertices.items;
    sp_vec3 *points = surface->points.items;
    uint32_t *indices = surface->mesh.indices.items;
    const uint32_t count = surface->points.count;
    const struct meshopt_Stream streams[] = {{vertices, sizeof *vertices, sizeof *vertices},
                                             {points, sizeof *points, sizeof *points}};
    surface->points.count = surface->mesh.vertices.count =
        (uint32_t)meshopt_generateVertexRemapMulti(indices, NULL, count, count, streams, 2);
    meshopt_remapVertexBuffer(vertices, vertices, count, sizeof *vertices, indices);
    meshopt_remapVertexBuffer(points, points, count, sizeof *points, indices);
}

void sp_imported_surface_add_normals(sp_imported_surface *surface) {
    if (surface->mesh.indices.count == 0)
        return;
    const corner_chains chains = chain_corners(surface);
    sp_imported_surface split = {
        .mesh = {.texture = surface->mesh.texture, .translucent = surface->mesh.translucent}};
    for (uint32_t corner = 0; corner < surface->mesh.indices.count; corner++) {
        const uint32_t index = surface->mesh.indices.items[corner];
        sp_vertex vertex = surface->mesh.vertices.items[index];
        sp_vec3_store_floats(vertex.normal, smooth_normal(&chains, corner, index));
        *sp_push(&split.mesh.vertices) = vertex;
        *sp_push(&split.points) = surface->points.items[index];
        *sp_push(&split.mesh.indices) = corner;
    }
    free(chains.faces);
    free(chains.place);
    free(chains.first);
    free(chains.next);
    sp_imported_surface_release(surface);
    join_equal_vertices(&split);
    *surface = split;
}

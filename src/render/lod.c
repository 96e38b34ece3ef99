#include "render/lod.h"

#include "render/mesh_info.h"
#include "render/simplifier.h"

// No level is simpler than an octahedron.
enum { FEWEST_INDICES = 24 };

// The simplifier keeps seams, and every crease of a flat-shaded mesh would be a seam. So vertices
// that differ only in their normals are welded, and each new triangle then picks normals again.
typedef struct welded_mesh {
    const sp_mesh *mesh;
    uint32_t *firsts; // the first vertex of each vertex's group
    uint32_t *next;   // a circular list of the vertices in each group
} welded_mesh;

static double area_of(const sp_mesh *mesh, const uint32_t *indices, size_t count) {
    double area = 0;
    for (size_t i = 0; i < count; i += 3)
        area += sp_length(sp_face_vector(mesh, &indices[i])) / 2;
    return area;
}

static welded_mesh weld(const sp_mesh *mesh) {
    const welded_mesh result = {mesh, sp_weld_vertices(mesh, true),
                                sp_new(uint32_t, mesh->vertex_count)};
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        result.next[i] = i;
    for (size_t i = 0; i < mesh->index_count; i++) {
        const uint32_t own = mesh->indices[i];
        const uint32_t first = result.firsts[own];
        if (own != first && result.next[own] == own) {
            result.next[own] = result.next[first];
            result.next[first] = own;
        }
    }
    return result;
}

static uint32_t best_facing(const welded_mesh *source, uint32_t first, sp_vec3 face) {
    const sp_vertex *vertices = source->mesh->vertices;
    uint32_t best = first;
    for (uint32_t i = source->next[first]; i != first; i = source->next[i])
        if (sp_dot(face, sp_vec3_widen(vertices[i].normal)) >
            sp_dot(face, sp_vec3_widen(vertices[best].normal)))
            best = i;
    return best;
}

static void restore_creases(const welded_mesh *source, uint32_t *indices, size_t count) {
    for (size_t i = 0; i < count; i += 3) {
        const sp_vec3 face = sp_face_vector(source->mesh, &indices[i]);
        for (size_t corner = i; corner < i + 3; corner++)
            indices[corner] = best_facing(source, indices[corner], face);
    }
}

static sp_lod_level *add_level(sp_lod *lod, const uint32_t *indices, size_t count) {
    sp_lod_level *level = &lod->levels[lod->level_count++];
    *level = (sp_lod_level){.first = lod->indices.count, .count = (uint32_t)count};
    for (size_t i = 0; i < count; i++)
        *sp_push(&lod->indices) = indices[i];
    return level;
}

// Adds what the simplifier has come to as a level, if that saves enough triangles.
static void try_level(sp_lod *lod, const welded_mesh *source, const sp_simplifier *simplifier,
                      float radius, double whole_area) {
    const size_t count = simplifier->indices.count;
    const sp_lod_level *finer = &lod->levels[lod->level_count - 1];
    if (count == 0 || count * 4 > (size_t)finer->count * 3)
        return;
    sp_lod_level *level = add_level(lod, simplifier->indices.items, count);
    uint32_t *indices = lod->indices.items + level->first;
    restore_creases(source, indices, count);
    // Wires vanish with little geometric error, and a lattice is all wires: count the lost area.
    const double lost = 1 - area_of(source->mesh, indices, count) / whole_area;
    const double error = MAX(simplifier->error, lost * lost * radius);
    level->error = MAX((float)error, finer->error);
}

// A wire is at least this many times as long as it is thick.
static const double slenderness = 10;

// A position that vertices share. Union-find joins the positions into connected components, and the
// root of each component holds its totals.
typedef struct wire_node {
    uint32_t parent;
    sp_vec3 outward;
    sp_vec3 low, high;
    double area;
} wire_node;

static wire_node *root_of(wire_node *nodes, uint32_t index) {
    while (nodes[index].parent != index) {
        nodes[index].parent = nodes[nodes[index].parent].parent;
        index = nodes[index].parent;
    }
    return &nodes[index];
}

static void join(wire_node *root, wire_node *other) {
    if (root == other)
        return;
    other->parent = root->parent;
    root->low = sp_vec3_min(root->low, other->low);
    root->high = sp_vec3_max(root->high, other->high);
    root->area += other->area;
}

// Each face is weighted by its angle at the corner, so that the triangulation does not matter.
static void add_triangle(wire_node *nodes, const sp_mesh *mesh, const uint32_t triangle[3]) {
    const sp_vec3 face = sp_face_vector(mesh, triangle);
    wire_node *root = root_of(nodes, triangle[0]);
    root->area += sp_length(face) / 2;
    for (int i = 0; i < 3; i++) {
        const sp_vec3 here = sp_vertex_position(mesh, triangle[i]);
        const sp_vec3 next = sp_subtract(sp_vertex_position(mesh, triangle[(i + 1) % 3]), here);
        const sp_vec3 last = sp_subtract(sp_vertex_position(mesh, triangle[(i + 2) % 3]), here);
        const double angle = atan2(sp_length(face), sp_dot(next, last));
        wire_node *own = &nodes[triangle[i]];
        own->outward = sp_add(own->outward, sp_times(sp_normalize(face), angle));
        join(root, root_of(nodes, triangle[i]));
    }
}

// The thickness of a square wire with the component's length and area, or 0 if not slender.
static double thickness_of(const wire_node *component) {
    const double length = sp_distance(component->low, component->high);
    return 4 * length * length > slenderness * component->area ? component->area / (4 * length) : 0;
}

// The mullions of a building are wires too, but thickening them would only hide the windows.
static bool is_mostly_wires(const wire_node *nodes, size_t count) {
    double wires = 0;
    double all = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double area = nodes[i].parent == i ? nodes[i].area : 0;
        all += area;
        wires += thickness_of(&nodes[i]) > 0 ? area : 0;
    }
    return wires > all / 4;
}

static sp_wire_vertex *find_wires(const sp_mesh *mesh) {
    uint32_t *shared = sp_new(uint32_t, mesh->index_count);
    SP_AUTOFREE uint32_t *places = sp_weld_vertices(mesh, false);
    for (size_t i = 0; i < mesh->index_count; i++)
        shared[i] = places[mesh->indices[i]];
    wire_node *nodes = sp_new(wire_node, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const sp_vec3 position = sp_vertex_position(mesh, i);
        nodes[i] = (wire_node){.parent = i, .low = position, .high = position};
    }
    for (size_t i = 0; i < mesh->index_count; i += 3)
        add_triangle(nodes, mesh, &shared[i]);

    sp_wire_vertex *found = sp_new_zeroed(sp_wire_vertex, mesh->vertex_count);
    const bool wanted = is_mostly_wires(nodes, mesh->vertex_count);
    for (size_t i = 0; wanted && i < mesh->index_count; i++) {
        sp_wire_vertex *vertex = &found[mesh->indices[i]];
        sp_vec3_store_floats(vertex->outward, sp_normalize(nodes[shared[i]].outward));
        vertex->thickness = (float)thickness_of(root_of(nodes, shared[i]));
    }
    free(nodes);
    free(shared);
    return found;
}

sp_lod sp_lod_build(const sp_mesh *mesh, float radius) {
    sp_lod lod = {.wires = find_wires(mesh)};
    add_level(&lod, mesh->indices, mesh->index_count);

    const double area = area_of(mesh, mesh->indices, mesh->index_count);
    if (mesh->index_count <= FEWEST_INDICES || mesh->vertex_count == 0 || !(area > 0))
        return lod;
    const welded_mesh source = weld(mesh);
    static const float limits[SP_MAX_LODS - 1] = {0.002F, 0.008F, 0.025F, 0.06F,
                                                  0.12F,  0.19F,  0.27F,  0.4F};
    sp_simplifier simplifier = sp_simplifier_create(mesh, source.firsts);
    for (size_t i = 0; i < SP_COUNT_OF(limits); i++) {
        sp_simplify(&simplifier, limits[i] * radius, FEWEST_INDICES);
        try_level(&lod, &source, &simplifier, radius, area);
    }
    sp_simplifier_release(&simplifier);
    free(source.firsts);
    free(source.next);
    return lod;
}

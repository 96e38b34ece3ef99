#include "render/bars.h"

#include "base/memory.h"
#include "render/triangle.h"

#include <meshoptimizer.h>

// A bar is at least this many times as long as it is thick.
static const double slenderness = 10;

// A place where vertices meet. Those joined by triangles form a shell, kept as a tree whose root
// has the totals.
typedef struct corner {
    uint32_t parent;
    sp_vec3 outward;
    sp_vec3 low, high;
    double area;
} corner;

static corner *root_of(corner *corners, uint32_t index) {
    while (corners[index].parent != index) {
        corners[index].parent = corners[corners[index].parent].parent;
        index = corners[index].parent;
    }
    return &corners[index];
}

static void join(corner *root, corner *other) {
    if (root == other)
        return;
    other->parent = root->parent;
    root->low = sp_vec3_min(root->low, other->low);
    root->high = sp_vec3_max(root->high, other->high);
    root->area += other->area;
}

// Each face counts by its angle at the corner, so that it matters not how a side is cut up.
static void add_triangle(corner *corners, const sp_mesh *mesh, const uint32_t triangle[3]) {
    const sp_vec3 face = sp_face_vector(mesh, triangle);
    corner *root = root_of(corners, triangle[0]);
    root->area += sp_length(face) / 2;
    for (int i = 0; i < 3; i++) {
        const sp_vec3 here = sp_vertex_position(mesh, triangle[i]);
        const sp_vec3 next = sp_subtract(sp_vertex_position(mesh, triangle[(i + 1) % 3]), here);
        const sp_vec3 last = sp_subtract(sp_vertex_position(mesh, triangle[(i + 2) % 3]), here);
        const double angle = atan2(sp_length(face), sp_dot(next, last));
        corner *own = &corners[triangle[i]];
        own->outward = sp_add(own->outward, sp_times(sp_unit(face), angle));
        join(root, root_of(corners, triangle[i]));
    }
}

// That of a square bar with the shell's length and area.
static double thickness_of(const corner *shell) {
    const double length = sp_distance(shell->low, shell->high);
    return 4 * length * length > slenderness * shell->area ? shell->area / (4 * length) : 0;
}

// The mullions of a building are bars too, but thickening them would only hide its windows.
static bool is_mostly_bars(const corner *corners, size_t count) {
    double bars = 0;
    double all = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double area = corners[i].parent == i ? corners[i].area : 0;
        all += area;
        bars += thickness_of(&corners[i]) > 0 ? area : 0;
    }
    return bars > all / 4;
}

sp_bar_vertex *sp_bars_find(const sp_mesh *mesh) {
    uint32_t *welded = sp_new(uint32_t, mesh->index_count);
    meshopt_generateShadowIndexBuffer(welded, mesh->indices, mesh->index_count, mesh->vertices,
                                      mesh->vertex_count, sizeof mesh->vertices->position,
                                      sizeof(sp_vertex));
    corner *corners = sp_new(corner, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        const sp_vec3 position = sp_vertex_position(mesh, i);
        corners[i] = (corner){.parent = i, .low = position, .high = position};
    }
    for (size_t i = 0; i < mesh->index_count; i += 3)
        add_triangle(corners, mesh, &welded[i]);

    sp_bar_vertex *found = sp_new_zeroed(sp_bar_vertex, mesh->vertex_count);
    const bool wanted = is_mostly_bars(corners, mesh->vertex_count);
    for (size_t i = 0; wanted && i < mesh->index_count; i++) {
        sp_bar_vertex *vertex = &found[mesh->indices[i]];
        sp_vec3_store_floats(vertex->outward, sp_unit(corners[welded[i]].outward));
        vertex->thickness = (float)thickness_of(root_of(corners, welded[i]));
    }
    free(corners);
    free(welded);
    return found;
}

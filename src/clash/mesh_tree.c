#include "clash/mesh_tree.h"

#include "base/memory.h"

static const sp_vec3 endless = {INFINITY, INFINITY, INFINITY};

static sp_mesh_box box_between(sp_vec3 low, sp_vec3 high, uint32_t first, uint32_t count) {
    return (sp_mesh_box){sp_vec3_mix(low, high, 0.5), sp_times(sp_subtract(high, low), 0.5), first,
                         count, 0};
}

// The part of the tree that the lowest bit of `left` stands for.
static const sp_part *next_part(const sp_mesh_tree *tree, uint64_t left) {
    return &tree->model->parts[tree->node + __builtin_ctzll(left)];
}

static sp_vec3 offset_in_tree(const sp_mesh_tree *tree, const sp_part *part) {
    return sp_subtract(sp_vec3_load(part->pivot),
                       sp_vec3_load(tree->model->parts[tree->node].pivot));
}

sp_mesh_tree sp_mesh_tree_of(const sp_model *model, int node, uint64_t joined) {
    sp_mesh_tree tree = {.model = model, .node = node, .joined = joined};
    sp_vec3 low = endless;
    sp_vec3 high = sp_times(endless, -1);
    size_t count = 0;
    for (uint64_t left = joined; left; left &= left - 1) {
        const sp_part *part = next_part(&tree, left);
        if (part->mesh_count == 0)
            continue;
        for (size_t i = 0; i < part->mesh_count; i++)
            count += part->meshes[i].index_count / 3;
        const sp_vec3 offset = offset_in_tree(&tree, part);
        low = sp_vec3_min(low, sp_add(offset, sp_vec3_of_floats(part->low)));
        high = sp_vec3_max(high, sp_add(offset, sp_vec3_of_floats(part->high)));
    }
    if (count > 0)
        tree.root = box_between(low, high, 0, (uint32_t)count);
    return tree;
}

void sp_mesh_tree_release(sp_mesh_tree *tree) {
    sp_dispose(&tree->triangles, free);
    sp_dispose(&tree->boxes, free);
}

static sp_mesh_triangle *copy_triangles(sp_mesh_triangle *out, const sp_mesh *mesh,
                                        sp_vec3 offset) {
    const size_t count = mesh->index_count / 3;
    for (size_t i = 0; i < 3 * count; i++) {
        const sp_vec3 corner = sp_vec3_of_floats(mesh->vertices[mesh->indices[i]].position);
        sp_vec3_store_floats(out[i / 3].corners[i % 3], sp_add(corner, offset));
    }
    return out + count;
}

void sp_mesh_tree_load(sp_mesh_tree *tree) {
    if (tree->triangles)
        return;
    sp_mesh_triangle *out = tree->triangles = sp_new(sp_mesh_triangle, tree->root.count);
    for (uint64_t left = tree->joined; left; left &= left - 1) {
        const sp_part *part = next_part(tree, left);
        for (size_t i = 0; i < part->mesh_count; i++)
            out = copy_triangles(out, &part->meshes[i], offset_in_tree(tree, part));
    }
    tree->boxes = sp_new(sp_mesh_box, 2 * (size_t)tree->root.count);
    tree->box_count = 1; // so that no box's children are number 0
}

static sp_mesh_box box_around(const sp_mesh_tree *tree, uint32_t first, uint32_t count) {
    sp_vec3 low = endless;
    sp_vec3 high = sp_times(endless, -1);
    for (uint32_t i = 0; i < 3 * count; i++) {
        const sp_vec3 corner = sp_vec3_of_floats(tree->triangles[first + i / 3].corners[i % 3]);
        low = sp_vec3_min(low, corner);
        high = sp_vec3_max(high, corner);
    }
    return box_between(low, high, first, count);
}

static float middle_along(const sp_mesh_triangle *triangle, int axis) {
    const float a = triangle->corners[0][axis];
    const float b = triangle->corners[1][axis];
    const float c = triangle->corners[2][axis];
    return (MIN(a, MIN(b, c)) + MAX(a, MAX(b, c))) / 2;
}

// The axis along which the triangles' middles spread most. `halfway` gets the middle of the spread.
static int widest_axis(const sp_mesh_triangle *triangles, uint32_t count, float *halfway) {
    int widest = 0;
    float width = -1;
    for (int axis = 0; axis < 3; axis++) {
        float low = INFINITY;
        float high = -INFINITY;
        for (uint32_t i = 0; i < count; i++) {
            const float middle = middle_along(&triangles[i], axis);
            low = MIN(low, middle);
            high = MAX(high, middle);
        }
        if (high - low > width) {
            width = high - low;
            widest = axis;
            *halfway = (low + high) / 2;
        }
    }
    return widest;
}

// Sorts triangles into two groups, neither empty, and returns the size of the first.
static uint32_t partition_triangles(sp_mesh_triangle *triangles, uint32_t count) {
    float halfway = 0;
    const int axis = widest_axis(triangles, count, &halfway);
    uint32_t below = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sp_mesh_triangle triangle = triangles[i];
        if (middle_along(&triangle, axis) < halfway) {
            triangles[i] = triangles[below];
            triangles[below++] = triangle;
        }
    }
    return below > 0 && below < count ? below : count / 2;
}

sp_mesh_box *sp_mesh_tree_split(sp_mesh_tree *tree, sp_mesh_box *box) {
    if (box->children == 0) {
        const uint32_t below = partition_triangles(tree->triangles + box->first, box->count);
        box->children = tree->box_count;
        tree->boxes[tree->box_count++] = box_around(tree, box->first, below);
        tree->boxes[tree->box_count++] = box_around(tree, box->first + below, box->count - below);
    }
    return &tree->boxes[box->children];
}

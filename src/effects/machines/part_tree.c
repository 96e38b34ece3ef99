#include "effects/machines/part_tree.h"

#include "base/map.h"
#include "effects/effect.h"

struct sp_kept_tree {
    const sp_model *key;
    sp_part_branch *value;
};

typedef struct part_bounds {
    double order; // its place along the axis that is being split
    sp_vec3 low, high;
    int node;
} part_bounds;

static int compare_order(const void *first, const void *second) {
    const part_bounds *a = first;
    const part_bounds *b = second;
    return (a->order > b->order) - (a->order < b->order);
}

// Splits the parts in half, across the longest side of their box.
static void build_branch(sp_part_branch *branch, part_bounds *parts, uint32_t count) {
    sp_vec3 low = parts->low;
    sp_vec3 high = parts->high;
    for (uint32_t i = 1; i < count; i++) {
        low = sp_vec3_min(low, parts[i].low);
        high = sp_vec3_max(high, parts[i].high);
    }
    *branch = (sp_part_branch){sp_box_between(low, high), 2 * count - 1, parts->node};
    if (count == 1)
        return;
    const sp_vec3 half = branch->box.half;
    const sp_vec3 axis = half.y > fmax(half.x, half.z) ? (sp_vec3){0, 1, 0}
                         : half.x > half.z             ? (sp_vec3){1, 0, 0}
                                                       : (sp_vec3){0, 0, 1};
    for (uint32_t i = 0; i < count; i++)
        parts[i].order = sp_dot(axis, sp_add(parts[i].low, parts[i].high));
    qsort(parts, count, sizeof *parts, compare_order);
    build_branch(branch + 1, parts, count / 2);
    build_branch(branch + 1 + branch[1].size, parts + count / 2, count - count / 2);
}

static sp_part_branch *build_tree(const sp_model *model) {
    SP_AUTOFREE part_bounds *parts = sp_new(part_bounds, model->part_count);
    uint32_t count = 0;
    for (int node = 0; node < (int)model->part_count; node++) {
        const sp_part *part = &model->parts[node];
        const sp_vec3 pivot = sp_vec3_load(part->pivot);
        if (part->mesh_count > 0)
            parts[count++] = (part_bounds){0, sp_add(pivot, sp_vec3_of_floats(part->low)),
                                           sp_add(pivot, sp_vec3_of_floats(part->high)), node};
    }
    if (count == 0)
        return NULL;
    sp_part_branch *tree = sp_new(sp_part_branch, 2 * (size_t)count - 1);
    build_branch(tree, parts, count);
    return tree;
}

const sp_part_branch *sp_part_tree_of(const sp_scene *scene, const sp_model *model) {
    sp_machines_record *record = scene->effects->machines;
    if (hmgeti(record->trees, model) < 0) {
        sp_part_branch *tree = build_tree(model);
        hmput(record->trees, model, tree);
    }
    return hmget(record->trees, model);
}

void sp_release_part_trees(sp_machines_record *record) {
    for (ptrdiff_t i = 0; i < hmlen(record->trees); i++)
        free(record->trees[i].value);
    hmfree(record->trees);
}

// A tree of boxes around a model's parts at rest, so that a lift need not look at every part.
#pragma once

#include "effects/machines/load_shape.h"

// The tree is stored root first. A branch is followed by its first half, and then by its second.
typedef struct sp_part_branch {
    sp_extent_box box; // in the model's frame
    uint32_t size;     // of this branch's own tree, in items; 1 for a single part
    int node;          // that part's number
} sp_part_branch;

// The tree of a model's parts that have meshes, or NULL for none. It lasts as long as the scene.
const sp_part_branch *sp_part_tree_of(const sp_scene *scene, const sp_model *model);

void sp_release_part_trees(struct sp_machines_record *record);

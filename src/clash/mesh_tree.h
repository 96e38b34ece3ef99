// A hierarchy of boxes over the triangles of one part, or of parts that move as one. A box is split
// only when a search first enters it.
#pragma once

#include "base/vector.h"
#include "siteplay/model.h"

enum { SP_MOST_JOINED_PARTS = 64 };

typedef struct sp_mesh_triangle {
    float corners[3][3]; // from the pivot of the tree's first part
} sp_mesh_triangle;

typedef struct sp_mesh_box {
    sp_vec3 centre, half;
    uint32_t first, count; // of the tree's triangles
    uint32_t children;     // the first of two boxes, or 0 until this box is split
} sp_mesh_box;

typedef struct sp_mesh_tree {
    const sp_model *model;
    int node;
    uint64_t joined; // bit i is set if part number node + i is in the tree
    sp_mesh_box root;
    sp_mesh_triangle *triangles; // NULL until sp_mesh_tree_load
    sp_mesh_box *boxes;
    uint32_t box_count;
} sp_mesh_tree;

// `root.count` is 0 if the parts have no triangles.
sp_mesh_tree sp_mesh_tree_of(const sp_model *model, int node, uint64_t joined);
void sp_mesh_tree_release(sp_mesh_tree *tree);

// Call this before reading `triangles` or splitting a box.
void sp_mesh_tree_load(sp_mesh_tree *tree);

// The two halves of a box of more than one triangle. They never move.
sp_mesh_box *sp_mesh_tree_split(sp_mesh_tree *tree, sp_mesh_box *box);

// A terrain cut into square patches of the same few triangles, large where that loses nothing that
// shows and small where it would.
#pragma once

#include "base/array.h"
#include "render/drawing.h"

enum { SP_PATCH_CELLS = 8, SP_MAX_PATCH_LEVELS = 16 };

// What the GPU is told of a patch.
typedef struct sp_patch {
    float column, row; // of its first sample
    float stride;      // samples from one of its vertices to the next
    float skirt;       // how far its rim hangs down, to close the cracks beside its neighbours
} sp_patch;

typedef struct sp_patch_bounds {
    float lowest, highest;
    float error; // the most by which its triangles miss the samples, in height
} sp_patch_bounds;

// Level n has every patch of stride 2^n, row by row. The last level has just one.
typedef struct sp_patch_tree {
    const sp_terrain *terrain;
    sp_patch_bounds *levels[SP_MAX_PATCH_LEVELS];
    int level_count;
} sp_patch_tree;

typedef SP_ARRAY(sp_patch) sp_patches;

sp_patch_tree sp_patch_tree_build(const sp_terrain *terrain);
void sp_patch_tree_release(sp_patch_tree *tree);

// Replaces `patches` with those in view, nearest first.
void sp_patches_choose(sp_patches *patches, const sp_patch_tree *tree, const sp_drawing *drawing);

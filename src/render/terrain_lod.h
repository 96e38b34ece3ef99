// Levels of detail for a terrain: a quadtree of square patches with the same few triangles each,
// split until their error on screen is small.
#pragma once

#include "render/context.h"

enum { SP_PATCH_CELLS = 8, SP_MAX_PATCH_LEVELS = 16 };

// The instance attributes of a patch.
typedef struct sp_terrain_patch {
    float column, row; // of the first sample
    float stride;      // samples from one vertex to the next
    float skirt;       // how far the rim hangs down, to close cracks between patches
} sp_terrain_patch;

typedef struct sp_patch_bounds {
    float lowest, highest;
    float error; // the most by which the triangles miss the samples, in height
} sp_patch_bounds;

// Level n has every patch of stride 2^n, row by row. The last level has one patch.
typedef struct sp_patch_tree {
    const sp_terrain *terrain;
    sp_patch_bounds *levels[SP_MAX_PATCH_LEVELS];
    int level_count;
} sp_patch_tree;

typedef SP_ARRAY(sp_terrain_patch) sp_terrain_patches;

sp_patch_tree sp_patch_tree_build(const sp_terrain *terrain);
void sp_patch_tree_release(sp_patch_tree *tree);

// Replaces `patches` with the patches in view, nearest first.
void sp_patches_select(sp_terrain_patches *patches, const sp_patch_tree *tree,
                       const sp_draw_context *context);

// Levels of detail for a terrain: a quadtree of square patches with the same few triangles each,
// split until their error on screen is small. Level ground gets no patches, as the plane shows it.
#pragma once

#include "render/context.h"
#include "render/terrain_squares.h"
#include "render/tile_mask.h"

// What a patch is drawn for. A patch has any number of these bits.
typedef enum sp_patch_use {
    // A patch in view has one of these four, which picks the cheapest program that can shade it.
    SP_PATCH_NATURAL = 1, // all as surveyed
    SP_PATCH_DUG = 2,     // with cuts or hollows too
    SP_PATCH_HEAPED = 4,  // with heaps or rubble too
    SP_PATCH_MIXED = 8,   // with any covers
    SP_PATCH_LOOSE = 16,  // in view, with a heap or rubble
    SP_PATCH_HOLE = 32,   // replaces the ground plane
    SP_PATCH_CASTER = 64, // may cast a shadow into the view
    SP_PATCH_WORKED = SP_PATCH_DUG | SP_PATCH_HEAPED | SP_PATCH_MIXED,
    SP_PATCH_SEEN = SP_PATCH_NATURAL | SP_PATCH_WORKED,
} sp_patch_use;

typedef struct sp_terrain_patch {
    sp_tile_key key;
    sp_tile_key page; // the square, this or a larger, whose page in the atlas has the samples
    sp_culling_box box;
    float skirt; // how far the rim hangs down, to close cracks between patches
    int grid;    // below SP_PATCH_GRIDS
    unsigned uses;
} sp_terrain_patch;

typedef SP_ARRAY(sp_terrain_patch) sp_terrain_patches;

// Replaces `patches` with the patches of the frame's terrain that the view needs, nearest first.
void sp_patches_select(sp_terrain_patches *patches, sp_terrain_squares *squares,
                       const sp_draw_context *context);

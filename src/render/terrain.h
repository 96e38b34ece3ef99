// Draws a terrain, survey and tiles alike: one small mesh is instanced for every patch, and takes
// its heights, slopes and covers from an atlas.
#pragma once

#include "render/terrain_atlas.h"
#include "render/terrain_lod.h"

// The instance attributes of a patch.
typedef struct sp_patch_instance {
    float corner[2], cell[2]; // along x and z; the corner is relative to the eye
    float page[2], first[2];  // in texels: the page in the atlas, and the patch in the page
    float stride;             // texels from one vertex to the next
    float skirt;
} sp_patch_instance;

typedef struct sp_gpu_terrain {
    sp_terrain_squares squares;
    sp_terrain_atlas atlas;
    sp_vertex_array array; // a patch's vertices and indices; `extra` holds the instances
    sp_terrain_patches patches;
    SP_ARRAY(sp_patch_instance) instances, batch; // for each patch, and for one draw call
    unsigned uses;                                // of all the patches
} sp_gpu_terrain;

void sp_gpu_terrain_init(sp_gpu_terrain *gpu);
void sp_gpu_terrain_release(sp_gpu_terrain *gpu);
void sp_gpu_terrain_clear(sp_gpu_terrain *gpu);

// Selects the patches for this view, and uploads the pages that they lack. A frame with no terrain
// has no patches.
void sp_terrain_prepare(sp_gpu_terrain *gpu, const sp_draw_context *context);

// Draws the patches that have any of `uses`, with the program in use, which is built on
// terrain.vert. SP_PATCH_HOLE draws level rectangles, and SP_PATCH_CASTER the faces in shade.
void sp_terrain_draw_patches(sp_gpu_terrain *gpu, sp_patch_use uses);

// Draws the patches that have any of `uses` with a program, at the depth of the terrain's surface.
void sp_terrain_draw(sp_gpu_terrain *gpu, const sp_draw_context *context, sp_program which,
                     sp_patch_use uses);

// Draws the terrain, the ground plane, the sky and site plans.
#pragma once

#include "render/gpu_cache.h"
#include "render/terrain_lod.h"
#include "render/tile_mask.h"

// The heights and slopes are textures, and one small mesh is instanced for every patch.
typedef struct sp_gpu_terrain {
    sp_patch_tree tree; // of the uploaded terrain, if any
    GLuint heights, slopes;
    sp_vertex_array array; // a patch's vertices and indices; `extra` holds the patches
    sp_terrain_patches patches;
} sp_gpu_terrain;

void sp_gpu_terrain_init(sp_gpu_terrain *gpu);
void sp_gpu_terrain_release(sp_gpu_terrain *gpu);
void sp_gpu_terrain_clear(sp_gpu_terrain *gpu);

// Does nothing for a frame with no terrain.
void sp_terrain_draw(sp_gpu_terrain *gpu, const sp_draw_context *context);

// Draws the terrain's rectangle on the ground plane, for the stencil.
void sp_terrain_draw_hole(const sp_draw_context *context, sp_tile_mask *tiles);

// The sky and the ground plane fill every pixel that nothing nearer has. A depth bias lets whatever
// lies on the ground show. Only the marked tiles sample shadows and wet patches.
void sp_background_draw(const sp_draw_context *context, sp_tile_mask *shaded);

// Draws site plans on the terrain, and on the ground plane where the stencil is clear.
void sp_site_plans_draw(const sp_draw_context *context, sp_gpu_cache *cache,
                        const sp_gpu_terrain *gpu, sp_tile_mask *tiles);

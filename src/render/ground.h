// Draws the terrain, the ground plane, the sky, site plans and roads, and the opaque meshes that
// stand on them, in the order that they need.
#pragma once

#include "render/mesh_queue.h"
#include "render/roads.h"
#include "render/terrain.h"

typedef struct sp_ground_pass {
    sp_gpu_terrain *terrain; // prepared for this picture
    sp_gpu_roads *roads;
    sp_gpu_cache *cache;
    sp_tile_mask *shaded; // marked where the ground plane may be in shadow or wet
    sp_mesh_queue *queue; // holds the opaque meshes
} sp_ground_pass;

void sp_ground_draw(const sp_ground_pass *pass, const sp_draw_context *context);

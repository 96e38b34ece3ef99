// Blends water, and then sprites and translucent meshes from back to front.
//
// Sprites of different looks need different programs, so the sprites are cut into slices of depth.
// Each slice is drawn look after look, and each look in order of depth.
#pragma once

#include "render/mesh_queue.h"
#include "render/sprites.h"
#include "siteplay/water.h"

typedef struct sp_sprite_batch {
    sp_program program;
    uint32_t first, count;
    float depth; // of the middle of the batch's slice
} sp_sprite_batch;

typedef struct sp_transparency {
    SP_ARRAY(sp_sprite) sorted; // in drawing order
    SP_ARRAY(sp_sprite_batch) batches;
    uint32_t drawn; // how many batches are done
    sp_vertex_array sprites, water;
} sp_transparency;

void sp_transparency_init(sp_transparency *pass);
void sp_transparency_release(sp_transparency *pass);

static inline bool sp_has_water(const sp_frame *frame) {
    return frame->waters && frame->waters->surface_count > 0;
}

// Uploads and draws ponds and streams. Needs the ripples texture and sp_targets_copy_depth.
void sp_transparency_draw_water(const sp_transparency *pass, const sp_draw_context *context);

void sp_transparency_upload(sp_transparency *pass, const sp_draw_context *context,
                            const sp_sprites *sprites);

// Draws the remaining sprites that are at least `depth` away, interleaved with the meshes from
// sp_mesh_queue_add_translucent.
void sp_transparency_draw(sp_transparency *pass, const sp_draw_context *context,
                          sp_mesh_queue *translucent, float depth);

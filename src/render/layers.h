// Blends sprites and translucent meshes, from back to front.
//
// Sprites of different looks need different programs, so they go in slabs of depth: in order within
// each look, and look after look within each slab.
#pragma once

#include "render/meshes.h"
#include "render/sprites.h"

typedef struct sp_sprite_run {
    sp_program program;
    uint32_t first, count;
    float depth; // of the middle of its slab
} sp_sprite_run;

typedef struct sp_layers {
    SP_ARRAY(sp_sprite) staged; // in drawing order
    SP_ARRAY(sp_sprite_run) runs;
    uint32_t drawn; // of the runs
    GLuint vertex_array, buffer;
} sp_layers;

void sp_layers_init(sp_layers *layers);
void sp_layers_release(sp_layers *layers);

void sp_layers_stage(sp_layers *layers, const sp_drawing *drawing, const sp_sprites *sprites);

// Draws what is left of the staged sprites as far forward as `depth`, and between them the meshes
// queued by sp_meshes_queue_translucent.
void sp_layers_draw(sp_layers *layers, const sp_drawing *drawing, sp_mesh_queue *translucent,
                    float depth);

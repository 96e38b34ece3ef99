// The frame's patches of wet ground, as a virtual texture for ground.frag. `wet_cells` is an atlas
// with a page for each patch that may be in view, and `wet_pages` is the page table.
#pragma once

#include "render/tile_mask.h"
#include "render/uniforms.h"
#include "siteplay/water.h"

typedef struct sp_wet_ground {
    GLuint textures[2];
    SP_ARRAY(const sp_wet_patch *) shown;
    SP_ARRAY(uint16_t) page_table; // a page's number, or 0 for dry ground
    SP_ARRAY(uint8_t) cells;
} sp_wet_ground;

void sp_wet_ground_init(sp_wet_ground *wet);
void sp_wet_ground_release(sp_wet_ground *wet);

// False if no patch is in view. Otherwise fills and binds the textures, sets `wet_origin` in the
// uniforms, and marks the tiles where the ground plane may be wet.
bool sp_wet_ground_prepare(sp_wet_ground *wet, const sp_draw_context *context, sp_tile_mask *tiles,
                           sp_frame_uniforms *uniforms);

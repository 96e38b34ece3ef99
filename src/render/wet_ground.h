// The frame's patches of wet ground, as two textures for ground.frag. `wet_cells` holds a page for
// each patch that may be in view, and `wet_pages` is a map that gives each page's place there.
#pragma once

#include "base/array.h"
#include "render/scene.h"
#include "render/tiles.h"
#include "siteplay/water.h"

typedef struct sp_wet_ground {
    GLuint textures[2];
    SP_ARRAY(const sp_wet_patch *) shown;
    SP_ARRAY(uint16_t) map; // a page's number, or 0 where it is dry
    SP_ARRAY(uint8_t) cells;
} sp_wet_ground;

void sp_wet_ground_init(sp_wet_ground *wet);
void sp_wet_ground_release(sp_wet_ground *wet);

// False if no patch is in view. Otherwise it fills and binds the textures, sets the scene's
// `wet_place`, and marks the tiles where the level ground may be wet.
bool sp_wet_ground_prepare(sp_wet_ground *wet, const sp_drawing *drawing, sp_tiles *tiles,
                           sp_scene *scene);

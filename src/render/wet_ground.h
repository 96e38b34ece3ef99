// The frame's patches of wet ground, as two textures for ground.frag. `wet_cells` holds a page for
// each patch that may be in view, and `wet_pages` is a map that gives each page's place there.
#pragma once

#include "base/array.h"
#include "render/scene.h"
#include "siteplay/water.h"

typedef struct sp_wet_ground {
    GLuint textures[2];
    SP_ARRAY(const sp_wet_patch *) shown;
    SP_ARRAY(uint16_t) map; // a page's number, or 0 where it is dry
    SP_ARRAY(uint8_t) cells;
} sp_wet_ground;

void sp_wet_ground_init(sp_wet_ground *wet);
void sp_wet_ground_release(sp_wet_ground *wet);

// Whether water has left any ground wet, as opposed to rain that is falling.
static inline bool sp_has_wet_ground(const sp_frame *frame) {
    return frame->waters && (frame->waters->patch_count > 0 || frame->waters->wetness > 0);
}

// Fills and binds the textures, and sets the scene's `wet_place`.
void sp_wet_ground_prepare(sp_wet_ground *wet, const sp_drawing *drawing, sp_scene *scene);

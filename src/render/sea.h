// Draws the sea, as one plane out to the horizon.
#pragma once

#include "render/context.h"
#include "render/tile_mask.h"
#include "siteplay/water.h"

// Whether any ground is under the sea.
static inline bool sp_shows_sea(const sp_frame *frame) {
    const sp_terrain *terrain = frame->terrain;
    return frame->waters && frame->waters->sea &&
           frame->waters->sea->level > (terrain ? terrain->origin[1] + terrain->lowest : 0);
}

// Needs blending, and sp_targets_copy_depth. The sea writes its own depth, which hides the
// particles that have fallen into it.
void sp_sea_draw(const sp_draw_context *context, sp_tile_mask *tiles);

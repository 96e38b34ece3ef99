// The tops of ponds and streams. They change with every frame, and so are sent afresh.
#pragma once

#include "render/drawing.h"
#include "siteplay/water.h"

typedef struct sp_water_buffers {
    GLuint vertex_array, buffers[2];
} sp_water_buffers;

void sp_water_buffers_init(sp_water_buffers *water);
void sp_water_buffers_release(sp_water_buffers *water);

static inline bool sp_has_water(const sp_frame *frame) {
    return frame->waters && frame->waters->surface_count > 0;
}

// Blends them over all that is opaque. It needs the ripples, and a copy of the picture's depths.
void sp_water_surfaces_draw(const sp_water_buffers *water, const sp_drawing *drawing);

// The filter of fxaa.frag on the processor, for a software driver. Such a driver runs the whole of
// a shader for every pixel, though only about one in five has an edge to blur.
#pragma once

#include "base/jobs.h"
#include "render/tile_mask.h"

typedef struct sp_fxaa_change {
    uint32_t index, color;
} sp_fxaa_change;

typedef SP_ARRAY(sp_fxaa_change) sp_fxaa_changes;

// The rows of tiles are dealt into this many shares, for threads to take.
enum { SP_FXAA_SHARES = 8 };

typedef struct sp_fxaa {
    sp_fxaa_changes shares[SP_FXAA_SHARES]; // kept only for their memory
} sp_fxaa;

// Anti-aliases the marked tiles of an opaque picture of the mask's size, in RGBA bytes.
void sp_fxaa_apply(sp_fxaa *fxaa, uint32_t *pixels, const sp_tile_mask *tiles, sp_jobs *jobs);

void sp_fxaa_release(sp_fxaa *fxaa);

// A page: the texels that shape and shade one square of a terrain, made from the samples of the
// square's four quarters. Neighbouring pages both hold the texels on their shared edge.
#pragma once

#include "render/terrain_squares.h"

enum {
    SP_PAGE_CELLS = 2 * SP_TILE_CELLS,
    SP_PAGE_SIDE = SP_PAGE_CELLS + 1,
    SP_PAGE_TEXELS = SP_PAGE_SIDE * SP_PAGE_SIDE,
};

// The shaders blend between texels, so each kind of cover is a share in a channel of its own.
typedef struct sp_terrain_page {
    float heights[SP_PAGE_TEXELS][2];    // above the origin, and above the ground compared with
    uint8_t slopes[SP_PAGE_TEXELS][4];   // the normal and the concavity, centred on 128
    uint8_t covers[SP_PAGE_TEXELS][4];   // dug, filled, smoothed, and a code for the lift's height
    uint8_t loose[SP_PAGE_TEXELS][4];    // the sRGB colour of a heap or rubble, and its thickness
    uint8_t finishes[SP_PAGE_TEXELS][4]; // rubble, sand, wet concrete, and dug at a point
} sp_terrain_page;

// The ground that pages are made from.
typedef struct sp_page_source {
    sp_terrain_squares *squares;
    const sp_terrain *terrain;
    bool compares; // the terrain with `first`
    const sp_terrain *first;
} sp_page_source;

// Equal digests mean equal pages.
uint64_t sp_page_digest(const sp_page_source *source, sp_tile_key key);
void sp_page_make(sp_terrain_page *page, const sp_page_source *source, sp_tile_key key);

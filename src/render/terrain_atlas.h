// The pages of a terrain that are on the GPU, each in a slot of the same few textures. A page is
// uploaded again only when its digest changes.
#pragma once

#include "render/gpu.h"
#include "render/terrain_page.h"

enum { SP_ATLAS_TEXTURES = 5 }; // one for each field of sp_terrain_page

typedef struct sp_atlas_slot {
    uint64_t name, digest; // of the square, and of its page
    uint64_t picture;      // the last that used the slot, or 0
} sp_atlas_slot;

// All zeros is an empty atlas.
typedef struct sp_terrain_atlas {
    GLuint textures[SP_ATLAS_TEXTURES];
    int side; // in texels
    sp_atlas_slot *slots;
    struct {
        uint64_t key; // sp_square_name
        int value;
    } * slot_by_name;
    int next_slot; // to be given away
    uint64_t picture;
} sp_terrain_atlas;

void sp_atlas_clear(sp_terrain_atlas *atlas);

// Starts a picture, makes room for `page_count` pages at once, and binds the textures.
void sp_atlas_begin(sp_terrain_atlas *atlas, uint32_t page_count);

// Gives the first texel of a square's page, which stays there for this picture.
void sp_atlas_find(sp_terrain_atlas *atlas, const sp_page_source *source, sp_tile_key key,
                   float texel[2]);

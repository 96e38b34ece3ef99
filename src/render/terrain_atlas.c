#include "render/terrain_atlas.h"

#include "base/map.h"

static const struct {
    sp_texture_unit unit;
    GLint storage;
    GLenum format, type;
    size_t offset;
} layers[SP_ATLAS_TEXTURES] = {
    {SP_UNIT_HEIGHTS, GL_RG32F, GL_RG, GL_FLOAT, offsetof(sp_terrain_page, heights)},
    {SP_UNIT_SLOPES, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, offsetof(sp_terrain_page, slopes)},
    {SP_UNIT_COVERS, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, offsetof(sp_terrain_page, covers)},
    {SP_UNIT_LOOSE, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, offsetof(sp_terrain_page, loose)},
    {SP_UNIT_FINISHES, GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, offsetof(sp_terrain_page, finishes)},
};

static int slot_count(int side) {
    return (side / SP_PAGE_SIDE) * (side / SP_PAGE_SIDE);
}

void sp_atlas_clear(sp_terrain_atlas *atlas) {
    glDeleteTextures(SP_ATLAS_TEXTURES, atlas->textures);
    free(atlas->slots);
    hmfree(atlas->slot_by_name);
    *atlas = (sp_terrain_atlas){0};
}

// The side is a power of two, so that a page is filtered to the same bits in any slot.
static void allocate(sp_terrain_atlas *atlas, uint32_t page_count) {
    sp_atlas_clear(atlas);
    atlas->side = 512;
    while ((uint32_t)slot_count(atlas->side) < page_count)
        atlas->side *= 2;
    atlas->slots = sp_new_zeroed(sp_atlas_slot, slot_count(atlas->side));
    for (int i = 0; i < SP_ATLAS_TEXTURES; i++) {
        const bool can_filter = layers[i].type != GL_FLOAT || SP_GL_FILTERS_FLOATS;
        atlas->textures[i] =
            sp_texture_create(can_filter ? GL_LINEAR : GL_NEAREST, GL_CLAMP_TO_EDGE);
        glTexImage2D(GL_TEXTURE_2D, 0, layers[i].storage, atlas->side, atlas->side, 0,
                     layers[i].format, layers[i].type, NULL);
    }
}

void sp_atlas_begin(sp_terrain_atlas *atlas, uint32_t page_count) {
    if ((uint32_t)slot_count(atlas->side) < page_count)
        allocate(atlas, page_count);
    atlas->picture++;
    for (int i = 0; i < SP_ATLAS_TEXTURES; i++)
        sp_texture_bind(layers[i].unit, atlas->textures[i]);
}

// Slots are given away in turn, but never a slot that this picture uses.
static int claim_slot(sp_terrain_atlas *atlas, uint64_t name) {
    while (atlas->slots[atlas->next_slot].picture == atlas->picture)
        atlas->next_slot = (atlas->next_slot + 1) % slot_count(atlas->side);
    sp_atlas_slot *slot = &atlas->slots[atlas->next_slot];
    if (slot->picture > 0)
        (void)hmdel(atlas->slot_by_name, slot->name);
    *slot = (sp_atlas_slot){.name = name};
    hmput(atlas->slot_by_name, name, atlas->next_slot);
    return atlas->next_slot;
}

static void upload(const sp_page_source *source, sp_tile_key key, int x, int y) {
    sp_terrain_page page;
    sp_page_make(&page, source, key);
    for (int i = 0; i < SP_ATLAS_TEXTURES; i++) {
        glActiveTexture(GL_TEXTURE0 + layers[i].unit);
        glTexSubImage2D(GL_TEXTURE_2D, 0, x, y, SP_PAGE_SIDE, SP_PAGE_SIDE, layers[i].format,
                        layers[i].type, (const char *)&page + layers[i].offset);
    }
}

void sp_atlas_find(sp_terrain_atlas *atlas, const sp_page_source *source, sp_tile_key key,
                   float texel[2]) {
    const uint64_t name = sp_square_name(key);
    const ptrdiff_t known = hmgeti(atlas->slot_by_name, name);
    const int index = known >= 0 ? atlas->slot_by_name[known].value : claim_slot(atlas, name);
    const int x = index % (atlas->side / SP_PAGE_SIDE) * SP_PAGE_SIDE;
    const int y = index / (atlas->side / SP_PAGE_SIDE) * SP_PAGE_SIDE;
    sp_atlas_slot *slot = &atlas->slots[index];
    if (slot->picture != atlas->picture) {
        const uint64_t digest = sp_page_digest(source, key);
        if (known < 0 || digest != slot->digest)
            upload(source, key, x, y);
        *slot = (sp_atlas_slot){name, digest, atlas->picture};
    }
    texel[0] = (float)x;
    texel[1] = (float)y;
}

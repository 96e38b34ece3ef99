#include "ground/tile_cache.h"

#include "base/memory.h"
#include "base/random.h"

enum { SIDE = 96, SLOTS = SIDE * SIDE };

typedef struct cached_tile {
    sp_tile_key key;
    uint64_t digest;
    sp_tile_samples samples;
} cached_tile;

struct sp_tile_cache {
    cached_tile *slots[SLOTS]; // NULL until used
};

sp_tile_cache *sp_tile_cache_create(void) {
    return sp_new_zeroed(sp_tile_cache, 1);
}

void sp_tile_cache_destroy(sp_tile_cache *cache) {
    for (int i = 0; i < SLOTS; i++)
        free(cache->slots[i]);
    free(cache);
}

// Neighbours never share a slot.
static size_t slot_of(sp_tile_key key) {
    const uint64_t shift = sp_hash_word(0, (uint64_t)key.level) >> 8;
    const uint64_t column = (uint64_t)(key.column + INT64_MAX / 2) + shift;
    const uint64_t row = (uint64_t)(key.row + INT64_MAX / 2) + shift / SIDE;
    return (size_t)(row % SIDE * SIDE + column % SIDE);
}

void sp_cache_tile(sp_tile_cache *cache, sp_tile_key key, uint64_t digest,
                   const sp_tile_samples *samples) {
    if (!cache)
        return;
    cached_tile **slot = &cache->slots[slot_of(key)];
    *slot = *slot ? *slot : sp_new(cached_tile, 1);
    (*slot)->key = key;
    (*slot)->digest = digest;
    (*slot)->samples = *samples;
}

void sp_read_tile(const sp_tile_cache *cache, const sp_terrain *terrain, sp_tile_key key,
                  sp_tile_samples *samples) {
    const cached_tile *cached = cache ? cache->slots[slot_of(key)] : NULL;
    if (cached && cached->key.column == key.column && cached->key.row == key.row &&
        cached->key.level == key.level && cached->digest == sp_summary_of_tile(terrain, key).digest)
        *samples = cached->samples;
    else
        sp_samples_of_tile(terrain, key, samples);
}

// The samples of tiles that have lately been edited, so that their edits need not be replayed.
#pragma once

#include "ground/tiles.h"

typedef struct sp_tile_cache sp_tile_cache;

sp_tile_cache *sp_tile_cache_create(void);
void sp_tile_cache_destroy(sp_tile_cache *cache);

// These two take NULL for no cache. `digest` is that of the square's summary.
void sp_cache_tile(sp_tile_cache *cache, sp_tile_key key, uint64_t digest,
                   const sp_tile_samples *samples);

// Gives the same bits as sp_samples_of_tile.
void sp_read_tile(const sp_tile_cache *cache, const sp_terrain *terrain, sp_tile_key key,
                  sp_tile_samples *samples);

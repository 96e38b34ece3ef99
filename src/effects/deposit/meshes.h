// The meshes of containers' contents and of heaps.
#pragma once

#include "effects/deposit/heaps.h"
#include "effects/deposit/posed_container.h"

typedef struct sp_cached_mesh sp_cached_mesh;

// Keeps each mesh for as long as every frame asks for that mesh. All zeros is an empty cache.
typedef struct sp_mesh_cache {
    struct {
        uint64_t key;
        sp_cached_mesh *value;
    } * by_digest; // an stb_ds map
} sp_mesh_cache;

// One mound's part in one tile.
typedef struct sp_tile_mound {
    double cell;
    double column, row; // of the tile
    const sp_mound *mound;
} sp_tile_mound;

// All zeros is a valid start.
typedef struct sp_deposit_meshes {
    sp_mesh_cache contents, tiles;
    SP_ARRAY(sp_tile_mound) mounds;
    sp_instances instances; // of the heaps' tiles
    uint64_t digest;        // of the mounds and the terrain that the instances show
} sp_deposit_meshes;

void sp_deposit_meshes_release(sp_deposit_meshes *meshes);

// Drops the meshes that have not been asked for since the last sweep.
void sp_mesh_cache_sweep(sp_mesh_cache *cache);

// `share` is the part of the container's capacity that is full. Above 1, earth is drawn heaped.
void sp_draw_contents(sp_mesh_cache *cache, const sp_posed_container *posed, double share,
                      const sp_deposit_material *material, sp_instances *instances);
void sp_draw_heaps(sp_deposit_meshes *meshes, const sp_heaps *heaps, const sp_terrain *terrain,
                   sp_instances *instances);

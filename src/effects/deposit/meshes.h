// The meshes of containers' contents.
#pragma once

#include "effects/deposit/posed_container.h"

typedef struct sp_cached_mesh sp_cached_mesh;

// Keeps each mesh for as long as every frame asks for that mesh. All zeros is an empty cache.
typedef struct sp_mesh_cache {
    struct {
        uint64_t key;
        sp_cached_mesh *value;
    } * by_digest;                     // an stb_ds map
    SP_ARRAY(sp_cached_mesh *) unused; // kept for their memory
} sp_mesh_cache;

void sp_mesh_cache_release(sp_mesh_cache *cache);

// Drops the meshes that have not been asked for since the last sweep.
void sp_mesh_cache_sweep(sp_mesh_cache *cache);

// `share` is the part of the container's capacity that is full. Above 1, earth is drawn heaped.
void sp_draw_contents(sp_mesh_cache *cache, const sp_posed_container *posed, double share,
                      const sp_deposit_material *material, sp_instances *instances);

// A piece of a solid, ready to be drawn and thrown.
#pragma once

#include "effects/demolition/fracture/solid.h"

// Its vertices stay where they were in the whole, so that any grain on it stays too.
typedef struct sp_shard {
    sp_part part;
    sp_vec3 centre;
    sp_vec3 flat; // the normal of the side that it would lie on
    double radius, area, volume;
    sp_vec3 color; // of its largest facet where that is broken, from 0 to 1
} sp_shard;

// The facets take the normals, colours and textures of the triangles that they came from.
sp_shard *sp_shard_create(const sp_solid *solid, const sp_fabric *fabric, uint64_t digest);
void sp_shard_destroy(sp_shard *shard);

// The greatest of (vertex − centre)·direction.
double sp_shard_reach(const sp_shard *shard, sp_vec3 direction);

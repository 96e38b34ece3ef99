// Heaps. Grains poured on one spot come to rest as a cone at their angle of repose, over whatever
// was there, so the surface is the highest of the ground and a set of cones.
#pragma once

#include "effects/deposit/landings.h"
#include "effects/deposit/material.h"
#include "siteplay/deposit.h"

typedef struct sp_quadrature_grid sp_quadrature_grid;

// A mound's cone never changes: a heap grows by a new mound, which buries the last.
typedef struct sp_mound {
    double born, buried;
    sp_cone cone;
    sp_deposit_material material;
    double heaped; // the volume of all mounds up to and including this mound
    sp_id fluid;
} sp_mound;

typedef SP_ARRAY(sp_mound) sp_mounds;

// A mound's entry in the spatial hash.
typedef struct sp_mound_link {
    double x, z, reach;
    uint32_t cell; // the hash of the mound's tier and cell
    uint32_t next; // in the same bucket, or SP_NOT_FOUND
} sp_mound_link;

// Each tier of reaches, a factor of 4 apart, has its own grid of cells.
enum { SP_MOUND_TIERS = 8 };

// A spatial hash of the mounds that are not buried, by the cell that each apex is in.
typedef struct sp_mound_index {
    SP_ARRAY(sp_mound_link) links;  // by mound; the newest mounds may have none yet
    sp_indices buckets;             // the first mound of each; their number is a power of two
    double reaches[SP_MOUND_TIERS]; // the longest in each tier
} sp_mound_index;

// All zeros is a valid start.
typedef struct sp_heaps {
    sp_mounds mounds; // in order of birth
    sp_mound_index index;
    sp_indices near; // `near` and `grid` are scratch space
    sp_quadrature_grid *grid;
} sp_heaps;

void sp_heaps_release(sp_heaps *heaps);

// Adds a mound that holds all that a landing has brought by a time.
void sp_heaps_tip(sp_heaps *heaps, const sp_scene *scene, const sp_landing *landing,
                  const sp_deposit_material *material, double time);

static inline bool sp_is_buried(const sp_mound *mound) {
    return mound->buried < INFINITY;
}

// Undoes all that has been tipped after a time.
void sp_heaps_rewind(sp_heaps *heaps, double time);

static inline double sp_heaped(const sp_heaps *heaps) {
    return heaps->mounds.count > 0 ? sp_last(&heaps->mounds)->heaped : 0;
}

uint64_t sp_hash_cone(uint64_t hash, const sp_cone *cone);

// Makes `to` the mounds of `from` that show at a time.
void sp_heaps_copy_at(sp_heaps *to, const sp_heaps *from, double time);

static inline double sp_cone_distance(const sp_cone *cone, double x, double z) {
    return sp_length_xz((sp_vec3){x - cone->apex[0], 0, z - cone->apex[2]});
}

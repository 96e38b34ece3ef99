// A block of 16³ voxels, and the three steps that take it from particles to a mesh.
#pragma once

#include "base/array.h"
#include "siteplay/model.h"

enum {
    SP_BLOCK_SIDE = 16,
    SP_VOXEL_STEPS = 256, // a place is kept in these parts of a voxel
    SP_WIDEST_NEIGHBOURHOOD = 4,
    SP_WIDEST_GAP = 6,
    SP_APRON = SP_WIDEST_GAP - 1, // how far a fill can stray from the block where it began
    SP_APRON_SIDE = SP_BLOCK_SIDE + 2 * SP_APRON,
    SP_MESH_MARGIN = 4, // how far from its block a mesh looks at voxels
    SP_TINT_SIDE = SP_BLOCK_SIDE / 2,
    SP_AROUND = 27, // a block or a voxel and its neighbours, x fastest
};

// A particle that touches a block. The centre of the block's voxel i is at i·SP_VOXEL_STEPS.
typedef struct sp_footprint {
    int16_t centre[3];
    int16_t radius; // a voxel or more
    uint8_t color[4];
} sp_footprint;

// Each step's result is kept with a digest of what it was made from, which starts as 0.
// Voxels are bits: [z][y] is a row, and x counts from its lowest bit.
typedef struct sp_voxel_block {
    int64_t place[3]; // in blocks
    uint64_t used;    // the last build that needed it
    SP_ARRAY(sp_footprint) footprints;

    uint64_t held_from, held_digest, tint_digest;
    uint32_t held_count;
    uint16_t held[SP_BLOCK_SIDE][SP_BLOCK_SIDE];                // those with a particle in them
    uint8_t tints[SP_TINT_SIDE][SP_TINT_SIDE][SP_TINT_SIDE][4]; // of 2³ voxels; no alpha if empty

    uint64_t full_from, full_digest;
    uint32_t full_count;
    uint32_t full[SP_APRON_SIDE][SP_APRON_SIDE]; // `held`, and all that was filled in from there
    uint32_t reach;                              // a bit for each block around whose mesh sees them

    SP_ARRAY(sp_vertex) vertices; // in voxels
    SP_ARRAY(uint32_t) indices;
    sp_mesh mesh;
    sp_part part;
} sp_voxel_block;

// NULL where there is none that matters.
typedef const sp_voxel_block *sp_blocks_around[SP_AROUND];

// -1, 0 or 1: how one of SP_AROUND lies from the middle one.
static inline int sp_around_offset(int which, int axis) {
    return (axis == 0 ? which : axis == 1 ? which / 3 : which / 9) % 3 - 1;
}

// The voxels that a particle may hold, along one axis, from first to last.
static inline int64_t sp_first_voxel(int64_t centre, int64_t radius) {
    return ((centre - radius) >> 8) + 1;
}

static inline int64_t sp_last_voxel(int64_t centre, int64_t radius) {
    return (centre + radius) >> 8;
}

// Sets `held` and `tints` from the footprints.
void sp_hold_voxels(sp_voxel_block *block);

// The working memory of one thread, for each of the other two steps.
typedef struct sp_filler sp_filler;
typedef struct sp_mesher sp_mesher;

// Free either with free.
sp_filler *sp_filler_create(void);
sp_mesher *sp_mesher_create(void);

// Sets `full` and `reach` from what is held around. The two sizes are in voxels.
void sp_fill_voxels(sp_filler *filler, sp_voxel_block *block, const sp_blocks_around around,
                    int neighbourhood, int gap);

// Sets `vertices` and `indices` from what is full around: a surface, or a sphere for each voxel on
// its border.
void sp_mesh_voxels(sp_mesher *mesher, sp_voxel_block *block, const sp_blocks_around around,
                    bool spheres);

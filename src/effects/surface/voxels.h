// A block of 16³ voxels, and the three steps that take it from particles to a mesh.
#pragma once

#include "base/array.h"
#include "siteplay/model.h"

enum {
    SP_BLOCK_SIDE = 16,
    SP_VOXEL_STEPS = 256, // positions are in these fractions of a voxel
    SP_MAX_NEIGHBOURHOOD = 4,
    SP_MAX_GAP = 6,
    SP_APRON = SP_MAX_GAP - 1, // how far a fill can spread outside its own block
    SP_APRON_SIDE = SP_BLOCK_SIDE + 2 * SP_APRON,
    SP_MESH_MARGIN = 4, // how far outside its block a mesh reads voxels
    SP_COLOR_SIDE = SP_BLOCK_SIDE / 2,
    SP_ADJACENT = 27, // a block or a voxel and its neighbours, x fastest
};

// A particle that touches a block. The centre of the block's voxel i is at i·SP_VOXEL_STEPS.
typedef struct sp_voxel_splat {
    int16_t centre[3];
    int16_t radius; // a voxel or more
    uint8_t color[4];
} sp_voxel_splat;

// Each step's result is cached with a digest of its inputs (the fields `*_from`), which starts as
// 0. Voxels are bits: [z][y] is a row, and x counts from the row's lowest bit.
typedef struct sp_voxel_block {
    int64_t place[3]; // in blocks
    uint64_t used;    // the last build that needed the block
    SP_ARRAY(sp_voxel_splat) splats;
    const struct sp_voxel_block *adjacent[SP_ADJACENT]; // the blocks around that have splats

    uint64_t occupied_from, occupied_digest, color_digest;
    uint32_t occupied_count;
    uint16_t occupied[SP_BLOCK_SIDE][SP_BLOCK_SIDE]; // voxels with a particle in them
    uint8_t colors[SP_COLOR_SIDE][SP_COLOR_SIDE][SP_COLOR_SIDE]
                  [4]; // per cell of 2³ voxels; alpha 0 if empty

    uint64_t filled_from, filled_digest;
    uint32_t filled_count;
    uint32_t filled[SP_APRON_SIDE][SP_APRON_SIDE]; // `occupied`, plus the gaps filled from there
    uint32_t seen_by; // a bit for each adjacent block whose mesh reads `filled`

    SP_ARRAY(sp_vertex) vertices; // in voxels
    SP_ARRAY(uint32_t) indices;
    sp_mesh mesh;
    sp_part part;
} sp_voxel_block;

// An entry is NULL where no block affects the result.
typedef const sp_voxel_block *sp_adjacent_blocks[SP_ADJACENT];

// -1, 0 or 1: the offset of entry `which` of SP_ADJACENT from the middle entry.
static inline int sp_adjacent_offset(int which, int axis) {
    return (axis == 0 ? which : axis == 1 ? which / 3 : which / 9) % 3 - 1;
}

// The first and last voxels that a particle may occupy along one axis.
static inline int64_t sp_first_voxel(int64_t centre, int64_t radius) {
    return ((centre - radius) >> 8) + 1;
}

static inline int64_t sp_last_voxel(int64_t centre, int64_t radius) {
    return (centre + radius) >> 8;
}

// Sets `occupied` and `colors` from the splats.
void sp_voxelize(sp_voxel_block *block);

// One thread's working memory. The fill and mesh steps each allocate their member on first use,
// and the owner frees both with free().
typedef struct sp_voxel_scratch {
    struct sp_filler *filler;
    struct sp_mesher *mesher;
} sp_voxel_scratch;

// Sets `filled` and `seen_by` from the adjacent blocks' `occupied`. The two sizes are in voxels.
void sp_fill_voxels(sp_voxel_scratch *scratch, sp_voxel_block *block,
                    const sp_adjacent_blocks adjacent, int neighbourhood, int gap);

// Sets `vertices` and `indices` from the adjacent blocks' `filled`: a surface, or a sphere for each
// voxel on the border.
void sp_mesh_voxels(sp_voxel_scratch *scratch, sp_voxel_block *block,
                    const sp_adjacent_blocks adjacent, bool spheres);

enum { SP_CUBE_CASES = 256, SP_MAX_CUBE_TRIANGLES = 5 };

// The triangles of marching cubes for one set of inside corners. Corner c is at
// (c & 1, c >> 1 & 1, c >> 2). The edge that runs from corner c along an axis is 3·c + axis.
typedef struct sp_cube_case {
    uint8_t count;                            // of edges: three for each triangle
    uint8_t edges[3 * SP_MAX_CUBE_TRIANGLES]; // anticlockwise seen from outside
} sp_cube_case;

// `inside` has a bit set for each corner that is inside the surface.
sp_cube_case sp_cube_case_of(unsigned inside);

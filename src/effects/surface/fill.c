// The density map, and the fill that it guides (the paper's Algorithm 1).
//
// A filled voxel searches each of six regions, the pyramids about the axes, for the occupied voxel
// of highest density within the gap, and fills the first voxels of the paths there. Each new voxel
// searches in its turn. A search depends on the density alone, so the order does not matter, and
// each block can start from its own voxels independently of other blocks.
#include "effects/surface/voxels.h"

enum {
    SIDE = 3 * SP_BLOCK_SIDE, // the block and its neighbours
    LAYER = SIDE * SIDE,
    REGIONS = 6,
    MAX_TARGETS = 256, // in one region, at the widest gap
};

_Static_assert((SP_APRON - 1) + SP_MAX_GAP + SP_MAX_NEIGHBOURHOOD <= SP_BLOCK_SIDE,
               "a fill sees no further than the next block");

typedef struct fill_target {
    int16_t offset;
    uint8_t square; // of the distance
    uint8_t order;  // falls from MOST_TARGETS - 1, and settles a tie in density
    uint32_t steps; // a bit for each of SP_ADJACENT that starts a path to the target
} fill_target;

typedef struct fill_region {
    fill_target targets[MAX_TARGETS]; // nearest first, then a sentinel that is never the densest
    int count;
    uint32_t steps; // the union of the targets' steps
} fill_region;

typedef struct voxel_bounds {
    int first[3], last[3];
} voxel_bounds;

typedef uint16_t density_row[SIDE];

typedef struct sp_filler {
    int gap; // the gap that `regions` were laid out for
    fill_region regions[REGIONS];
    uint64_t filled[SIDE][SIDE];
    density_row density[SIDE][SIDE], partial[SIDE][SIDE];
    uint8_t work[SP_APRON_SIDE * SP_APRON_SIDE * SP_APRON_SIDE][3];
    int work_count;
} sp_filler;

// A shortest path never steps back, and always steps along the axis with furthest to go.
static uint32_t first_steps(const int to[3], int furthest) {
    uint32_t steps = 0;
    for (int which = 0; which < SP_ADJACENT; which++) {
        bool leads = true;
        for (int axis = 0; axis < 3; axis++) {
            const int step = sp_adjacent_offset(which, axis);
            leads &= step == 0 ? abs(to[axis]) < furthest : step * to[axis] > 0;
        }
        steps |= (uint32_t)leads << which;
    }
    return steps;
}

static void add_target(sp_filler *filler, const int to[3], int square) {
    const int furthest = MAX(MAX(abs(to[0]), abs(to[1])), abs(to[2]));
    for (int axis = 0; axis < 3; axis++)
        if (abs(to[axis]) == furthest) {
            fill_region *pyramid = &filler->regions[2 * axis + (to[axis] > 0)];
            const uint32_t steps = first_steps(to, furthest);
            pyramid->targets[pyramid->count] =
                (fill_target){(int16_t)(to[2] * LAYER + to[1] * SIDE + to[0]), (uint8_t)square,
                              (uint8_t)(MAX_TARGETS - 1 - pyramid->count), steps};
            pyramid->steps |= steps;
            pyramid->targets[++pyramid->count].offset = pyramid->targets[0].offset;
        }
}

static void lay_out_regions(sp_filler *filler, int gap) {
    filler->gap = gap;
    memset(filler->regions, 0, sizeof filler->regions);
    for (int square = 1; square <= gap * gap; square++)
        for (int z = -gap; z <= gap; z++)
            for (int y = -gap; y <= gap; y++)
                for (int x = -gap; x <= gap; x++)
                    if (x * x + y * y + z * z == square)
                        add_target(filler, (const int[]){x, y, z}, square);
}

static voxel_bounds widened(voxel_bounds box, int by) {
    for (int axis = 0; axis < 3; axis++) {
        box.first[axis] -= by;
        box.last[axis] += by;
    }
    return box;
}

static void add_work(sp_filler *filler, int x, int y, int z) {
    uint8_t *at = filler->work[filler->work_count++];
    at[0] = (uint8_t)x;
    at[1] = (uint8_t)y;
    at[2] = (uint8_t)z;
}

static void list_occupied(sp_filler *filler, const sp_voxel_block *block) {
    filler->work_count = 0;
    for (int z = 0; z < SP_BLOCK_SIDE; z++)
        for (int y = 0; y < SP_BLOCK_SIDE; y++)
            for (unsigned bits = block->occupied[z][y]; bits; bits &= bits - 1)
                add_work(filler, SP_BLOCK_SIDE + __builtin_ctz(bits), SP_BLOCK_SIDE + y,
                         SP_BLOCK_SIDE + z);
}

static voxel_bounds bounds_of_work(const sp_filler *filler) {
    voxel_bounds box = {{SIDE, SIDE, SIDE}, {0}};
    for (int i = 0; i < filler->work_count; i++)
        for (int axis = 0; axis < 3; axis++) {
            box.first[axis] = MIN(box.first[axis], filler->work[i][axis]);
            box.last[axis] = MAX(box.last[axis], filler->work[i][axis]);
        }
    return box;
}

static void gather_occupied(sp_filler *filler, const sp_adjacent_blocks adjacent,
                            voxel_bounds box) {
    for (int z = box.first[2]; z <= box.last[2]; z++)
        for (int y = box.first[1]; y <= box.last[1]; y++) {
            const int first = z / SP_BLOCK_SIDE * 9 + y / SP_BLOCK_SIDE * 3;
            filler->filled[z][y] = 0;
            for (int i = 0; i < 3; i++)
                if (adjacent[first + i])
                    filler->filled[z][y] |= (uint64_t)adjacent[first + i]
                                                ->occupied[z % SP_BLOCK_SIDE][y % SP_BLOCK_SIDE]
                                            << i * SP_BLOCK_SIDE;
        }
}

// One axis of the mask, whose weights fall evenly from the middle: radius + 1 − |i|.
static void convolve(uint16_t *restrict out, const uint16_t *restrict in, ptrdiff_t stride,
                     int radius) {
    memset(out, 0, sizeof(density_row));
    for (int i = -radius; i <= radius; i++) {
        const uint16_t weight = (uint16_t)(radius + 1 - abs(i));
        for (int x = 0; x < SIDE; x++)
            out[x] += (uint16_t)(weight * in[i * stride + x]);
    }
}

static void convolve_bits(density_row out, uint64_t bits, int radius) {
    uint16_t spread[SIDE + 2 * SP_MAX_NEIGHBOURHOOD] = {0};
    for (; bits; bits &= bits - 1)
        spread[SP_MAX_NEIGHBOURHOOD + __builtin_ctzll(bits)] = 1;
    convolve(out, spread + SP_MAX_NEIGHBOURHOOD, 1, radius);
}

// Only an occupied voxel can be a target, so the density of other voxels is left at 0.
static void map_density(sp_filler *filler, voxel_bounds box, int radius) {
    const voxel_bounds wide = widened(box, radius);
    const uint64_t seen = ((uint64_t)2 << wide.last[0]) - ((uint64_t)1 << wide.first[0]);
    for (int z = wide.first[2]; z <= wide.last[2]; z++) {
        for (int y = wide.first[1]; y <= wide.last[1]; y++)
            convolve_bits(filler->density[z][y], filler->filled[z][y] & seen, radius);
        for (int y = box.first[1]; y <= box.last[1]; y++)
            convolve(filler->partial[z][y], filler->density[z][y], SIDE, radius);
    }
    for (int z = box.first[2]; z <= box.last[2]; z++)
        for (int y = box.first[1]; y <= box.last[1]; y++) {
            density_row sums;
            memset(filler->density[z][y], 0, sizeof sums);
            if (!(filler->filled[z][y] & seen))
                continue;
            convolve(sums, filler->partial[z][y], LAYER, radius);
            for (uint64_t bits = filler->filled[z][y] & seen; bits; bits &= bits - 1)
                filler->density[z][y][__builtin_ctzll(bits)] = sums[__builtin_ctzll(bits)];
        }
}

static uint32_t empty_around(const sp_filler *filler, const uint8_t at[3]) {
    uint32_t empty = 0;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        empty |=
            (uint32_t)(~filler->filled[at[2] + i / 3 - 1][at[1] + i % 3 - 1] >> (at[0] - 1) & 7)
            << 3 * i;
    return empty;
}

static uint32_t rank_of(const fill_region *pyramid, int i, const uint16_t *density) {
    return (uint32_t)density[pyramid->targets[i].offset] * MAX_TARGETS + pyramid->targets[i].order;
}

// Of equally dense voxels the nearest wins. Voxels that are also equally near all win.
static uint32_t steps_to_densest(const fill_region *pyramid, const uint16_t *density) {
    uint32_t even = 0;
    uint32_t odd = 0;
    for (int i = 0; i < pyramid->count; i += 2) {
        even = MAX(even, rank_of(pyramid, i, density));
        odd = MAX(odd, rank_of(pyramid, i + 1, density));
    }
    const uint32_t highest = MAX(even, odd) / MAX_TARGETS;
    const fill_target *first = &pyramid->targets[MAX_TARGETS - 1 - MAX(even, odd) % MAX_TARGETS];
    uint32_t steps = 0;
    for (const fill_target *each = first; highest > 0 && each->square == first->square; each++)
        steps |= density[each->offset] == highest ? each->steps : 0;
    return steps;
}

static void fill_from(sp_filler *filler, const uint8_t at[3]) {
    const uint32_t empty = empty_around(filler, at);
    uint32_t steps = 0;
    for (const fill_region *pyramid = filler->regions; pyramid < filler->regions + REGIONS;
         pyramid++)
        if (pyramid->steps & empty & ~steps)
            steps |= steps_to_densest(pyramid, &filler->density[at[2]][at[1]][at[0]]);
    for (steps &= empty; steps; steps &= steps - 1) {
        const int which = __builtin_ctz(steps);
        const int x = at[0] + sp_adjacent_offset(which, 0);
        const int y = at[1] + sp_adjacent_offset(which, 1);
        const int z = at[2] + sp_adjacent_offset(which, 2);
        filler->filled[z][y] |= (uint64_t)1 << x;
        add_work(filler, x, y, z);
    }
}

// A mesh spans its block's voxels and the first of the next block's.
static uint32_t blocks_that_see(voxel_bounds box) {
    uint32_t seen_by = 0;
    for (int which = 0; which < SP_ADJACENT; which++) {
        bool sees = true;
        for (int axis = 0; axis < 3; axis++) {
            const int start = (sp_adjacent_offset(which, axis) + 1) * SP_BLOCK_SIDE;
            sees &= box.last[axis] >= start - SP_MESH_MARGIN &&
                    box.first[axis] <= start + SP_BLOCK_SIDE + SP_MESH_MARGIN;
        }
        seen_by |= (uint32_t)sees << which;
    }
    return seen_by;
}

static void keep_work(const sp_filler *filler, sp_voxel_block *block) {
    enum { CORNER = SP_BLOCK_SIDE - SP_APRON };
    memset(block->filled, 0, sizeof block->filled);
    for (int i = 0; i < filler->work_count; i++) {
        const uint8_t *at = filler->work[i];
        block->filled[at[2] - CORNER][at[1] - CORNER] |= 1U << (at[0] - CORNER);
    }
    block->filled_count = (uint32_t)filler->work_count;
    block->seen_by = filler->work_count > 0 ? blocks_that_see(bounds_of_work(filler)) : 0;
}

// A path has gap − 1 voxels, so the fill takes that many rounds.
void sp_fill_voxels(sp_voxel_scratch *scratch, sp_voxel_block *block,
                    const sp_adjacent_blocks adjacent, int neighbourhood, int gap) {
    if (!scratch->filler)
        scratch->filler = sp_new_zeroed(sp_filler, 1);
    sp_filler *filler = scratch->filler;
    const int rounds = gap - 1;
    list_occupied(filler, block);
    if (rounds > 0 && filler->work_count > 0) {
        if (filler->gap != gap)
            lay_out_regions(filler, gap);
        const voxel_bounds seen = widened(bounds_of_work(filler), rounds - 1 + gap);
        gather_occupied(filler, adjacent, widened(seen, neighbourhood));
        map_density(filler, seen, neighbourhood);
    }
    for (int round = 0, next = 0; round < rounds; round++)
        for (const int end = filler->work_count; next < end; next++)
            fill_from(filler, filler->work[next]);
    keep_work(filler, block);
}

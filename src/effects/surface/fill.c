// The density map, and the fill that it guides (the paper's Algorithm 1).
//
// A full voxel looks into each of six regions, the pyramids about the axes, for the held voxel of
// highest density within the gap, and fills in the first voxels of the paths to it. Those look
// around in their turn. Where a voxel leads depends on the density alone, so the order does not
// matter, and each block can work from its own voxels with no word from the others.
#include "effects/surface/voxels.h"

#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 3 * SP_BLOCK_SIDE, // the block and its neighbours
    LAYER = SIDE * SIDE,
    REGIONS = 6,
    MOST_TARGETS = 256, // in one region, at the widest gap
};

_Static_assert((SP_APRON - 1) + SP_WIDEST_GAP + SP_WIDEST_NEIGHBOURHOOD <= SP_BLOCK_SIDE,
               "a fill sees no further than the next block");

typedef struct target {
    int16_t offset;
    uint8_t square; // of its distance
    uint8_t order;  // falls from MOST_TARGETS - 1, and settles a tie in density
    uint32_t steps; // of SP_AROUND: the first voxels of the paths to it
} target;

typedef struct region {
    target targets[MOST_TARGETS]; // nearest first, and then one that is never the densest
    int count;
    uint32_t steps; // all of theirs
} region;

typedef struct bounds {
    int first[3], last[3];
} bounds;

typedef uint16_t row[SIDE];

struct sp_filler {
    int gap; // that of `regions`
    region regions[REGIONS];
    uint64_t full[SIDE][SIDE];
    row density[SIDE][SIDE], partial[SIDE][SIDE];
    uint8_t work[SP_APRON_SIDE * SP_APRON_SIDE * SP_APRON_SIDE][3];
    int work_count;
};

sp_filler *sp_filler_create(void) {
    return sp_new_zeroed(sp_filler, 1);
}

// A shortest path never steps back, and always steps along the axis with furthest to go.
static uint32_t first_steps(const int to[3], int furthest) {
    uint32_t steps = 0;
    for (int which = 0; which < SP_AROUND; which++) {
        bool leads = true;
        for (int axis = 0; axis < 3; axis++) {
            const int step = sp_around_offset(which, axis);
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
            region *pyramid = &filler->regions[2 * axis + (to[axis] > 0)];
            const uint32_t steps = first_steps(to, furthest);
            pyramid->targets[pyramid->count] =
                (target){(int16_t)(to[2] * LAYER + to[1] * SIDE + to[0]), (uint8_t)square,
                         (uint8_t)(MOST_TARGETS - 1 - pyramid->count), steps};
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

static bounds widened(bounds box, int by) {
    for (int axis = 0; axis < 3; axis++) {
        box.first[axis] -= by;
        box.last[axis] += by;
    }
    return box;
}

static void take_in(bounds *box, const uint8_t at[3]) {
    for (int axis = 0; axis < 3; axis++) {
        box->first[axis] = MIN(box->first[axis], at[axis]);
        box->last[axis] = MAX(box->last[axis], at[axis]);
    }
}

static void add_work(sp_filler *filler, int x, int y, int z) {
    uint8_t *at = filler->work[filler->work_count++];
    at[0] = (uint8_t)x;
    at[1] = (uint8_t)y;
    at[2] = (uint8_t)z;
}

static void list_held(sp_filler *filler, const sp_voxel_block *block) {
    filler->work_count = 0;
    for (int z = 0; z < SP_BLOCK_SIDE; z++)
        for (int y = 0; y < SP_BLOCK_SIDE; y++)
            for (unsigned bits = block->held[z][y]; bits; bits &= bits - 1)
                add_work(filler, SP_BLOCK_SIDE + __builtin_ctz(bits), SP_BLOCK_SIDE + y,
                         SP_BLOCK_SIDE + z);
}

static bounds bounds_of_work(const sp_filler *filler) {
    bounds box = {{SIDE, SIDE, SIDE}, {0}};
    for (int i = 0; i < filler->work_count; i++)
        take_in(&box, filler->work[i]);
    return box;
}

static void gather_held(sp_filler *filler, const sp_blocks_around around, bounds box) {
    for (int z = box.first[2]; z <= box.last[2]; z++)
        for (int y = box.first[1]; y <= box.last[1]; y++) {
            const int first = z / SP_BLOCK_SIDE * 9 + y / SP_BLOCK_SIDE * 3;
            filler->full[z][y] = 0;
            for (int i = 0; i < 3; i++)
                if (around[first + i])
                    filler->full[z][y] |=
                        (uint64_t)around[first + i]->held[z % SP_BLOCK_SIDE][y % SP_BLOCK_SIDE]
                        << i * SP_BLOCK_SIDE;
        }
}

// One axis of the mask, whose weights fall evenly from the middle: radius + 1 − |i|.
static void convolve(uint16_t *restrict out, const uint16_t *restrict in, ptrdiff_t stride,
                     int radius) {
    memset(out, 0, sizeof(row));
    for (int i = -radius; i <= radius; i++) {
        const uint16_t weight = (uint16_t)(radius + 1 - abs(i));
        for (int x = 0; x < SIDE; x++)
            out[x] += (uint16_t)(weight * in[i * stride + x]);
    }
}

static void convolve_bits(row out, uint64_t bits, int radius) {
    uint16_t spread[SIDE + 2 * SP_WIDEST_NEIGHBOURHOOD] = {0};
    for (; bits; bits &= bits - 1)
        spread[SP_WIDEST_NEIGHBOURHOOD + __builtin_ctzll(bits)] = 1;
    convolve(out, spread + SP_WIDEST_NEIGHBOURHOOD, 1, radius);
}

// Only a held voxel can be a target, so the density of the others is left at 0.
static void map_density(sp_filler *filler, bounds box, int radius) {
    const bounds wide = widened(box, radius);
    const uint64_t seen = ((uint64_t)2 << wide.last[0]) - ((uint64_t)1 << wide.first[0]);
    for (int z = wide.first[2]; z <= wide.last[2]; z++) {
        for (int y = wide.first[1]; y <= wide.last[1]; y++)
            convolve_bits(filler->density[z][y], filler->full[z][y] & seen, radius);
        for (int y = box.first[1]; y <= box.last[1]; y++)
            convolve(filler->partial[z][y], filler->density[z][y], SIDE, radius);
    }
    for (int z = box.first[2]; z <= box.last[2]; z++)
        for (int y = box.first[1]; y <= box.last[1]; y++) {
            row sums;
            memset(filler->density[z][y], 0, sizeof sums);
            if (!(filler->full[z][y] & seen))
                continue;
            convolve(sums, filler->partial[z][y], LAYER, radius);
            for (uint64_t bits = filler->full[z][y] & seen; bits; bits &= bits - 1)
                filler->density[z][y][__builtin_ctzll(bits)] = sums[__builtin_ctzll(bits)];
        }
}

static uint32_t empty_around(const sp_filler *filler, const uint8_t at[3]) {
    uint32_t empty = 0;
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++)
        empty |= (uint32_t)(~filler->full[at[2] + i / 3 - 1][at[1] + i % 3 - 1] >> (at[0] - 1) & 7)
                 << 3 * i;
    return empty;
}

static uint32_t rank_of(const region *pyramid, int i, const uint16_t *density) {
    return (uint32_t)density[pyramid->targets[i].offset] * MOST_TARGETS + pyramid->targets[i].order;
}

// Of equally dense voxels the nearest wins, and of those every one.
static uint32_t steps_to_densest(const region *pyramid, const uint16_t *density) {
    uint32_t even = 0;
    uint32_t odd = 0;
    for (int i = 0; i < pyramid->count; i += 2) {
        even = MAX(even, rank_of(pyramid, i, density));
        odd = MAX(odd, rank_of(pyramid, i + 1, density));
    }
    const uint32_t highest = MAX(even, odd) / MOST_TARGETS;
    const target *first = &pyramid->targets[MOST_TARGETS - 1 - MAX(even, odd) % MOST_TARGETS];
    uint32_t steps = 0;
    for (const target *each = first; highest > 0 && each->square == first->square; each++)
        steps |= density[each->offset] == highest ? each->steps : 0;
    return steps;
}

static void detect(sp_filler *filler, const uint8_t at[3]) {
    const uint32_t empty = empty_around(filler, at);
    uint32_t steps = 0;
    for (const region *pyramid = filler->regions; pyramid < filler->regions + REGIONS; pyramid++)
        if (pyramid->steps & empty & ~steps)
            steps |= steps_to_densest(pyramid, &filler->density[at[2]][at[1]][at[0]]);
    for (steps &= empty; steps; steps &= steps - 1) {
        const int which = __builtin_ctz(steps);
        const int x = at[0] + sp_around_offset(which, 0);
        const int y = at[1] + sp_around_offset(which, 1);
        const int z = at[2] + sp_around_offset(which, 2);
        filler->full[z][y] |= (uint64_t)1 << x;
        add_work(filler, x, y, z);
    }
}

// A mesh spans its block's voxels and the first of the next block's.
static uint32_t reach_of(bounds box) {
    uint32_t reach = 0;
    for (int which = 0; which < SP_AROUND; which++) {
        bool sees = true;
        for (int axis = 0; axis < 3; axis++) {
            const int start = (sp_around_offset(which, axis) + 1) * SP_BLOCK_SIDE;
            sees &= box.last[axis] >= start - SP_MESH_MARGIN &&
                    box.first[axis] <= start + SP_BLOCK_SIDE + SP_MESH_MARGIN;
        }
        reach |= (uint32_t)sees << which;
    }
    return reach;
}

static void keep_work(const sp_filler *filler, sp_voxel_block *block) {
    enum { CORNER = SP_BLOCK_SIDE - SP_APRON };
    memset(block->full, 0, sizeof block->full);
    for (int i = 0; i < filler->work_count; i++) {
        const uint8_t *at = filler->work[i];
        block->full[at[2] - CORNER][at[1] - CORNER] |= 1U << (at[0] - CORNER);
    }
    block->full_count = (uint32_t)filler->work_count;
    block->reach = filler->work_count > 0 ? reach_of(bounds_of_work(filler)) : 0;
}

// A path has one voxel fewer than the gap, so the work list is gone through that many times.
void sp_fill_voxels(sp_filler *filler, sp_voxel_block *block, const sp_blocks_around around,
                    int neighbourhood, int gap) {
    const int rounds = gap - 1;
    list_held(filler, block);
    if (rounds > 0 && filler->work_count > 0) {
        if (filler->gap != gap)
            lay_out_regions(filler, gap);
        const bounds seen = widened(bounds_of_work(filler), rounds - 1 + gap);
        gather_held(filler, around, widened(seen, neighbourhood));
        map_density(filler, seen, neighbourhood);
    }
    for (int round = 0, next = 0; round < rounds; round++)
        for (const int end = filler->work_count; next < end; next++)
            detect(filler, filler->work[next]);
    keep_work(filler, block);
}

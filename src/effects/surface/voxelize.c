// Turns particles into voxels. A particle occupies the voxels whose centres are inside it, and
// always the eight nearest, which keeps the particle inside the surface.
#include "effects/surface/voxels.h"

enum { COLOR_CELLS = SP_COLOR_SIDE * SP_COLOR_SIDE * SP_COLOR_SIDE };

typedef struct color_sum {
    uint64_t channels[4], count;
} color_sum;

static void occupy(sp_voxel_block *block, color_sum *sums, const int at[3],
                   const uint8_t color[4]) {
    block->occupied_count += !(block->occupied[at[2]][at[1]] >> at[0] & 1);
    block->occupied[at[2]][at[1]] |= (uint16_t)(1U << at[0]);
    color_sum *sum = &sums[(at[2] / 2 * SP_COLOR_SIDE + at[1] / 2) * SP_COLOR_SIDE + at[0] / 2];
    for (int channel = 0; channel < 4; channel++)
        sum->channels[channel] += color[channel];
    sum->count++;
}

static bool covers(const sp_voxel_splat *particle, const int at[3]) {
    int square = 0;
    bool nearest = true;
    for (int axis = 0; axis < 3; axis++) {
        const int apart = at[axis] * SP_VOXEL_STEPS - particle->centre[axis];
        square += apart * apart;
        nearest &= apart > -SP_VOXEL_STEPS && apart <= SP_VOXEL_STEPS;
    }
    return nearest || square < particle->radius * particle->radius;
}

static void rasterize(sp_voxel_block *block, color_sum *sums, const sp_voxel_splat *particle) {
    int first[3];
    int last[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = (int)MAX(sp_first_voxel(particle->centre[axis], particle->radius), 0);
        last[axis] =
            (int)MIN(sp_last_voxel(particle->centre[axis], particle->radius), SP_BLOCK_SIDE - 1);
    }
    int at[3];
    for (at[2] = first[2]; at[2] <= last[2]; at[2]++)
        for (at[1] = first[1]; at[1] <= last[1]; at[1]++)
            for (at[0] = first[0]; at[0] <= last[0]; at[0]++)
                if (covers(particle, at))
                    occupy(block, sums, at, particle->color);
}

void sp_voxelize(sp_voxel_block *block) {
    color_sum sums[COLOR_CELLS] = {0};
    block->occupied_count = 0;
    memset(block->occupied, 0, sizeof block->occupied);
    memset(block->colors, 0, sizeof block->colors);
    sp_each(particle, &block->splats) {
        rasterize(block, sums, particle);
    }
    for (int i = 0; i < COLOR_CELLS; i++) {
        uint8_t *cell = block->colors[i / (SP_COLOR_SIDE * SP_COLOR_SIDE)]
                                     [i / SP_COLOR_SIDE % SP_COLOR_SIDE][i % SP_COLOR_SIDE];
        for (int channel = 0; channel < 4 && sums[i].count > 0; channel++)
            cell[channel] = (uint8_t)(sums[i].channels[channel] / sums[i].count);
    }
}

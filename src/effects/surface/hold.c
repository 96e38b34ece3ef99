// Particles into voxels. One holds the voxels whose centres are inside it, and always the eight
// nearest, which is what keeps it inside the surface.
#include "effects/surface/voxels.h"

#include <string.h>

enum { TINTS = SP_TINT_SIDE * SP_TINT_SIDE * SP_TINT_SIDE };

typedef struct color_sum {
    uint64_t channels[4], count;
} color_sum;

static void hold(sp_voxel_block *block, color_sum *sums, const int at[3], const uint8_t color[4]) {
    block->held_count += !(block->held[at[2]][at[1]] >> at[0] & 1);
    block->held[at[2]][at[1]] |= (uint16_t)(1U << at[0]);
    color_sum *sum = &sums[(at[2] / 2 * SP_TINT_SIDE + at[1] / 2) * SP_TINT_SIDE + at[0] / 2];
    for (int channel = 0; channel < 4; channel++)
        sum->channels[channel] += color[channel];
    sum->count++;
}

static bool covers(const sp_footprint *particle, const int at[3]) {
    int square = 0;
    bool nearest = true;
    for (int axis = 0; axis < 3; axis++) {
        const int apart = at[axis] * SP_VOXEL_STEPS - particle->centre[axis];
        square += apart * apart;
        nearest &= apart > -SP_VOXEL_STEPS && apart <= SP_VOXEL_STEPS;
    }
    return nearest || square < particle->radius * particle->radius;
}

static void stamp(sp_voxel_block *block, color_sum *sums, const sp_footprint *particle) {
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
                    hold(block, sums, at, particle->color);
}

void sp_hold_voxels(sp_voxel_block *block) {
    color_sum sums[TINTS] = {0};
    block->held_count = 0;
    memset(block->held, 0, sizeof block->held);
    memset(block->tints, 0, sizeof block->tints);
    sp_each(particle, &block->footprints) {
        stamp(block, sums, particle);
    }
    for (int i = 0; i < TINTS; i++) {
        uint8_t *tint = block->tints[i / (SP_TINT_SIDE * SP_TINT_SIDE)]
                                    [i / SP_TINT_SIDE % SP_TINT_SIDE][i % SP_TINT_SIDE];
        for (int channel = 0; channel < 4 && sums[i].count > 0; channel++)
            tint[channel] = (uint8_t)(sums[i].channels[channel] / sums[i].count);
    }
}

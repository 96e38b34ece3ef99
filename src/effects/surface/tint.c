#include "effects/surface/tint.h"

enum {
    TINT_STEPS = 2 * SP_VOXEL_STEPS,
    FURTHEST = SP_APRON / 2 + 3, // in tints, from a vertex to the particle that led to it
    WET = 130,
    CLEAR = 30, // roughnesses
};

typedef struct blend {
    uint64_t channels[4], weight;
} blend;

// These count from the corner of the first block around.
static void add_tint(blend *sum, const sp_blocks_around around, unsigned x, unsigned y, unsigned z,
                     uint64_t weight) {
    const sp_voxel_block *block =
        around[z / SP_TINT_SIDE * 9 + y / SP_TINT_SIDE * 3 + x / SP_TINT_SIDE];
    const uint8_t *tint =
        block ? block->tints[z % SP_TINT_SIDE][y % SP_TINT_SIDE][x % SP_TINT_SIDE] : NULL;
    if (!tint || tint[3] == 0)
        return;
    for (int channel = 0; channel < 4; channel++)
        sum->channels[channel] += weight * tint[channel];
    sum->weight += weight;
}

static uint64_t weight_of(unsigned tint, unsigned at, unsigned radius) {
    const unsigned middle = tint * TINT_STEPS;
    return radius * TINT_STEPS - (middle > at ? middle - at : at - middle);
}

static blend blend_within(const sp_blocks_around around, const unsigned at[3], unsigned radius) {
    unsigned first[3];
    for (int axis = 0; axis < 3; axis++)
        first[axis] = at[axis] / TINT_STEPS + 1 - radius;
    blend sum = {0};
    for (unsigned z = first[2]; z < first[2] + 2 * radius; z++)
        for (unsigned y = first[1]; y < first[1] + 2 * radius; y++) {
            const uint64_t weight = weight_of(z, at[2], radius) * weight_of(y, at[1], radius);
            for (unsigned x = first[0]; x < first[0] + 2 * radius; x++)
                add_tint(&sum, around, x, y, z, weight * weight_of(x, at[0], radius));
        }
    return sum;
}

// A tint's middle is half a voxel past the centre of its first voxel.
void sp_tint_vertex(sp_vertex *vertex, const sp_blocks_around around) {
    unsigned at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = (unsigned)((vertex->position[axis] + SP_BLOCK_SIDE - 0.5F) * SP_VOXEL_STEPS);
    blend sum = {0};
    for (unsigned radius = 1; sum.weight == 0 && radius <= FURTHEST; radius++)
        sum = blend_within(around, at, radius);
    const double share = 1 / (double)MAX(sum.weight, 1);
    for (int channel = 0; channel < 4; channel++)
        vertex->color[channel] = (uint8_t)((double)sum.channels[channel] * share + 0.5);
    vertex->roughness = vertex->color[3] < UINT8_MAX ? CLEAR : WET;
}

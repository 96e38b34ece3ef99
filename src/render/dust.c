#include "render/dust.h"

#include <math.h>

// In seconds, for the finest grain and the coarsest.
static const float longest_exposure = 0.25F, shortest_exposure = 0.04F;

sp_particle sp_dust_stone(const sp_particle *grain) {
    sp_particle stone = *grain;
    for (int i = 0; i < 3; i++)
        stone.color[i] *= 0.65F;
    return stone;
}

// From 0 to 1, and the same for a grain all its life.
static float scramble(float variety, int draw) {
    uint32_t bits = ((uint32_t)(variety * 0x1p24F) + (uint32_t)draw * 0x632BE5ABU) * 0x9E3779B1U;
    bits = (bits ^ bits >> 15) * 0x85EBCA77U;
    return (float)(bits >> 8) * 0x1p-24F;
}

sp_particle sp_dust_puff(const sp_particle *grain, int index, int count) {
    const float exposure =
        longest_exposure + (shortest_exposure - longest_exposure) * grain->variety;
    // Together they have up to twice its area, so that they overlap.
    const float area = (2 - 1 / (float)count) / (float)count;
    sp_particle puff = *grain;
    puff.size *= sqrtf(area);
    puff.variety = scramble(grain->variety, 4 * index);
    for (int i = 0; i < 3; i++) {
        const float aside = scramble(grain->variety, 4 * index + 1 + i) - 0.5F;
        puff.position[i] += aside * 1.4F * (grain->size - puff.size);
        puff.velocity[i] *= exposure;
    }
    puff.color[3] /= area * (float)count;
    return puff;
}

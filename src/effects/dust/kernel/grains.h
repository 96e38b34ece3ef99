// A vector of grains, and access to their arrays.
#pragma once

#include "effects/dust/kernel/kernel.h"
#include "fluid/driver.h"
#include "fluid/kernel/sampling.h"

#define STEP ((float)SP_DRIVER_STEP)
#define SMALLEST_STONE 8.0F

// In seconds: a grain's shortest life, unless SETLIFE gives less, and the fade that ends a life.
#define SHORTEST_LIFE 3.1F
#define FADING 1.0F

// More purposes of random numbers. From FOR_STEPS on there is a purpose for each step.
enum { FOR_GRAIN = FOR_SIZE + 1, FOR_GUST, FOR_STEPS };

typedef struct grain_group {
    triple position, velocity;
    floats size, mass, age;
} grain_group;

INLINE floats *grain_array(const sp_dust_block *grains, sp_grain_array array, uint32_t at) {
    return (floats *)(grains->arrays + (size_t)array * grains->width + at);
}

INLINE triple vector_of(const sp_dust_block *grains, sp_grain_array array, uint32_t at) {
    return (triple){*grain_array(grains, array, at), *grain_array(grains, array + 1, at),
                    *grain_array(grains, array + 2, at)};
}

// A block is too short for the processor's own prefetcher.
INLINE void prefetch_arrays(const sp_dust_block *grains, sp_grain_array end, uint32_t at) {
    if (at % SP_WIDEST == 0 && at < grains->upcoming_width)
        for (size_t array = 0; array < end; array++)
            __builtin_prefetch(grains->upcoming + array * grains->upcoming_width + at, 0, 2);
}

// A masked store changes only the lanes of the mask.
INLINE void store_masked(floats *place, mask lanes, floats value) {
    *place = blend(lanes, value, *place);
}

INLINE void store_vector_masked(const sp_dust_block *grains, sp_grain_array array, uint32_t at,
                                mask lanes, triple value) {
    store_masked(grain_array(grains, array, at), lanes, value.x);
    store_masked(grain_array(grains, array + 1, at), lanes, value.y);
    store_masked(grain_array(grains, array + 2, at), lanes, value.z);
}

// A grain counts as born in the step before its first, so the particle kernel takes whole steps.
INLINE floats grain_age(const sp_dust_block *grains, uint32_t at) {
    return to_floats(grains->step - 1 - *(const ints *)(grains->lanes->birth_step + at)) * STEP;
}

INLINE mask is_stone(floats size) {
    return size >= SMALLEST_STONE;
}

INLINE floats between(float low, float high, floats share) {
    return low + (high - low) * share;
}

// Each component is from -1 to 1.
INLINE triple uniform_vector(const lane_random *random, uint32_t at) {
    return (triple){2 * uniform(random, at, 0) - 1, 2 * uniform(random, at, 1) - 1,
                    2 * uniform(random, at, 2) - 1};
}

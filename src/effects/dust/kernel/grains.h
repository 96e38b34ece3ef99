// A group of grains, as the forces and the stages see them.
#pragma once

#include "effects/dust/kernel/kernel.h"
#include "fluid/effect.h"
#include "fluid/kernel/sampling.h"

#define STEP ((float)SP_EFFECT_STEP)
#define SMALLEST_STONE 8.0F

// In seconds. No grain is gone sooner, unless SETLIFE says so, and each fades for its last one.
#define SHORTEST_LIFE 3.1F
#define FADING 1.0F

// More purposes for draws. Those from FOR_STEPS on are one for each step.
enum { FOR_GRAIN = FOR_SIZE + 1, FOR_GUST, FOR_STEPS };

typedef struct grain {
    triple position, velocity;
    floats size, mass, age;
} grain;

INLINE floats *array_of(const sp_grains *grains, sp_grain_array array, uint32_t at) {
    return (floats *)(grains->arrays + (size_t)array * grains->width + at);
}

INLINE triple vector_of(const sp_grains *grains, sp_grain_array array, uint32_t at) {
    return (triple){*array_of(grains, array, at), *array_of(grains, array + 1, at),
                    *array_of(grains, array + 2, at)};
}

// A block is too short for the processor to see what is coming.
INLINE void prefetch_arrays(const sp_grains *grains, sp_grain_array end, uint32_t at) {
    if (at % SP_WIDEST == 0 && at < grains->upcoming_width)
        for (size_t array = 0; array < end; array++)
            __builtin_prefetch(grains->upcoming + array * grains->upcoming_width + at, 0, 2);
}

// These two change only the lanes of the mask.
INLINE void put(floats *place, mask lanes, floats value) {
    *place = pick(lanes, value, *place);
}

INLINE void put_vector(const sp_grains *grains, sp_grain_array array, uint32_t at, mask lanes,
                       triple value) {
    put(array_of(grains, array, at), lanes, value.x);
    put(array_of(grains, array + 1, at), lanes, value.y);
    put(array_of(grains, array + 2, at), lanes, value.z);
}

// A grain counts as born in the step before its first, so the particle kernel takes whole steps.
INLINE floats grain_age(const sp_grains *grains, uint32_t at) {
    return to_floats(grains->step - 1 - *(const ints *)(grains->lanes->birth_step + at)) * STEP;
}

INLINE mask is_stone(floats size) {
    return size >= SMALLEST_STONE;
}

INLINE floats between(float low, float high, floats share) {
    return low + (high - low) * share;
}

// Each part is from -1 to 1.
INLINE triple draw_vector(const dice *die, uint32_t at) {
    return (triple){2 * draw(die, at, 0) - 1, 2 * draw(die, at, 1) - 1, 2 * draw(die, at, 2) - 1};
}

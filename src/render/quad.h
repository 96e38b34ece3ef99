// Four floats at a time, at any address of a float, for the rasterizing that the processor does.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef float sp_quad __attribute__((vector_size(16), aligned(4), may_alias));
typedef int32_t sp_quad_bits __attribute__((vector_size(16), aligned(4), may_alias));

static inline sp_quad sp_quad_of(float value) {
    return (sp_quad){value, value, value, value};
}

static inline sp_quad sp_quad_choose(sp_quad_bits mask, sp_quad if_set, sp_quad if_clear) {
    return (sp_quad)((mask & (sp_quad_bits)if_set) | (~mask & (sp_quad_bits)if_clear));
}

static inline sp_quad sp_quad_min(sp_quad a, sp_quad b) {
    return sp_quad_choose(a < b, a, b);
}

static inline sp_quad sp_quad_max(sp_quad a, sp_quad b) {
    return sp_quad_choose(a > b, a, b);
}

static inline bool sp_quad_any(sp_quad_bits mask) {
    typedef uint64_t halves __attribute__((vector_size(16)));
    const halves both = (halves)mask;
    return (both[0] | both[1]) != 0;
}

// Whether each of some values, times `sign`, is above `limit`. Up to three more are read, and
// ignored.
static inline bool sp_all_above(const float *values, int count, float sign, float limit) {
    sp_quad_bits fails = {0};
    for (int i = 0; i < count; i += 4)
        fails |= (*(const sp_quad *)&values[i] * sign <= limit) &
                 ((sp_quad_bits){0, 1, 2, 3} < count - i);
    return !sp_quad_any(fails);
}

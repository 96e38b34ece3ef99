// A sequence of random numbers that depends only on its key.
#pragma once

#include "base/angles.h"
#include "base/random.h"

typedef struct sp_random_stream {
    uint64_t key;
} sp_random_stream;

static inline sp_random_stream sp_random_for(uint64_t key, uint64_t purpose) {
    return (sp_random_stream){sp_hash_word(key, purpose)};
}

// C leaves the order of arguments and initialisers open, so draw only once in an expression.
static inline double sp_uniform(sp_random_stream *rng, double low, double high) {
    rng->key = sp_hash_word(rng->key, 1);
    return low + (high - low) * ((double)(rng->key >> 11) * 0x1p-53);
}

// Each component is from -1 to 1.
static inline sp_vec3 sp_uniform_vector(sp_random_stream *rng) {
    const double x = sp_uniform(rng, -1, 1);
    const double y = sp_uniform(rng, -1, 1);
    return (sp_vec3){x, y, sp_uniform(rng, -1, 1)};
}

static inline sp_vec3 sp_uniform_heading(sp_random_stream *rng) {
    const sp_sine_cosine angle = sp_sincos(sp_uniform(rng, 0, 360));
    return (sp_vec3){angle.cosine, 0, angle.sine};
}

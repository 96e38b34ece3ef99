// Uniform samples of a domain, from counter-based random numbers.
#pragma once

#include "base/random.h"
#include "fluid/kernel/vectors.h"

// The purposes of random numbers. Each purpose gives a particle up to four numbers.
enum { FOR_POSITION, FOR_VELOCITY, FOR_COLOR, FOR_SIZE };

typedef struct lane_random {
    uint32_t keys[4];
    uint32_t first;
} lane_random;

INLINE lane_random random_for(sp_random_key draws, int purpose) {
    const uint64_t one = sp_hash_word(draws.key, (uint64_t)purpose);
    const uint64_t two = sp_hash_word(one, 0);
    return (lane_random){
        {(uint32_t)one, (uint32_t)(one >> 32), (uint32_t)two, (uint32_t)(two >> 32)}, draws.first};
}

// A random number in [0, 1) for each lane. The mixing is MurmurHash3's finaliser.
INLINE floats uniform(const lane_random *random, uint32_t first, int which) {
    words bits = ((words)lane_numbers(first) + random->first) * 0x9E3779B9U + random->keys[which];
    bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
    bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
    return to_floats((ints)(bits >> 8)) * 0x1p-24F;
}

// A point on the unit circle, in x and y. Taylor's series gives a quarter of an angle in [-π, π),
// and two doublings the whole.
INLINE triple on_circle(floats turn) {
    const floats x = (turn - 0.5F) * 1.57079633F;
    const floats s = x * x;
    floats sine =
        x * (1 + s * (-1.F / 6 + s * (1.F / 120 + s * (-1.F / 5040 + s * (1.F / 362880)))));
    floats cosine = 1 + s * (-0.5F + s * (1.F / 24 + s * (-1.F / 720 + s * (1.F / 40320))));
    for (int i = 0; i < 2; i++) {
        const floats doubled = 2 * sine * cosine;
        cosine = (cosine - sine) * (cosine + sine);
        sine = doubled;
    }
    return (triple){cosine, sine, splat(0)};
}

// Halley's method, from a third of the exponent.
INLINE floats cube_root(floats v) {
    v = maximum(v, splat(1e-20F));
    floats r = (floats)(__builtin_convertvector(to_floats((ints)v) * (1.F / 3), ints) + 0x2A510000);
    for (int i = 0; i < 2; i++) {
        const floats cube = r * r * r;
        r *= (cube + 2 * v) / (2 * cube + v);
    }
    return minimum(r, splat(1));
}

// ln v = e·ln 2 + 2·artanh((m - 1)/(m + 1)), for v = m·2^e with m near 1.
INLINE floats logarithm(floats v) {
    const ints exponent = ((ints)v - 0x3F3504F3) >> 23;
    const floats mantissa = (floats)((ints)v - exponent * (1 << 23));
    const floats t = (mantissa - 1) / (mantissa + 1);
    const floats s = t * t;
    return to_floats(exponent) * 0.69314718F + t * (2 + s * (2.F / 3 + s * (0.4F + s * (2.F / 7))));
}

// Two standard normals, by Box and Muller's transform.
INLINE triple normal_pair(floats radial, floats turn) {
    return scaled(on_circle(turn), square_root(absolute(2 * logarithm(1 - radial))));
}

INLINE triple in_ring(floats radial, floats turn, float inner) {
    return scaled(on_circle(turn), square_root(inner * inner + radial * (1 - inner * inner)));
}

INLINE triple in_shell(triple draws, float inner) {
    const floats height = 2 * draws.z - 1;
    triple direction = scaled(on_circle(draws.y), square_root(1 - height * height));
    direction.z = height;
    const float hollow = inner * inner * inner;
    return scaled(direction, cube_root(hollow + draws.x * (1 - hollow)));
}

INLINE triple in_unit_shape(const sp_shape *shape, const lane_random *random, uint32_t first) {
    const floats zero = splat(0);
    const floats a = uniform(random, first, 0);
    if (shape->kind == SP_LINE)
        return (triple){a, zero, zero};
    const floats b = uniform(random, first, 1);
    switch (shape->kind) {
    case SP_TRIANGLE: return blend3(a + b > 1, (triple){1 - a, 1 - b, zero}, (triple){a, b, zero});
    case SP_RECTANGLE: return (triple){a, b, zero};
    case SP_DISC: return in_ring(a, b, shape->inner);
    default: break;
    }
    const floats c = uniform(random, first, 2);
    const triple axis = {zero, zero, splat(1)};
    switch (shape->kind) {
    case SP_SPHERE: return in_shell((triple){a, b, c}, shape->inner);
    case SP_CYLINDER: return plus(in_ring(a, b, shape->inner), scaled(axis, c));
    case SP_CONE: return scaled(plus(in_ring(a, b, shape->inner), axis), cube_root(c));
    case SP_BLOB:
        return plus(normal_pair(a, b), scaled(axis, normal_pair(c, uniform(random, first, 3)).x));
    default: return (triple){a, b, c};
    }
}

static inline triple sample_shape(const sp_shape *shape, const lane_random *random,
                                  uint32_t first) {
    const triple origin = triple_of(shape->origin);
    if (shape->kind == SP_POINT || shape->kind == SP_PLANE)
        return origin;
    const triple unit = in_unit_shape(shape, random, first);
    return plus(
        plus(origin, scaled(triple_of(shape->axes[0]), unit.x)),
        plus(scaled(triple_of(shape->axes[1]), unit.y), scaled(triple_of(shape->axes[2]), unit.z)));
}

// Vectors of LANES floats. Only operations that IEEE 754 rounds exactly are used, so every width
// and every processor gives the same bits.
#pragma once

#include "fluid/kernel/kernel.h"

#if defined(__SSE2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#endif

#define INLINE static inline __attribute__((always_inline))

typedef float floats __attribute__((vector_size(LANES * 4), may_alias));
typedef int32_t ints __attribute__((vector_size(LANES * 4), may_alias));
typedef uint32_t words __attribute__((vector_size(LANES * 4)));
typedef ints mask; // each lane all ones or all zeros

typedef struct triple {
    floats x, y, z;
} triple;

INLINE floats blend(mask m, floats a, floats b) {
#if LANES == 8
    return _mm256_blendv_ps(b, a, (floats)m);
#else
    return (floats)((m & (ints)a) | (~m & (ints)b));
#endif
}

// The x86 instruction for an operation on this width.
#if LANES == 16
#define X86(operation) _mm512_##operation##_ps
#elif LANES == 8
#define X86(operation) _mm256_##operation##_ps
#elif defined(__SSE2__)
#define X86(operation) _mm_##operation##_ps
#endif

// clang-format off
#if LANES == 16
INLINE bool any(mask m) { return _mm512_movepi32_mask((__m512i)m) != 0; }
#elif defined(X86)
INLINE bool any(mask m) { return X86(movemask)((floats)m) != 0; }
#elif defined(__aarch64__)
INLINE bool any(mask m) { return vminvq_s32(m) < 0; }
#elif defined(__wasm_simd128__)
INLINE bool any(mask m) { return wasm_v128_any_true((v128_t)m); }
#else
INLINE bool any(mask m) { return (m[0] | m[1] | m[2] | m[3]) != 0; }
#endif

#if defined(X86)
INLINE floats square_root(floats v) { return X86(sqrt)(v); }
INLINE floats minimum(floats a, floats b) { return X86(min)(a, b); }
INLINE floats maximum(floats a, floats b) { return X86(max)(a, b); }
#elif defined(__wasm_simd128__)
INLINE floats square_root(floats v) { return (floats)wasm_f32x4_sqrt((v128_t)v); }
INLINE floats minimum(floats a, floats b) { return (floats)wasm_f32x4_pmin((v128_t)b, (v128_t)a); }
INLINE floats maximum(floats a, floats b) { return (floats)wasm_f32x4_pmax((v128_t)b, (v128_t)a); }
#else
INLINE floats square_root(floats v) { return (floats){sqrtf(v[0]), sqrtf(v[1]), sqrtf(v[2]), sqrtf(v[3])}; }
INLINE floats minimum(floats a, floats b) { return blend(a < b, a, b); }
INLINE floats maximum(floats a, floats b) { return blend(a > b, a, b); }
#endif
// clang-format on

INLINE floats splat(float value) {
    return value - (floats){0};
}

INLINE ints lane_numbers(uint32_t first) {
    static const _Alignas(64)
        int32_t numbers[SP_WIDEST] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return *(const ints *)numbers + (int32_t)first;
}

// The lanes of the group at `first_lane` whose numbers are in [first, end).
INLINE mask within(uint32_t first_lane, uint32_t first, uint32_t end) {
    const ints numbers = lane_numbers(first_lane);
    return (numbers >= (int32_t)first) & (numbers < (int32_t)end);
}

INLINE floats to_floats(ints v) {
    return __builtin_convertvector(v, floats);
}

INLINE floats masked(mask m, floats v) {
    return (floats)(m & (ints)v);
}

INLINE floats saturate(floats v) {
    return minimum(maximum(v, splat(0)), splat(1));
}

INLINE floats absolute(floats v) {
    return (floats)((ints)v & INT32_MAX);
}

INLINE floats negate_where(mask m, floats v) {
    return (floats)((ints)v ^ (m & INT32_MIN));
}

INLINE triple triple_of(const float v[3]) {
    return (triple){splat(v[0]), splat(v[1]), splat(v[2])};
}

INLINE triple splat3(float value) {
    return (triple){splat(value), splat(value), splat(value)};
}

INLINE triple minimum3(triple a, triple b) {
    return (triple){minimum(a.x, b.x), minimum(a.y, b.y), minimum(a.z, b.z)};
}

INLINE triple maximum3(triple a, triple b) {
    return (triple){maximum(a.x, b.x), maximum(a.y, b.y), maximum(a.z, b.z)};
}

INLINE triple plus(triple a, triple b) {
    return (triple){a.x + b.x, a.y + b.y, a.z + b.z};
}

INLINE triple minus(triple a, triple b) {
    return (triple){a.x - b.x, a.y - b.y, a.z - b.z};
}

INLINE triple scaled(triple v, floats factor) {
    return (triple){v.x * factor, v.y * factor, v.z * factor};
}

INLINE floats dot(triple a, triple b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

INLINE triple blend3(mask m, triple a, triple b) {
    return (triple){blend(m, a.x, b.x), blend(m, a.y, b.y), blend(m, a.z, b.z)};
}

INLINE triple masked3(mask m, triple v) {
    return (triple){masked(m, v.x), masked(m, v.y), masked(m, v.z)};
}

typedef struct bounding_box {
    triple low, high;
} bounding_box;

#define EMPTY_BOX ((bounding_box){splat3(INFINITY), splat3(-INFINITY)})

// Widens each chosen lane's box. The other lanes become NaN, which as a first operand is ignored.
INLINE void enclose(bounding_box *box, triple v, mask chosen) {
    v = (triple){(floats)((ints)v.x | ~chosen), (floats)((ints)v.y | ~chosen),
                 (floats)((ints)v.z | ~chosen)};
    *box = (bounding_box){minimum3(v, box->low), maximum3(v, box->high)};
}

// The least of the lanes, in every lane.
INLINE floats least_lane(floats v) {
#pragma GCC unroll 4
    for (int apart = LANES / 2; apart > 0; apart /= 2) {
        floats swapped = v;
#pragma GCC unroll 16
        for (int i = 0; i < LANES; i++)
            swapped[i] = v[i ^ apart];
        v = minimum(v, swapped);
    }
    return v;
}

// The box around all lanes' boxes, in every lane.
INLINE bounding_box across_lanes(bounding_box box) {
    return (bounding_box){
        {least_lane(box.low.x), least_lane(box.low.y), least_lane(box.low.z)},
        {-least_lane(-box.high.x), -least_lane(-box.high.y), -least_lane(-box.high.z)}};
}

// Drag and friction shrink a velocity for ever, and a subnormal number costs some processors a
// hundred times more than a normal one. This zeroes each component that is under 2^-60 m/s (about
// 1e-18), a speed whose square is still normal.
INLINE triple flush_tiny(triple v) {
    const float tiny = 0x1p-60F;
    return (triple){masked(~(absolute(v.x) < tiny), v.x), masked(~(absolute(v.y) < tiny), v.y),
                    masked(~(absolute(v.z) < tiny), v.z)};
}

INLINE floats apply_row(const float row[4], triple v) {
    return (v.x * row[0] + v.y * row[1]) + (v.z * row[2] + row[3]);
}

INLINE triple apply(const sp_affine *map, triple v) {
    return (triple){apply_row(map->rows[0], v), apply_row(map->rows[1], v),
                    apply_row(map->rows[2], v)};
}

INLINE triple load3(float *const arrays[3], size_t first_lane) {
    return (triple){*(const floats *)(arrays[0] + first_lane),
                    *(const floats *)(arrays[1] + first_lane),
                    *(const floats *)(arrays[2] + first_lane)};
}

INLINE void store3(float *const arrays[3], size_t first_lane, triple v) {
    *(floats *)(arrays[0] + first_lane) = v.x;
    *(floats *)(arrays[1] + first_lane) = v.y;
    *(floats *)(arrays[2] + first_lane) = v.z;
}

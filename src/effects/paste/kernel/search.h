// Finds the members of a grid that are near a box.
#pragma once

#include "effects/paste/kernel/kernel.h"
#include "fluid/kernel/vectors.h"

// A search widens its range by this factor, so that rounding loses no member.
#define SEARCH_MARGIN 1.001F

typedef struct search_box {
    float low[3], high[3];
} search_box;

INLINE floats lanes_at(const float row[SP_WIDEST], uint32_t first) {
    return *(const floats *)(row + first);
}

INLINE triple triple_at(const float rows[3][SP_WIDEST], uint32_t first) {
    return (triple){lanes_at(rows[0], first), lanes_at(rows[1], first), lanes_at(rows[2], first)};
}

INLINE bool any_below(floats values, float bound) {
#if LANES == 16
    return _mm512_cmp_ps_mask(values, splat(bound), _CMP_LT_OQ) != 0;
#else
    return any(values < bound);
#endif
}

// Writes the chosen lanes one after another, and returns their end. All LANES may be written.
INLINE uint32_t *pack(uint32_t *out, ints values, mask chosen) {
#if LANES == 16
    const __mmask16 bits = _mm512_movepi32_mask((__m512i)chosen);
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(bits, (__m512i)values));
    return out + __builtin_popcount(bits);
#else
#pragma GCC unroll 8
    for (int i = 0; i < LANES; i++) {
        *out = (uint32_t)values[i];
        out -= chosen[i];
    }
    return out;
#endif
}

INLINE floats outside(floats place, float low, float high) {
    return maximum(maximum(low - place, place - high), splat(0));
}

INLINE uint32_t *search_bucket(const sp_hash_grid *grid, uint32_t number, search_box near,
                               float range, uint32_t *out) {
    const sp_bucket *bucket = &grid->buckets[number];
    const uint32_t count = bucket->count;
    for (uint32_t first = 0; first == 0 || (LANES < SP_WIDEST && first < count); first += LANES) {
        const triple place = triple_at(bucket->position, first);
        const triple gap = {outside(place.x, near.low[0], near.high[0]),
                            outside(place.y, near.low[1], near.high[1]),
                            outside(place.z, near.low[2], near.high[2])};
        const ints lanes = lane_numbers(first);
        out = pack(out, lanes + (int32_t)(number * SP_SLOTS_PER_BUCKET),
                   (dot(gap, gap) <= range * range) & (lanes < (int32_t)count));
    }
    return out;
}

// No box is wider than a cell, and no range is as wide, so a search visits at most this many cells.
enum { MOST_CELLS = 4 * 4 * 4 };

// Lists the first bucket of each occupied cell near the box. Empty cells cost no branch.
INLINE uint32_t list_cells(const sp_hash_grid *grid, search_box near, float range,
                           uint32_t *buckets) {
    uint32_t from[3];
    uint32_t to[3];
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        from[axis] = sp_cell_along(grid, near.low[axis] - range);
        to[axis] = sp_cell_along(grid, near.high[axis] + range);
    }
    uint32_t count = 0;
    for (uint32_t x = from[0]; x <= to[0]; x++)
        for (uint32_t y = from[1]; y <= to[1]; y++)
            for (uint32_t z = from[2]; z <= to[2]; z++) {
                buckets[count] = sp_cell_of(grid, sp_cell_key(x, y, z))->bucket;
                count += buckets[count] != SP_NO_BUCKET;
            }
    return count;
}

// Takes a bucket from each cell in turn, until every cell has run out.
static void search(const sp_hash_grid *grid, search_box near, float range, sp_grid_slots *slots) {
    slots->count = 0;
    if (grid->cell_count == 0)
        return;
    range *= SEARCH_MARGIN;
    uint32_t buckets[MOST_CELLS + 1];
    const sp_hash_grid copy = *grid; // a copy, which stores to the slots cannot alias
    for (uint32_t count = list_cells(&copy, near, range + copy.slack * SEARCH_MARGIN, buckets);
         count > 0;) {
        sp_reserve(slots, slots->count + count * SP_WIDEST);
        uint32_t *end = slots->items + slots->count;
        uint32_t left = 0;
        for (uint32_t i = 0; i < count; i++) {
            end = search_bucket(&copy, buckets[i], near, range, end);
            buckets[left] = copy.buckets[buckets[i]].next;
            left += buckets[left] != SP_NO_BUCKET;
        }
        slots->count = (uint32_t)(end - slots->items);
        count = left;
    }
}

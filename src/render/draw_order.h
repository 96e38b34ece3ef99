// Drawing order, by a stable radix sort that allocates nothing once its arrays have grown.
#pragma once

#include "base/array.h"

typedef struct sp_draw_key {
    uint32_t key, index;
} sp_draw_key;

typedef struct sp_draw_order {
    SP_ARRAY(sp_draw_key) entries, scratch;
} sp_draw_order;

// Sorts the entries by rising key.
void sp_order_sort(sp_draw_order *order);
void sp_order_release(sp_draw_order *order);

// A key that puts the farthest first.
static inline uint32_t sp_key_for_depth(float depth) {
    uint32_t bits = 0;
    memcpy(&bits, &depth, sizeof bits);
    return bits >> 31 ? bits : bits ^ 0x7fffffffU;
}

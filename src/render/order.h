// Puts things in drawing order, by a stable radix sort that allocates nothing once it has grown.
#pragma once

#include "base/array.h"

#include <string.h>

typedef struct sp_ranked {
    uint32_t key, index;
} sp_ranked;

typedef struct sp_order {
    SP_ARRAY(sp_ranked) entries, spare;
} sp_order;

// By rising key.
void sp_order_sort(sp_order *order);
void sp_order_release(sp_order *order);

// A key that puts the farthest first.
static inline uint32_t sp_key_for_depth(float depth) {
    uint32_t bits = 0;
    memcpy(&bits, &depth, sizeof bits);
    return bits >> 31 ? bits : bits ^ 0x7fffffffU;
}

// A binary heap of numbers by cost. Equal costs come out in order of number.
#pragma once

#include "base/array.h"

typedef struct sp_costed {
    double cost;
    uint32_t number;
} sp_costed;

typedef SP_ARRAY(sp_costed) sp_min_heap;

static inline bool sp_is_cheaper(sp_costed a, sp_costed b) {
    return a.cost != b.cost ? a.cost < b.cost : a.number < b.number;
}

static inline void sp_min_heap_add(sp_min_heap *heap, sp_costed added) {
    (void)sp_push(heap);
    uint32_t at = heap->count - 1;
    for (; at > 0 && sp_is_cheaper(added, heap->items[(at - 1) / 2]); at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = added;
}

// The heap must not be empty.
static inline sp_costed sp_min_heap_take(sp_min_heap *heap) {
    const sp_costed last = *sp_last(heap);
    const sp_costed cheapest = heap->items[0];
    uint32_t at = 0;
    heap->count--;
    for (uint32_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child +=
            child + 1 < heap->count && sp_is_cheaper(heap->items[child + 1], heap->items[child]);
        if (!sp_is_cheaper(heap->items[child], last))
            break;
        heap->items[at] = heap->items[child];
    }
    heap->items[at] = last;
    return cheapest;
}

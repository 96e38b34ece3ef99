// A typed, growing array. All zeros is an empty array.
#pragma once

#include "base/memory.h"

#include <stdint.h>

// Tells clang's analyzer a fact that it cannot infer, such as that an array with a count has items.
#ifdef __clang_analyzer__
#define sp_assume(condition) ((condition) ? (void)0 : __builtin_unreachable())
#else
#define sp_assume(condition) ((void)0)
#endif

#define SP_ARRAY(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

// Returns `items` moved to room for at least `wanted`, and updates `capacity`.
void *sp_array_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size);

// These macros evaluate `array`, a pointer, more than once.
#define sp_reserve(array, wanted)                                                                  \
    ((size_t)(wanted) > (array)->capacity                                                          \
         ? (void)((array)->items = sp_array_grow((array)->items, &(array)->capacity, (wanted),     \
                                                 sizeof(__typeof__(*(array)->items))))             \
         : (void)0)

// Adds one item, not initialised, and gives its address.
#define sp_push(array)                                                                             \
    (sp_reserve(array, (size_t)(array)->count + 1), sp_assume((array)->items),                     \
     &(array)->items[(array)->count++])

#define sp_last(array) (sp_assume((array)->items), &(array)->items[(array)->count - 1])

#define sp_release(array)                                                                          \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

#define sp_each(item, array)                                                                       \
    for (__typeof__(*(array)->items) *item = (array)->items;                                       \
         (array)->count > 0 && item < (array)->items + (array)->count; item++)

// How many items are at or before `time`. Items are sorted by their first member, a double time.
#define sp_count_until(array, time)                                                                \
    (sp_assume((array)->count == 0 || (array)->items),                                             \
     sp_array_count_until((array)->items, (array)->count, sizeof *(array)->items, (time)))

static inline uint32_t sp_array_count_until(const void *items, uint32_t count, size_t item_size,
                                            double time) {
    const char *bytes = items;
    // While a trace loads, every query is about the newest item.
    if (count == 0 || *(const double *)(bytes + (count - 1) * item_size) <= time)
        return count;
    uint32_t low = 0;
    uint32_t high = count - 1;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (*(const double *)(bytes + middle * item_size) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

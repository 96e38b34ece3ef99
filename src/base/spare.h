// Memory that is kept from one frame to the next, so that a steady frame allocates nothing.
#pragma once

#include "base/arena.h"

#include <stdatomic.h>

// Holds a temporary array's memory between uses. A static one is safe on any thread: whoever finds
// it empty allocates, and whoever finds it full frees.
typedef struct sp_spare {
    _Atomic(size_t *) block; // begins with its size in bytes
} sp_spare;

void *sp_spare_take(sp_spare *spare, size_t item_size, uint32_t *capacity);
void sp_spare_put(sp_spare *spare, void *items, size_t bytes);

// Gives an array that has no memory the spare's, and no items.
#define sp_borrow(array, spare)                                                                    \
    ((array)->count = 0, (array)->items = sp_spare_take(                                           \
                             spare, sizeof(__typeof__(*(array)->items)), &(array)->capacity))

// The same, with `wanted` items of all zeros.
#define sp_borrow_zeroed(array, spare, wanted)                                                     \
    (sp_borrow(array, spare), sp_reserve(array, (size_t)(wanted) + 1),                             \
     (array)->count = (uint32_t)(wanted), sp_assume((array)->items),                               \
     memset((array)->items, 0, (array)->count * sizeof(__typeof__(*(array)->items))))

// In place of sp_release.
#define sp_give_back(array, spare)                                                                 \
    (sp_spare_put(spare, (array)->items, (array)->capacity * sizeof(__typeof__(*(array)->items))), \
     (array)->items = NULL, (array)->count = (array)->capacity = 0)

// Empties an arena, but keeps room for as much again.
void sp_arena_rewind(sp_arena *arena);

// A stable qsort. The C library's may allocate in every call.
void sp_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

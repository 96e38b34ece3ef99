#include "base/array.h"

void *sp_array_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    if (wanted > UINT32_MAX)
        g_error("an array cannot hold %zu items", wanted);
    const size_t grown = MIN((size_t)*capacity * 2, UINT32_MAX);
    *capacity = (uint32_t)MAX(wanted, grown);
    return g_realloc_n(items, *capacity, item_size);
}

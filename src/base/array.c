#include "base/array.h"

void *sp_array_grow(void *items, uint32_t *capacity, size_t wanted, size_t item_size) {
    if (wanted > UINT32_MAX)
        return sp_reallocate(items, SIZE_MAX, item_size); // which is out of memory
    const size_t grown = MIN((size_t)*capacity * 2, UINT32_MAX);
    *capacity = (uint32_t)MAX(wanted, grown);
    return sp_reallocate(items, *capacity, item_size);
}

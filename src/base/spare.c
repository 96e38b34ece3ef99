#include "base/spare.h"

void *sp_spare_take(sp_spare *spare, size_t item_size, uint32_t *capacity) {
    size_t *block = atomic_exchange(&spare->block, NULL);
    *capacity = block ? (uint32_t)(*block / item_size) : 0;
    return block;
}

void sp_spare_put(sp_spare *spare, void *items, size_t bytes) {
    if (bytes == 0)
        return;
    size_t *block = bytes < sizeof bytes ? sp_renew(size_t, items, 1) : items;
    *block = MAX(bytes, sizeof bytes);
    free(atomic_exchange(&spare->block, block));
}

typedef struct sorting {
    size_t size;
    int (*compare)(const void *, const void *);
    char *buffer; // has room for half of the items
} sorting;

static void merge_sort(const sorting *job, char *items, size_t count) {
    const size_t size = job->size;
    if (count < 2)
        return;
    char *right = items + count / 2 * size;
    merge_sort(job, items, count / 2);
    merge_sort(job, right, count - count / 2);
    const char *end = items + count * size;
    const char *left = memcpy(job->buffer, items, count / 2 * size);
    for (char *to = items; to < right; to += size) {
        const bool from_right = right < end && job->compare(right, left) < 0;
        memcpy(to, from_right ? right : left, size);
        right += from_right ? size : 0;
        left += from_right ? 0 : size;
    }
}

void sp_sort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *)) {
    static sp_spare spare;
    SP_ARRAY(char) buffer;
    sp_borrow_zeroed(&buffer, &spare, count / 2 * size);
    merge_sort(&(sorting){size, compare, buffer.items}, items, count);
    sp_give_back(&buffer, &spare);
}

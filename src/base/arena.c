#define _DEFAULT_SOURCE // NOLINT: for madvise
#include "base/arena.h"

#include <string.h>
#include <sys/mman.h>

enum { SMALL_CHUNK = 64 << 10, SMALL_CHUNKS = 32, HUGE_PAGE = 2 << 20 };

// A long trace would otherwise spend a tenth of its loading time on page faults.
static void add_chunk(sp_arena *arena, size_t wanted) {
    const size_t unit = arena->chunks.count < SMALL_CHUNKS ? SMALL_CHUNK : HUGE_PAGE;
    arena->left = (wanted + unit - 1) / unit * unit;
    arena->next = g_aligned_alloc(1, arena->left, unit == HUGE_PAGE ? HUGE_PAGE : sizeof(double));
#ifdef MADV_HUGEPAGE
    if (unit == HUGE_PAGE)
        madvise(arena->next, arena->left, MADV_HUGEPAGE);
#endif
    *sp_push(&arena->chunks) = arena->next;
}

void *sp_arena_copy(sp_arena *arena, const void *bytes, size_t size) {
    const size_t taken = (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (taken > arena->left)
        add_chunk(arena, taken);
    void *copy = memcpy(arena->next, bytes, size);
    arena->next += taken;
    arena->left -= taken;
    return copy;
}

void sp_arena_release(sp_arena *arena) {
    sp_each(chunk, &arena->chunks) {
        g_aligned_free(*chunk);
    }
    sp_release(&arena->chunks);
}

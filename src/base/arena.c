#include "base/arena.h"

#include "base/os/memory.h"

#include <string.h>

enum { SMALL_CHUNK = 64 << 10, SMALL_CHUNKS = 32 };

// A long trace would otherwise spend a tenth of its loading time on page faults.
static void add_chunk(sp_arena *arena, size_t wanted) {
    const size_t unit = arena->chunks.count < SMALL_CHUNKS ? SMALL_CHUNK : SP_HUGE_PAGE;
    arena->left = (wanted + unit - 1) / unit * unit;
    arena->next =
        sp_allocate_aligned(1, arena->left, unit == SP_HUGE_PAGE ? SP_HUGE_PAGE : sizeof(double));
    if (unit == SP_HUGE_PAGE)
        sp_prefer_huge_pages(arena->next, arena->left);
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
        free(*chunk);
    }
    sp_release(&arena->chunks);
}

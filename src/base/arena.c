#include "base/arena.h"

#include "base/os/memory.h"
#include "base/spare.h"

enum { SMALL_CHUNK = 64 << 10, SMALL_CHUNKS = 32, HEADER = sizeof(double) };

// Without huge pages, a long trace would spend a tenth of its loading time on page faults.
static void add_chunk(sp_arena *arena, size_t wanted) {
    const size_t unit = arena->chunks.count < SMALL_CHUNKS ? SMALL_CHUNK : SP_HUGE_PAGE;
    arena->left = (HEADER + wanted + unit - 1) / unit * unit;
    arena->next =
        sp_allocate_aligned(1, arena->left, unit == SP_HUGE_PAGE ? SP_HUGE_PAGE : sizeof(double));
    if (unit == SP_HUGE_PAGE)
        sp_prefer_huge_pages(arena->next, arena->left);
    *sp_push(&arena->chunks) = memcpy(arena->next, &arena->left, sizeof arena->left);
    arena->next += HEADER;
    arena->left -= HEADER;
}

static char *allocate(sp_arena *arena, size_t size) {
    const size_t taken = (size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (taken > arena->left)
        add_chunk(arena, taken);
    arena->next += taken;
    arena->left -= taken;
    return arena->next - taken;
}

void *sp_arena_copy(sp_arena *arena, const void *bytes, size_t size) {
    return memcpy(allocate(arena, size), bytes, size);
}

const char *sp_arena_copy_text(sp_arena *arena, sp_slice text) {
    char *copy = allocate(arena, text.length + 1);
    copy[text.length] = '\0';
    return text.length > 0 ? memcpy(copy, text.text, text.length) : copy;
}

// Each chunk begins with its size. Several chunks give way to one of their total size.
void sp_arena_rewind(sp_arena *arena) {
    size_t total = 0;
    sp_each(chunk, &arena->chunks) {
        size_t size = 0;
        memcpy(&size, *chunk, sizeof size);
        total += size;
    }
    if (arena->chunks.count > 1) {
        sp_arena_release(arena);
        add_chunk(arena, total);
    } else if (arena->chunks.count == 1) {
        arena->next = arena->chunks.items[0] + HEADER;
        arena->left = total - HEADER;
    }
}

void sp_arena_release(sp_arena *arena) {
    sp_each(chunk, &arena->chunks) {
        free(*chunk);
    }
    sp_release(&arena->chunks);
    arena->left = 0;
}

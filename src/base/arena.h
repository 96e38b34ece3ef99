// An arena: many small allocations that are all freed together.
#pragma once

#include "base/array.h"
#include "base/slice.h"

// All zeros is an empty arena.
typedef struct sp_arena {
    SP_ARRAY(char *) chunks;
    char *next;
    size_t left;
} sp_arena;

// A copy, aligned for a double or a pointer.
void *sp_arena_copy(sp_arena *arena, const void *bytes, size_t size);
// A copy that ends in '\0'.
const char *sp_arena_copy_text(sp_arena *arena, sp_slice text);
// Leaves the arena empty.
void sp_arena_release(sp_arena *arena);

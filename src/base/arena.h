// Memory for what lasts as long as a recording. It is never freed piece by piece.
#pragma once

#include "base/array.h"

// All zeros is an empty one.
typedef struct sp_arena {
    SP_ARRAY(char *) chunks;
    char *next;
    size_t left;
} sp_arena;

// A copy, aligned for a double or a pointer.
void *sp_arena_copy(sp_arena *arena, const void *bytes, size_t size);
void sp_arena_release(sp_arena *arena);

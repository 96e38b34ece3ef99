// A symbol table from names to numbers, and "did you mean" suggestions for misspelt names.
#pragma once

#include "base/arena.h"
#include "base/string.h"

#define SP_NOT_FOUND UINT32_MAX

typedef struct sp_names sp_names;

sp_names *sp_names_create(bool ignore_case);
void sp_names_destroy(sp_names *names);

// The name must be new, and its text must outlive its entry.
void sp_names_add(sp_names *names, const char *name, uint32_t number);
void sp_names_remove(sp_names *names, const char *name);
uint32_t sp_names_find(const sp_names *names, sp_slice name);

// The table's copy of `text`, made in `arena` on first use, so equal texts give equal pointers.
const char *sp_names_intern(sp_names *names, sp_arena *arena, sp_slice text);

// The candidate nearest to a misspelt word. Start with only `word` set.
typedef struct sp_suggestion {
    sp_slice word;
    sp_slice best; // `best.text` is NULL while no candidate is near enough
    size_t distance;
} sp_suggestion;

void sp_suggestion_consider(sp_suggestion *suggestion, sp_slice candidate);
void sp_suggestion_search(sp_suggestion *suggestion, const sp_names *names);

// Appends "; did you mean 'x'?" if a candidate was near enough.
void sp_suggestion_append(const sp_suggestion *suggestion, sp_string *message);

// A name space: numbers by name, and the name that a misspelt one probably meant.
#pragma once

#include "base/arena.h"
#include "base/string.h"

#include <glib.h>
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

// Finds the nearest of the candidates shown to it. Start with only `word` set.
typedef struct sp_guess {
    sp_slice word;
    sp_slice best; // its text is NULL while none is a near miss
    size_t distance;
} sp_guess;

void sp_guess_consider(sp_guess *guess, sp_slice candidate);
void sp_guess_among(sp_guess *guess, const sp_names *names);

// Appends "; did you mean 'x'?" if there was a near miss.
void sp_guess_append(const sp_guess *guess, sp_string *message);

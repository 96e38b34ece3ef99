// The parameters of a definition: $name, and the arithmetic of ${…}, which is + - * / and
// parentheses on numbers, durations and parameters.
#pragma once

#include "base/string.h"

typedef struct sp_binding {
    sp_slice name;
    sp_slice text;         // empty unless the argument is a single token
    uint32_t first, count; // the argument's tokens
} sp_binding;

typedef SP_ARRAY(sp_binding) sp_bindings;

// Moves past the letters, digits and underscores that can make a parameter's name.
const char *sp_skip_identifier(const char *at, const char *end);

// Moves `*at` past a name, and returns the binding of that name, or NULL.
const sp_binding *sp_take_binding(const sp_bindings *bindings, const char **at, const char *end);

// Returns NULL, or what is wrong with the expression. Durations are converted to `time_unit`.
const char *sp_evaluate(sp_slice expression, const sp_bindings *bindings, double time_unit,
                        double *result);

// The arithmetic of ${…}: + - * / and parentheses, on numbers, durations and parameters.
#pragma once

#include "base/slice.h"

typedef struct sp_binding {
    sp_slice name;
    sp_slice text; // empty unless the argument is a single token
} sp_binding;

typedef struct sp_terms {
    const sp_binding *bindings;
    size_t count;
    double time_unit; // a duration with a suffix is counted in these
} sp_terms;

// Returns NULL, or what is wrong with the expression.
const char *sp_evaluate(sp_slice expression, const sp_terms *terms, double *result);

#include "trace/decimal.h"

#include <fast_float/fast_float.h>

const char *sp_decimal(const char *from, const char *to, double *number) {
    return fast_float::from_chars(from, to, *number).ptr;
}

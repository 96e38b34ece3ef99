// fast_float, for C. Unlike strtod, fast_float ignores the locale.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Returns where the number ends, or `from` if there is no number.
const char *sp_decimal(const char *from, const char *to, double *number);

#ifdef __cplusplus
}
#endif

// fast_float, for C.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

// Returns where the number ends, which is `from` if there is none.
const char *sp_decimal(const char *from, const char *to, double *number);

#ifdef __cplusplus
}
#endif

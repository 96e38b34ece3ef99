// The fewest digits that read back as the same number, which C's printf cannot give.
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Each function takes a finite number other than 0, and returns the end of its text. `plain` is for
// no exponent, however many zeros that takes. A float is plain unless that is longer.
char *sp_shortest_double(char *out, double value, bool plain);
char *sp_shortest_float(char *out, float value);

#ifdef __cplusplus
}
#endif

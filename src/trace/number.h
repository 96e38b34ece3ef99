// Numbers, times and vectors as a trace writes them, in any locale.
#pragma once

#include "base/slice.h"
#include "base/vector.h"

// Reads a decimal, NaN or infinity from the front of the text. Returns the number's end, or NULL.
// U+2212 counts as a minus.
const char *sp_scan_number(sp_slice text, double *number);

// The seconds in "s", "min", "h" or "d"; 0 for any other word.
double sp_time_unit(sp_slice word);

// The whole text as a time. A bare number counts `unit` seconds. The result can be infinite or NaN.
bool sp_scan_time(sp_slice text, double unit, double *seconds);

// Reads "(a,b,…)" or "[a,b,…]", keeping the first three numbers. Returns their full count, or 0.
int sp_scan_vector(sp_slice text, sp_vec3 *vector);

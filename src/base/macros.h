// Small macros that every folder uses.
#pragma once

// MIN, MAX and CLAMP evaluate arguments more than once. GLib and <sys/param.h> define the same.
#ifndef MIN
#define MIN(a, b) (((a) < (b)) ? (a) : (b))
#define MAX(a, b) (((a) > (b)) ? (a) : (b))
#endif
#ifndef CLAMP
#define CLAMP(x, low, high) (((x) > (high)) ? (high) : (((x) < (low)) ? (low) : (x)))
#endif

#define SP_PI 3.14159265358979323846
#define SP_SQRT2 1.41421356237309504880
#define SP_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define SP_UNUSED __attribute__((unused))
#define SP_PRINTF(format_at, first_at) __attribute__((format(printf, format_at, first_at)))

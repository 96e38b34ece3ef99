// The characters beyond ASCII that have a meaning in a trace, as UTF-8.
#pragma once

#include "base/slice.h"

#include <stdint.h>

#define SP_MINUS_SIGN "\xE2\x88\x92"

// How many bytes the space beyond ASCII at `at` has, or 0. Spaces of no width count.
size_t sp_wide_space(const char *at, const char *end);

// The next place that is not white space.
const char *sp_skip_spaces(const char *at, const char *end);

// Whether the text from `at` starts with `prefix`.
static inline bool sp_starts_with(const char *at, const char *end, const char *prefix) {
    return (size_t)(end - at) >= strlen(prefix) && memcmp(at, prefix, strlen(prefix)) == 0;
}

// The last byte of a character from U+2000 to U+203F, or 0.
static inline uint8_t sp_punctuation(const char *at, const char *end) {
    return end - at >= 3 && at[0] == '\xE2' && at[1] == '\x80' ? (uint8_t)at[2] : 0;
}

// U+2010 to U+2015: hyphens, and figure, en and em dashes.
static inline bool sp_is_dash(const char *at, const char *end) {
    return sp_punctuation(at, end) >= 0x90 && sp_punctuation(at, end) <= 0x95;
}

// ‘ ’ ‚ ‛
static inline bool sp_is_curly_single(const char *at, const char *end) {
    return (sp_punctuation(at, end) & ~3) == 0x98;
}

// “ ” „ ‟
static inline bool sp_is_curly_double(const char *at, const char *end) {
    return (sp_punctuation(at, end) & ~3) == 0x9C;
}

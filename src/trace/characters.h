// Character classes and UTF-8. Nothing here depends on the program's locale.
#pragma once

#include "base/string.h"
#include "base/utf8.h"

#define SP_MINUS_SIGN "\xE2\x88\x92"

// The length in bytes of the non-ASCII space at `at`, or 0. Zero-width spaces count.
size_t sp_unicode_space(const char *at, const char *end);

const char *sp_skip_spaces(const char *at, const char *end);

// Whether the text is valid UTF-8 with no '\0'.
bool sp_is_utf8(sp_slice text);

// Appends the text in a form that is safe on a terminal, and returns its width in cells.
int sp_append_printable(sp_string *out, sp_slice text);

static inline bool sp_is_digit(char c) {
    return c >= '0' && c <= '9';
}

static inline bool sp_is_letter(char c) {
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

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

// A view of text that is owned elsewhere, with no terminator.
#pragma once

#include "base/memory.h"

typedef struct sp_slice {
    const char *text;
    size_t length;
} sp_slice;

// The two arguments that "%.*s" takes. A message quotes only the start of a very long word.
#define SP_QUOTE(slice) (int)MIN((slice).length, 80), (slice).text

static inline sp_slice sp_slice_of(const char *text) {
    return (sp_slice){text, strlen(text)};
}

static inline sp_slice sp_slice_between(const char *from, const char *to) {
    return (sp_slice){from, (size_t)(to - from)};
}

static inline const char *sp_slice_end(sp_slice slice) {
    return slice.text + slice.length;
}

static inline bool sp_slice_equal(sp_slice a, sp_slice b) {
    return a.length == b.length && (a.length == 0 || memcmp(a.text, b.text, a.length) == 0);
}

static inline char sp_upper(char c) {
    return (char)(c >= 'a' && c <= 'z' ? c - ('a' - 'A') : c);
}

static inline bool sp_slice_equal_folded(sp_slice a, sp_slice b) {
    if (a.length != b.length)
        return false;
    for (size_t i = 0; i < a.length; i++)
        if (sp_upper(a.text[i]) != sp_upper(b.text[i]))
            return false;
    return true;
}

// Whether the slice is this keyword, in any case.
static inline bool sp_slice_is(sp_slice slice, const char *keyword) {
    return sp_slice_equal_folded(slice, sp_slice_of(keyword));
}

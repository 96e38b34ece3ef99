// Texts that end in '\0', as the interface shows and compares them. The caller frees each `char *`.
#pragma once

#include "base/slice.h"

// Either text may be NULL, which equals only NULL.
static inline bool sp_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

// A copy that lasts as long as the process, and is one pointer for equal texts. NULL for NULL.
const char *sp_lasting_text(const char *text);

// A copy with U+FFFD in place of each byte that is not UTF-8.
char *sp_valid_text(const char *text);

// A copy with no ASCII white space at either end.
char *sp_trimmed_text(const char *text);

// A copy with its ASCII letters in lower case.
char *sp_lower_case_text(const char *text);

// The last part of a path, as valid UTF-8.
char *sp_base_name(const char *path);

// Whether `part` occurs in `text`, in either case of any script.
bool sp_text_contains_folded(const char *text, const char *part);

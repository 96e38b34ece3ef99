// A growing string. All zeros is an empty string, and sp_release frees a string. `items` is NULL
// until the first append, and afterwards always ends in a '\0' that `count` leaves out.
#pragma once

#include "base/array.h"
#include "base/slice.h"

typedef SP_ARRAY(char) sp_string;

void sp_string_append_slice(sp_string *string, sp_slice more);
void sp_string_append(sp_string *string, const char *more);
// Puts U+FFFD in place of each byte that is not UTF-8.
void sp_string_append_valid(sp_string *string, const char *more);
SP_PRINTF(2, 3) void sp_string_append_format(sp_string *string, const char *format, ...);

// Returns `string`, for a call that appends.
sp_string *sp_string_clear(sp_string *string);

static inline const char *sp_string_text(const sp_string *string) {
    return string->items ? string->items : "";
}

static inline sp_slice sp_string_slice(const sp_string *string) {
    return (sp_slice){sp_string_text(string), string->count};
}

#include "base/string.h"

#include "base/format.h"
#include "base/utf8.h"

void sp_string_append_slice(sp_string *string, sp_slice more) {
    sp_reserve(string, string->count + more.length + 1);
    sp_assume(string->items);
    if (more.length > 0)
        memcpy(string->items + string->count, more.text, more.length);
    string->count += (uint32_t)more.length;
    string->items[string->count] = '\0';
}

void sp_string_append(sp_string *string, const char *more) {
    sp_string_append_slice(string, sp_slice_of(more));
}

void sp_string_append_valid(sp_string *string, const char *more) {
    for (const char *at = more, *end = more + strlen(more); at < end;) {
        const char *from = at;
        const bool is_valid = sp_utf8_next(&at, end);
        sp_string_append_slice(string,
                               is_valid ? sp_slice_between(from, at) : sp_slice_of("\uFFFD"));
    }
}

void sp_string_append_format(sp_string *string, const char *format, ...) {
    va_list arguments;
    va_list again;
    va_start(arguments, format);
    va_copy(again, arguments);
    char start[256];
    const bool fits = sp_format_into(start, sizeof start, format, arguments) < sizeof start;
    SP_AUTOFREE char *whole = fits ? NULL : sp_format_list(format, again);
    va_end(again);
    va_end(arguments);
    sp_string_append(string, fits ? start : whole);
}

sp_string *sp_string_clear(sp_string *string) {
    string->count = 0;
    sp_string_append(string, "");
    return string;
}

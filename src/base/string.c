#include "base/string.h"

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

void sp_string_append_format(sp_string *string, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    SP_AUTOFREE char *more = sp_format_list(format, arguments);
    va_end(arguments);
    sp_string_append(string, more);
}

sp_string *sp_string_clear(sp_string *string) {
    string->count = 0;
    sp_string_append(string, "");
    return string;
}

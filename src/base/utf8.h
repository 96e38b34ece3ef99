// Reading UTF-8, whatever the program's locale.
#pragma once

#include <stdbool.h>
#include <stdint.h>

static inline bool sp_is_continuation_byte(char c) {
    return ((uint8_t)c & 0xC0) == 0x80;
}

// Returns the code point at `*at` and moves past it. An invalid byte gives 0.
static inline uint32_t sp_utf8_next(const char **at, const char *end) {
    static const uint32_t lowest[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t) * (*at)++;
    const int more = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0);
    if (more == 0 || lead >= 0xF8 || end - *at < more)
        return lead < 0x80 ? lead : 0;
    uint32_t code = lead & 0x3FU >> more;
    for (int i = 0; i < more; i++) {
        if (!sp_is_continuation_byte((*at)[i]))
            return 0;
        code = code << 6 | ((*at)[i] & 0x3F);
    }
    if (code < lowest[more] || code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF))
        return 0;
    *at += more;
    return code;
}

#include "trace/characters.h"

size_t sp_wide_space(const char *at, const char *end) {
    if (at == end || (uint8_t)*at < 0xC2)
        return 0;
    if (sp_starts_with(at, end, "\xC2\x85") || sp_starts_with(at, end, "\xC2\xA0"))
        return 2;
    const uint8_t last = sp_punctuation(at, end);
    if ((last >= 0x80 && last <= 0x8B) || last == 0xA8 || last == 0xA9 || last == 0xAF)
        return 3;
    static const char others[][4] = {"\u1680", "\u205F", "\u2060", "\u3000", "\uFEFF"};
    for (size_t i = 0; end - at >= 3 && i < sizeof others / sizeof *others; i++)
        if (memcmp(at, others[i], 3) == 0)
            return 3;
    return 0;
}

const char *sp_skip_spaces(const char *at, const char *end) {
    while (at < end) {
        const size_t width =
            *at == ' ' || (*at >= '\t' && *at <= '\r') ? 1 : sp_wide_space(at, end);
        if (width == 0)
            break;
        at += width;
    }
    return at;
}

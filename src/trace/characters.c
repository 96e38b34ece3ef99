#define _XOPEN_SOURCE 700 // NOLINT: for wcwidth

#include "trace/characters.h"

#include <locale.h>
#include <pthread.h>
#include <wchar.h>

size_t sp_unicode_space(const char *at, const char *end) {
    if (at == end || (uint8_t)*at < 0xC2)
        return 0;
    if (sp_starts_with(at, end, "\xC2\x85") || sp_starts_with(at, end, "\xC2\xA0"))
        return 2;
    const uint8_t last = sp_punctuation(at, end);
    if ((last >= 0x80 && last <= 0x8B) || last == 0xA8 || last == 0xA9 || last == 0xAF)
        return 3;
    static const char others[][4] = {"\u1680", "\u205F", "\u2060", "\u3000", "\uFEFF"};
    for (size_t i = 0; end - at >= 3 && i < SP_COUNT_OF(others); i++)
        if (memcmp(at, others[i], 3) == 0)
            return 3;
    return 0;
}

const char *sp_skip_spaces(const char *at, const char *end) {
    while (at < end) {
        const size_t width =
            *at == ' ' || (*at >= '\t' && *at <= '\r') ? 1 : sp_unicode_space(at, end);
        if (width == 0)
            break;
        at += width;
    }
    return at;
}

bool sp_is_utf8(sp_slice text) {
    for (const char *at = text.text; at < sp_slice_end(text);)
        if (!sp_utf8_next(&at, sp_slice_end(text)))
            return false;
    return true;
}

static locale_t utf8_locale;

static void load_utf8_locale(void) {
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

// A character that the C library does not know counts as one cell.
static int cell_width(uint32_t code) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load_utf8_locale);
    const locale_t previous = uselocale(utf8_locale);
    const int cells = wcwidth((wchar_t)code);
    uselocale(previous);
    return cells < 0 ? 1 : cells;
}

int sp_append_printable(sp_string *out, sp_slice text) {
    const char *end = sp_slice_end(text);
    int cells = 0;
    for (const char *at = text.text; at < end;) {
        const char *from = at;
        const uint32_t code = sp_utf8_next(&at, end);
        if (code == 0xFEFF)
            continue;
        const bool is_control = code < ' ' || (code >= 0x7F && code <= 0x9F);
        const bool is_space = sp_skip_spaces(from, at) == at && code != '\v' && code != 0x85 &&
                              code != 0x200B && code != 0x2060;
        if (is_space || is_control)
            sp_string_append(out, is_space ? " " : "\uFFFD");
        else
            sp_string_append_slice(out, sp_slice_between(from, at));
        cells += is_space || is_control || code < 0x80 ? 1 : cell_width(code);
    }
    return cells;
}

#include "ui/names.h"

#include "base/string.h"
#include "base/text.h"
#include "base/utf8.h"

enum { MOST_KEPT = 256 }; // characters; more than any place for a name has room for

static long count_characters(const char *text) {
    long count = 0;
    for (; *text; text++)
        count += !sp_is_continuation_byte(*text);
    return count;
}

static const char *skip_characters(const char *text, long count) {
    for (const char *end = text + strlen(text); count > 0; count--)
        sp_utf8_next(&text, end);
    return text;
}

// The first and last characters of valid UTF-8, `kept` in all, around an ellipsis.
static char *ends_of(const char *name, long length, long kept) {
    const char *head_end = skip_characters(name, kept / 2);
    const char *tail = skip_characters(name, length - (kept - kept / 2));
    return sp_format("%.*s…%s", (int)(head_end - name), name, tail);
}

static bool fits(sp_canvas *canvas, sp_face face, float width, const char *text) {
    return sp_text_width(canvas, face, text) <= width + 1 / canvas->scale;
}

char *sp_shortened_name(sp_canvas *canvas, sp_face face, float width, const char *name) {
    if (fits(canvas, face, width, name))
        return sp_copy_text(name);
    SP_AUTOFREE char *valid = sp_valid_text(name);
    for (char *at = valid; (at = strchr(at, '\n'));)
        *at = ' ';
    const long length = count_characters(valid);
    long fitting = 0;
    long too_many = MIN(length, MOST_KEPT);
    while (too_many - fitting > 1) {
        const long kept = (fitting + too_many) / 2;
        SP_AUTOFREE char *text = ends_of(valid, length, kept);
        *(fits(canvas, face, width, text) ? &fitting : &too_many) = kept;
    }
    return ends_of(valid, length, fitting);
}

void sp_draw_name(sp_canvas *canvas, sp_rect rect, sp_pen pen, const char *name) {
    SP_AUTOFREE char *text = sp_shortened_name(canvas, pen.face, rect.width, name);
    sp_draw_text(canvas, rect, pen, text);
}

char *sp_written_name(const char *name) {
    static const char word[] = ".-$_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    if (*name && strchr(word + 2, *name) && !name[strspn(name, word)])
        return sp_copy_text(name);
    sp_string quoted = {0};
    sp_string_append(&quoted, "\"");
    for (; *name; name++)
        sp_string_append_format(&quoted, "%s%c", *name == '"' || *name == '\\' ? "\\" : "", *name);
    sp_string_append(&quoted, "\"");
    return quoted.items;
}

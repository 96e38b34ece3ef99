#include "ui/names.h"

#include "base/spare.h"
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
static const char *ends_of(const char *name, long length, long kept, sp_string *text) {
    sp_string_append_slice(sp_string_clear(text),
                           sp_slice_between(name, skip_characters(name, kept / 2)));
    sp_string_append(text, "…");
    sp_string_append(text, skip_characters(name, length - (kept - kept / 2)));
    return text->items;
}

static bool fits(sp_canvas *canvas, sp_face face, float width, const char *text) {
    return sp_text_width(canvas, face, text) <= width + 1 / canvas->scale;
}

// Gives `name` if it fits, and otherwise a shorter form that is put in `text`.
static const char *shortened(sp_canvas *canvas, sp_face face, float width, const char *name,
                             sp_string *text) {
    if (fits(canvas, face, width, name))
        return name;
    static sp_spare spare;
    sp_string valid;
    sp_borrow(&valid, &spare);
    sp_string_append_valid(sp_string_clear(&valid), name);
    for (char *at = valid.items; (at = strchr(at, '\n'));)
        *at = ' ';
    const long length = count_characters(valid.items);
    long fitting = 0;
    long too_many = MIN(length, MOST_KEPT);
    while (too_many - fitting > 1) {
        const long kept = (fitting + too_many) / 2;
        *(fits(canvas, face, width, ends_of(valid.items, length, kept, text)) ? &fitting
                                                                              : &too_many) = kept;
    }
    ends_of(valid.items, length, fitting, text);
    sp_give_back(&valid, &spare);
    return text->items;
}

char *sp_shortened_name(sp_canvas *canvas, sp_face face, float width, const char *name) {
    sp_string text = {0};
    return shortened(canvas, face, width, name, &text) == name ? sp_copy_text(name) : text.items;
}

void sp_draw_name(sp_canvas *canvas, sp_rect rect, sp_pen pen, const char *name) {
    static sp_spare spare;
    sp_string text;
    sp_borrow(&text, &spare);
    sp_draw_text(canvas, rect, pen, shortened(canvas, pen.face, rect.width, name, &text));
    sp_give_back(&text, &spare);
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

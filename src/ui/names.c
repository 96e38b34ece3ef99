#include "ui/names.h"

#include "base/memory.h"

#include <glib.h>

enum { MOST_KEPT = 256 }; // characters; more than any place for a name has room for

// The first and last characters of valid UTF-8, `kept` in all, around an ellipsis.
static char *ends_of(const char *name, long length, long kept) {
    const char *head_end = g_utf8_offset_to_pointer(name, kept / 2);
    const char *tail = g_utf8_offset_to_pointer(name, length - (kept - kept / 2));
    return sp_format("%.*s…%s", (int)(head_end - name), name, tail);
}

static bool fits(sp_canvas *canvas, sp_face face, float width, const char *text) {
    return sp_text_width(canvas, face, text) <= width + 1 / canvas->scale;
}

char *sp_shortened_name(sp_canvas *canvas, sp_face face, float width, const char *name) {
    if (fits(canvas, face, width, name))
        return sp_copy_text(name);
    SP_AUTOFREE char *valid = g_strdelimit(g_utf8_make_valid(name, -1), "\n", ' ');
    const long length = g_utf8_strlen(valid, -1);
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

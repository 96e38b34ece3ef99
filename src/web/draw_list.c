// The drawing half of ui/toolkit.h, and ui/fonts.h, in a browser. The fonts are the browser's.
#include "web/draw_list.h"

#include "base/string.h"
#include "base/utf8.h"
#include "ui/fonts.h"

#include <emscripten.h>
#include <math.h>

// paint.js has the same list. A command is its kind, the count of its numbers, and the numbers.
enum { FILL, OUTLINE, DISC, RING, LINE, POLYGON, TEXT, CLIP, UNCLIP, CONTROL };

struct sp_font {
    float height; // from the highest ascender to the lowest descender
    bool strong;
};

struct sp_fonts {
    sp_font faces[SP_FACE_COUNT];
};

static SP_ARRAY(double) commands;
static sp_string texts; // each ends in '\0'

// clang-format off
EM_JS(void, paint, (const double *numbers, uint32_t count, const char *all_texts),
      { Module.host.paint(numbers, count, all_texts); })
EM_JS(float, text_width, (float height, bool strong, const char *text, size_t length),
      { return Module.host.textWidth(height, strong, text, length); })
// clang-format on

static void add(int kind, const double *numbers, size_t count, const sp_point *points,
                int point_count) {
    *sp_push(&commands) = kind;
    *sp_push(&commands) = (double)count + 2 * point_count;
    for (size_t i = 0; i < count; i++)
        *sp_push(&commands) = numbers[i];
    for (int i = 0; i < point_count; i++) {
        *sp_push(&commands) = points[i].x;
        *sp_push(&commands) = points[i].y;
    }
}

#define NUMBERS(...) (const double[]){__VA_ARGS__}, SP_COUNT_OF(((const double[]){__VA_ARGS__}))
#define SIDES(rect) (rect).x, (rect).y, (rect).width, (rect).height

// Gives the text's offset in `texts`.
static uint32_t keep_text(const char *text, const char *end) {
    const uint32_t offset = texts.count;
    sp_string_append_slice(&texts, end ? sp_slice_between(text, end) : sp_slice_of(text));
    sp_string_append_slice(&texts, (sp_slice){"", 1});
    return offset;
}

void sp_draw_list_clear(void) {
    commands.count = texts.count = 0;
}

void sp_draw_list_clip(sp_rect rect) {
    add(CLIP, NUMBERS(SIDES(rect)), NULL, 0);
}

void sp_draw_list_unclip(void) {
    add(UNCLIP, NULL, 0, NULL, 0);
}

void sp_draw_list_add_control(uint32_t id, sp_rect rect, const char *label, bool on) {
    const uint32_t text = keep_text(label, NULL);
    add(CONTROL, NUMBERS(id, text, on, SIDES(rect)), NULL, 0);
}

void sp_toolkit_render(void) {
    paint(commands.items, commands.count, texts.items);
}

void sp_toolkit_fill(sp_rect rect, float rounding, sp_color color) {
    add(FILL, NUMBERS(color, SIDES(rect), rounding), NULL, 0);
}

void sp_toolkit_outline(sp_rect rect, float rounding, float width, sp_color color) {
    add(OUTLINE, NUMBERS(color, SIDES(rect), rounding, width), NULL, 0);
}

void sp_toolkit_disc(sp_point centre, float radius, sp_color color) {
    add(DISC, NUMBERS(color, radius), &centre, 1);
}

void sp_toolkit_ring(sp_point centre, float radius, float width, sp_color color) {
    add(RING, NUMBERS(color, radius, width), &centre, 1);
}

void sp_toolkit_line(const sp_point *points, int count, bool closed, float width, sp_color color) {
    add(LINE, NUMBERS(color, closed, width), points, count);
}

void sp_toolkit_polygon(const sp_point *points, int count, sp_color color) {
    add(POLYGON, NUMBERS(color), points, count);
}

void sp_toolkit_text(sp_font *font, sp_point at, sp_color color, const char *text,
                     const char *end) {
    const uint32_t kept = keep_text(text, end);
    add(TEXT, NUMBERS(color, font->height, font->strong, kept), &at, 1);
}

static float width_of(const sp_font *font, const char *text, const char *end) {
    return ceilf(text_width(font->height, font->strong, text, (size_t)(end - text)));
}

// A script such as Arabic joins its letters, so a text is measured whole, never by its characters.
float sp_toolkit_measure(sp_font *font, float limit, const char *text, const char *end,
                         const char **rest) {
    float width = width_of(font, text, end);
    if (width > limit) {
        const char *fitting = text;
        while (end - fitting > 1) {
            const char *middle = fitting + (end - fitting) / 2;
            const char *start = middle;
            while (start > text && sp_is_continuation_byte(*start))
                start--;
            *(width_of(font, text, start) <= limit ? &fitting : &end) = middle;
        }
        for (end = fitting; end > text && sp_is_continuation_byte(*end);)
            end--;
        width = width_of(font, text, end);
    }
    if (rest)
        *rest = end;
    return width;
}

sp_fonts *sp_fonts_create(void) {
    return sp_new_zeroed(sp_fonts, 1);
}

void sp_fonts_destroy(sp_fonts *fonts) {
    free(fonts);
}

sp_font *sp_fonts_for(sp_fonts *fonts, sp_face face, SP_UNUSED const char *text,
                      SP_UNUSED const char *end) {
    return &fonts->faces[face];
}

bool sp_fonts_lacking(SP_UNUSED const sp_fonts *fonts) {
    return false;
}

void sp_fonts_update(sp_fonts *fonts, float scale) {
    for (sp_face face = 0; face < SP_FACE_COUNT; face++)
        fonts->faces[face] =
            (sp_font){roundf(sp_face_height(face) * scale), face >= SP_FACE_STRONG};
}

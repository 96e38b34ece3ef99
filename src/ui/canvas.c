#include "ui/canvas.h"

#include "base/memory.h"

#include <float.h>
#include <string.h>

enum { LONGEST_TEXT = 2048 }; // bytes; more than any picture has room for

static const char ellipsis[] = "…";

sp_canvas *sp_canvas_create(void) {
    sp_canvas *canvas = sp_new_zeroed(sp_canvas, 1);
    canvas->toolkit = sp_toolkit_create();
    canvas->fonts = sp_fonts_create();
    return canvas;
}

void sp_canvas_destroy(sp_canvas *canvas) {
    sp_toolkit_destroy(canvas->toolkit);
    sp_fonts_destroy(canvas->fonts);
    free(canvas);
}

void sp_canvas_begin(sp_canvas *canvas, sp_size size, float scale, const sp_controls *controls) {
    const sp_point pixels = {(float)size.width, (float)size.height};
    const float elapsed = fmaxf((float)(controls->now - canvas->now), 1e-5F);
    canvas->now = controls->now;
    canvas->size = size;
    canvas->scale = scale;
    sp_canvas_leave_pane(canvas);
    sp_toolkit_select(canvas->toolkit);
    sp_fonts_update(canvas->fonts, scale);
    sp_toolkit_set_style(scale, SP_COLOR_TEXT, SP_COLOR_FAINT, sp_color_faded(SP_COLOR_DATA, 110));
    sp_toolkit_begin(pixels, controls, elapsed);
    sp_toolkit_begin_layer(SP_LAYER_BASE);
}

bool sp_canvas_end(sp_canvas *canvas) {
    sp_toolkit_end_layer();
    sp_toolkit_end();
    return !sp_fonts_lacking(canvas->fonts);
}

void sp_canvas_render(const sp_canvas *canvas) {
    sp_toolkit_select(canvas->toolkit);
    sp_toolkit_render();
}

void sp_canvas_enter_pane(sp_canvas *canvas, sp_rect pixels) {
    canvas->origin = (sp_point){pixels.x, pixels.y};
    canvas->bounds = sp_canvas_units(canvas, (sp_rect){0, 0, pixels.width, pixels.height});
}

void sp_canvas_leave_pane(sp_canvas *canvas) {
    sp_canvas_enter_pane(canvas,
                         (sp_rect){0, 0, (float)canvas->size.width, (float)canvas->size.height});
}

sp_rect sp_canvas_units(const sp_canvas *canvas, sp_rect pixels) {
    const float scale = canvas->scale;
    return (sp_rect){pixels.x / scale, pixels.y / scale, pixels.width / scale,
                     pixels.height / scale};
}

sp_rect sp_canvas_pixels(const sp_canvas *canvas, sp_rect rect) {
    const float x = roundf(rect.x * canvas->scale);
    const float y = roundf(rect.y * canvas->scale);
    return (sp_rect){canvas->origin.x + x, canvas->origin.y + y,
                     fmaxf(roundf(sp_right(rect) * canvas->scale) - x, 1),
                     fmaxf(roundf(sp_bottom(rect) * canvas->scale) - y, 1)};
}

void sp_draw_fill(const sp_canvas *canvas, sp_rect rect, float rounding, sp_color color) {
    if (rect.width > 0 && rect.height > 0)
        sp_toolkit_fill(sp_canvas_pixels(canvas, rect), rounding * canvas->scale, color);
}

void sp_draw_outline(const sp_canvas *canvas, sp_rect rect, float rounding, sp_color color) {
    sp_toolkit_outline(sp_canvas_pixels(canvas, rect), rounding * canvas->scale,
                       fmaxf(roundf(canvas->scale), 1), color);
}

void sp_draw_disc(const sp_canvas *canvas, sp_point centre, float radius, sp_color color) {
    sp_toolkit_disc((sp_point){canvas->origin.x + centre.x * canvas->scale,
                               canvas->origin.y + centre.y * canvas->scale},
                    radius * canvas->scale, color);
}

void sp_draw_stem(const sp_canvas *canvas, sp_rect rect, sp_point foot, float width,
                  sp_color color) {
    const float scale = canvas->scale;
    const float x = CLAMP(foot.x, rect.x, sp_right(rect));
    const float y = CLAMP(foot.y, rect.y, sp_bottom(rect));
    const sp_point origin = canvas->origin;
    const sp_point ends[] = {{origin.x + floorf(x * scale) + 0.5F, origin.y + y * scale},
                             {origin.x + floorf(foot.x * scale) + 0.5F, origin.y + foot.y * scale}};
    sp_toolkit_line(ends, 2, false, width * scale, color);
}

static const char *line_end(const char *text) {
    const char *end = text;
    while (*end && *end != '\n' && end - text < LONGEST_TEXT)
        end++;
    return end;
}

float sp_text_width(sp_canvas *canvas, sp_face face, const char *text) {
    const char *end = line_end(text);
    sp_font *font = sp_fonts_for(canvas->fonts, face, text, end);
    return sp_toolkit_measure(font, FLT_MAX, text, end, NULL) / canvas->scale;
}

// With `more`, the text goes on past `end`.
static void draw_line(sp_canvas *canvas, sp_rect rect, sp_pen pen, const char *text,
                      const char *end, bool more) {
    sp_font *font = sp_fonts_for(canvas->fonts, pen.face, text, end);
    const sp_rect box = sp_canvas_pixels(canvas, rect);
    const char *stop = end;
    float width = sp_toolkit_measure(font, box.width + 2, text, end, &stop);
    float dots = 0;
    if (stop < end || more) {
        dots = sp_text_width(canvas, pen.face, ellipsis) * canvas->scale;
        if (dots > box.width)
            return;
        width = sp_toolkit_measure(font, box.width - dots, text, end, &stop);
    }
    const float height = roundf(sp_face_height(pen.face) * canvas->scale);
    const sp_point at = {box.x + floorf((box.width - width - dots) * (float)pen.align / 2),
                         box.y + floorf((box.height - height) / 2)};
    sp_toolkit_text(font, at, pen.color, text, stop);
    if (dots > 0)
        sp_toolkit_text(font, (sp_point){at.x + width, at.y}, pen.color, ellipsis, NULL);
}

void sp_draw_text(sp_canvas *canvas, sp_rect rect, sp_pen pen, const char *text) {
    const char *end = line_end(text);
    draw_line(canvas, rect, pen, text, end, *end != '\0');
}

// Where to break a line: at the last space that fits, or failing that the last character.
static const char *wrap(sp_font *font, float width, const char *text, const char *end) {
    const char *stop = end;
    sp_toolkit_measure(font, width, text, end, &stop);
    for (const char *at = stop; stop < end && at > text; at--)
        if (*at == ' ')
            return at;
    return stop;
}

sp_point sp_draw_paragraph(sp_canvas *canvas, sp_rect rect, sp_pen pen, const char *text) {
    const float pitch = sp_face_height(pen.face) * 1.25F;
    sp_point size = {0, 0};
    while (*text && rect.height + 0.5F >= pitch) {
        const sp_rect line = sp_cut_top(&rect, pitch);
        const char *end = line_end(text);
        sp_font *font = sp_fonts_for(canvas->fonts, pen.face, text, end);
        const char *stop = wrap(font, rect.width * canvas->scale, text, end);
        const char *next = stop + strspn(stop, " \t\r\n");
        if (pen.color)
            draw_line(canvas, line, pen, text, stop, *next && rect.height + 0.5F < pitch);
        size.x = fmaxf(size.x, sp_toolkit_measure(font, FLT_MAX, text, stop, NULL) / canvas->scale);
        size.y += pitch;
        text = next;
    }
    return size;
}

// Shapes and text over a picture, in units that do not depend on its pixel density.
#pragma once

#include "render/view.h"
#include "ui/fonts.h"
#include "ui/rect.h"

typedef struct sp_canvas {
    sp_toolkit *toolkit;
    sp_fonts *fonts;
    sp_size size;    // in pixels
    float scale;     // pixels in one unit
    sp_rect bounds;  // in units
    sp_point origin; // of the bounds, in pixels
    double now;
} sp_canvas;

typedef enum sp_align { SP_ALIGN_LEFT, SP_ALIGN_CENTRE, SP_ALIGN_RIGHT } sp_align;

typedef struct sp_pen {
    sp_face face;
    sp_color color;
    sp_align align;
} sp_pen;

#define SP_PEN(face, color, align) ((sp_pen){SP_FACE_##face, SP_COLOR_##color, SP_ALIGN_##align})

// Creating and destroying need the GL context current.
sp_canvas *sp_canvas_create(void);
void sp_canvas_destroy(sp_canvas *canvas);

// Starts a pass. The pointer in `controls` is in pixels.
void sp_canvas_begin(sp_canvas *canvas, sp_size size, float scale, const sp_controls *controls);

// False if the pass needed glyphs that are not loaded. The next pass will have them.
bool sp_canvas_end(sp_canvas *canvas);

// Lays the last pass over the bound framebuffer.
void sp_canvas_render(const sp_canvas *canvas);

// Until sp_canvas_leave_pane, the canvas is only this rectangle of its pixels.
void sp_canvas_enter_pane(sp_canvas *canvas, sp_rect pixels);
void sp_canvas_leave_pane(sp_canvas *canvas);

// A rectangle of the whole canvas's pixels, in units.
sp_rect sp_canvas_units(const sp_canvas *canvas, sp_rect pixels);

// Rounded to whole pixels.
sp_rect sp_canvas_pixels(const sp_canvas *canvas, sp_rect rect);

void sp_draw_fill(const sp_canvas *canvas, sp_rect rect, float rounding, sp_color color);
void sp_draw_outline(const sp_canvas *canvas, sp_rect rect, float rounding, sp_color color);
void sp_draw_disc(const sp_canvas *canvas, sp_point centre, float radius, sp_color color);

// A line to `foot` from the nearest point of `rect`.
void sp_draw_stem(const sp_canvas *canvas, sp_rect rect, sp_point foot, float width,
                  sp_color color);

// Draws one line, centred on the rectangle's height, and cut short with "…" if too wide.
void sp_draw_text(sp_canvas *canvas, sp_rect rect, sp_pen pen, const char *text);
float sp_text_width(sp_canvas *canvas, sp_face face, const char *text);

// Draws text wrapped to the rectangle's width, from the top, in as many lines as fit. Returns the
// size used. A colour of 0 only measures.
sp_point sp_draw_paragraph(sp_canvas *canvas, sp_rect rect, sp_pen pen, const char *text);

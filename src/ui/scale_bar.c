#include "ui/scale_bar.h"

#include "base/units.h"
#include "ui/clock.h"

static const float shortest_bar = 72, card_height = 46, arrow_width = 34;

// A plan always has north, which is -Z, at the top.
static void draw_north_arrow(sp_canvas *canvas, sp_rect rect) {
    sp_draw_text(canvas, sp_cut_top(&rect, 16), SP_PEN(STRONG, TEXT, CENTRE), "N");
    const sp_rect box = sp_canvas_pixels(canvas, sp_centred(sp_middle(rect), 14, 18));
    const sp_point tip = {sp_middle(box).x, box.y};
    const sp_point notch = {tip.x, box.y + 0.72F * box.height};
    sp_toolkit_polygon((sp_point[]){tip, notch, {box.x, sp_bottom(box)}}, 3, SP_COLOR_TEXT);
    sp_toolkit_polygon((sp_point[]){tip, {box.x + box.width, sp_bottom(box)}, notch}, 3,
                       SP_COLOR_SOFT);
}

// `length` is in the trace's unit. The bar is in fifths or quarters, so that each is a round
// length.
static void draw_bar(sp_canvas *canvas, sp_rect rect, sp_units units, double length) {
    const bool in_km = units.length == 1 && length >= 1000;
    const sp_text label = sp_print("%s %s", sp_number(in_km ? length / 1000 : length).text,
                                   in_km ? "km" : sp_length_name(units));
    const sp_rect line = sp_cut_top(&rect, 22);
    sp_draw_text(canvas, line, SP_PEN(SMALL, TEXT, LEFT), "0");
    sp_draw_text(canvas, line, SP_PEN(SMALL, TEXT, RIGHT), label.text);
    const sp_rect bar = sp_cut_top(&rect, 8);
    const int parts = sp_print("%e", length).text[0] == '2' ? 4 : 5;
    const float part = bar.width / (float)parts;
    sp_draw_fill(canvas, bar, 0, SP_COLOR_TEXT);
    for (int i = 1; i < parts; i += 2)
        sp_draw_fill(canvas, (sp_rect){bar.x + (float)i * part, bar.y + 1.5F, part - 1, 5}, 0,
                     SP_COLOR_INK);
}

sp_rect sp_scale_bar_draw(sp_canvas *canvas, sp_rect room, const sp_overlay *overlay,
                          const sp_label_rects *placed) {
    const sp_progress progress = sp_trace_progress(overlay->trace);
    const sp_units units = SP_UNITS_OF(&progress);
    const sp_view *view = &overlay->params->view;
    const double pixels = sp_view_pixels_per_metre(view, overlay->params->size, view->target);
    const double unit_width = pixels * units.length / canvas->scale;
    const double length = sp_round_step(shortest_bar / unit_width);
    const float width = (float)(length * unit_width);
    const sp_rect card = sp_overlay_corner(
        room, (sp_point){SP_MARGIN + width + arrow_width + 4, card_height}, placed);
    sp_draw_fill(canvas, card, SP_ROUNDING, SP_COLOR_CARD);
    sp_rect inside = sp_inset(card, 0, 4);
    sp_cut_left(&inside, SP_MARGIN);
    draw_bar(canvas, sp_cut_left(&inside, width), units, length);
    draw_north_arrow(canvas, inside);
    return card;
}

#include "ui/cut_fill_scale.h"

#include "base/units.h"
#include "ui/clock.h"

static const float card_width = 244, card_height = 62;

double sp_cut_fill_range(sp_cut_fill_view view, sp_trace *trace, const sp_frame *frame) {
    if (!view.on || !frame)
        return 0;
    const double unit = sp_trace_progress(trace).length_unit;
    if (view.range > 0)
        return view.range * unit;
    const double slack = 1.01; // a floor at exactly 2 m needs no range of 5
    double range = 1;
    while (sp_ground_has_moved(frame, slack * range * unit))
        range = sp_round_step(1.5 * range);
    return range * unit;
}

static void draw_bands(const sp_canvas *canvas, sp_rect bar) {
    const float width = bar.width / (2 * SP_CUT_FILL_BANDS);
    for (int i = 0; i < 2 * SP_CUT_FILL_BANDS; i++)
        sp_draw_fill(canvas, sp_cut_left(&bar, width), 0, sp_color_of(sp_cut_fill_colors[i]));
}

sp_rect sp_cut_fill_scale_draw(sp_canvas *canvas, sp_rect room, const sp_overlay *overlay,
                               const sp_label_rects *placed) {
    const sp_progress progress = sp_trace_progress(overlay->trace);
    const sp_units units = SP_UNITS_OF(&progress);
    const sp_text end =
        sp_print("%s %s", sp_number(overlay->params->cut_fill_range / units.length).text,
                 sp_length_name(units));
    const sp_rect card = sp_overlay_corner(room, (sp_point){card_width, card_height}, placed);
    sp_draw_fill(canvas, card, SP_ROUNDING, SP_COLOR_CARD);
    sp_rect inside = sp_inset(card, SP_MARGIN, 4);
    const sp_rect words = sp_cut_top(&inside, 22);
    sp_draw_text(canvas, words, SP_PEN(STRONG, TEXT, LEFT), "Cut");
    sp_draw_text(canvas, words, SP_PEN(SMALL, SOFT, CENTRE), "since the start");
    sp_draw_text(canvas, words, SP_PEN(STRONG, TEXT, RIGHT), "Fill");
    draw_bands(canvas, sp_cut_top(&inside, 12));
    sp_draw_text(canvas, inside, SP_PEN(SMALL, TEXT, LEFT), end.text);
    sp_draw_text(canvas, inside, SP_PEN(SMALL, TEXT, CENTRE), "0");
    sp_draw_text(canvas, inside, SP_PEN(SMALL, TEXT, RIGHT), end.text);
    return card;
}

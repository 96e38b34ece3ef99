// The clash that the playhead is paused at: its two objects, and the gap between them.
#include "ui/interface/panels.h"

// Metres of the site that are in view around a gap, besides the gap itself.
static const double surroundings = 7;

const sp_problem *sp_ui_shown_clash(const sp_ui *ui) {
    const sp_frame *frame = ui->shown.frame;
    return ui->clash.has_points && frame && frame->time == ui->clash.time ? &ui->clash : NULL;
}

void sp_ui_show_clash(sp_ui *ui, const sp_problem *clash) {
    ui->clash = *clash;
    ui->clash.time = ui->transport.time;
    ui->clash.place = ui->clash.message = ui->clash.excerpt = NULL; // a reload frees these
    sp_ui_select(ui, clash->objects[0], NULL, SP_APPROACH_NONE);
    sp_navigator_face_gap(&ui->camera, clash->points[0], clash->points[1],
                          surroundings + sp_distance(clash->points[0], clash->points[1]) * 0.7);
}

// A gap in plan is drawn level with the first object, to a plumb line from the load.
void sp_gap_draw(sp_ui *ui) {
    const sp_problem *clash = sp_ui_shown_clash(ui);
    if (!clash)
        return;
    const sp_vec3 *points = clash->points;
    sp_vec3 end = points[1];
    if (clash->code == SP_CODE_KEEPOUT) {
        end.y = points[0].y;
        sp_measure_draw_leg(ui, end, points[1], SP_COLOR_TEXT);
    }
    sp_measure_draw_leg(ui, points[0], end, SP_COLOR_ERROR);
    sp_measure_draw_point(ui, points[0], SP_COLOR_ERROR);
    sp_measure_draw_point(ui, end, SP_COLOR_ERROR);
    sp_point middle;
    if (!sp_ui_project(ui, sp_vec3_mix(points[0], end, 0.5), &middle))
        return;
    const sp_text length = sp_length_text(SP_UNITS_OF(&ui->shown.progress), clash->distance);
    const char *remark = clash->code == SP_CODE_KEEPOUT          ? " in plan"
                         : clash->code == SP_CODE_PASSES_THROUGH ? ": passes through"
                                                                 : "";
    const sp_text text = sp_print("%s%s", length.text, remark);
    const float beside = clash->code == SP_CODE_KEEPOUT ? 30 : -30;
    const sp_point place = {middle.x / ui->scale, middle.y / ui->scale + beside};
    const sp_rect card =
        sp_centred(place, sp_text_width(ui->canvas, SP_FACE_STRONG, text.text) + 20, 26);
    sp_draw_fill(ui->canvas, card, SP_ROUNDING, SP_COLOR_PANEL);
    sp_draw_outline(ui->canvas, card, SP_ROUNDING, SP_COLOR_ERROR);
    sp_draw_text(ui->canvas, card, SP_PEN(STRONG, TEXT, CENTRE), text.text);
}

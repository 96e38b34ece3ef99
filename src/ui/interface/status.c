// Status messages over the scene: notices, waits, and a frame's cost.
#include "ui/interface/panels.h"

static void draw_message(sp_ui *ui, float top, const char *text) {
    const sp_rect most = {0, 0, fminf(ui->free_area.width - 60, 640), 100};
    const sp_point size = sp_draw_paragraph(ui->canvas, most, (sp_pen){.face = SP_FACE_BODY}, text);
    const sp_point centre = {sp_middle(ui->free_area).x, top + size.y / 2 + 8};
    sp_draw_fill(ui->canvas, sp_centred(centre, size.x + 32, size.y + 16), SP_ROUNDING,
                 SP_COLOR_MENU);
    sp_draw_paragraph(ui->canvas, sp_centred(centre, most.width, size.y),
                      SP_PEN(BODY, TEXT, CENTRE), text);
}

static void draw_figure(sp_ui *ui, sp_rect *card, const char *name, sp_text value) {
    const sp_rect line = sp_cut_top(card, 18);
    sp_draw_text(ui->canvas, line, SP_PEN(SMALL, SOFT, LEFT), name);
    sp_draw_text(ui->canvas, line, SP_PEN(SMALL, TEXT, RIGHT), value.text);
}

static void draw_costs(sp_ui *ui) {
    static const char *const names[] = {"Build the frame", "Draw the scene", "Draw the interface",
                                        "Show it"};
    const sp_frame *frame = ui->shown.frame;
    sp_rect card = sp_inset(ui->free_area, SP_MARGIN, SP_MARGIN);
    card = (sp_rect){card.x + (ui->ruler.measuring ? 244 : 0), sp_bottom(card) - 184, 210, 160};
    sp_draw_fill(ui->canvas, card, SP_ROUNDING, SP_COLOR_PANEL);
    card = sp_inset(card, SP_MARGIN, 8);
    double total = 0;
    for (sp_cost cost = 0; cost < SP_COST_COUNT; cost++) {
        draw_figure(ui, &card, names[cost], sp_print("%.1f ms", 1000 * ui->costs[cost]));
        total += ui->costs[cost];
    }
    size_t particles = 0;
    for (size_t i = 0; i < frame->fluid_count; i++)
        particles += frame->fluids[i].live;
    draw_figure(ui, &card, "Frames a second", sp_print("%.1f", total > 0 ? 1 / total : 0));
    draw_figure(ui, &card, "Objects", sp_number((double)frame->object_count));
    draw_figure(ui, &card, "Model parts", sp_number((double)frame->instance_count));
    draw_figure(ui, &card, "Particles", sp_number((double)particles));
}

static void draw_gauge(sp_ui *ui, sp_rect gauge, double done) {
    sp_draw_fill(ui->canvas, gauge, 2, SP_COLOR_RULE);
    sp_draw_fill(ui->canvas, sp_cut_left(&gauge, gauge.width * (float)done), 2, SP_COLOR_DATA);
}

static void draw_preparation(sp_ui *ui) {
    const double done = 1 - ui->unprepared;
    sp_rect card = sp_centred(sp_middle(ui->free_area), 280, 56);
    sp_draw_fill(ui->canvas, card, SP_ROUNDING, SP_COLOR_MENU);
    card = sp_inset(card, 16, 10);
    sp_draw_text(ui->canvas, sp_cut_top(&card, 24), SP_PEN(BODY, TEXT, CENTRE),
                 sp_print("Simulating up to here: %.0f%%", floor(100 * done)).text);
    draw_gauge(ui, sp_inset(card, 0, 4), done);
}

static sp_text video_stage(const sp_ui *ui) {
    const sp_video_progress *video = &ui->video;
    if (ui->unprepared > 0)
        return sp_print("Simulating: %.0f%%", floor(100 * (1 - ui->unprepared)));
    if (video->done == 1)
        return (sp_text){"Finishing"};
    return isnan(video->left) ? (sp_text){"Starting"}
                              : sp_print("%.0f%%, about %s left", floor(100 * video->done),
                                         sp_clock_duration(ceil(video->left)).text);
}

void sp_status_run_video(sp_ui *ui) {
    const sp_text length = sp_clock_duration(ceil(ui->video.length));
    sp_rect card = sp_centred(sp_middle(ui->canvas->bounds), 340, 92);
    sp_draw_fill(ui->canvas, card, SP_ROUNDING, SP_COLOR_MENU);
    card = sp_inset(card, 16, 10);
    sp_draw_text(ui->canvas, sp_cut_top(&card, 26), SP_PEN(STRONG, TEXT, LEFT),
                 sp_print("Saving a video %s long", length.text).text);
    draw_gauge(ui, sp_inset(sp_cut_top(&card, 18), 0, 7), ui->video.done);
    if (sp_widget_button(ui, "cancel video", sp_cut_right(&card, 104),
                         &(sp_button){.label = "Cancel (Esc)", .on = true})
            .clicked)
        ui->requests |= SP_REQUEST_CANCEL_VIDEO;
    sp_draw_text(ui->canvas, card, SP_PEN(BODY, SOFT, LEFT), video_stage(ui).text);
}

void sp_status_draw(sp_ui *ui) {
    const sp_progress *progress = &ui->shown.progress;
    if (ui->showing_costs)
        draw_costs(ui);
    if (ui->unprepared > 0)
        draw_preparation(ui);
    if (ui->notice)
        draw_message(ui, ui->free_area.y + SP_MARGIN, ui->notice);
    else if (ui->overrides.fluid != SP_NO_ID && ui->side != SP_PANEL_FLUIDS)
        draw_message(ui, ui->free_area.y + SP_MARGIN,
                     "Fluid settings are being tried: this is not the trace as written");
    if (ui->shown.live && !progress->finished && progress->statements == 0 && !ui->disconnected)
        draw_message(ui, sp_middle(ui->free_area).y - 20,
                     "Waiting for the model to write its first statement.\n"
                     "If it has, make it flush its output.");
}

// The buttons under the timeline, and what the playhead is doing.
#include "ui/interface/panels.h"

typedef struct play_status {
    sp_text text;
    sp_color color;
} play_status;

static play_status status_of(const sp_ui *ui) {
    const sp_shown_trace *shown = &ui->shown;
    const sp_transport *transport = &ui->transport;
    switch (sp_transport_state(transport, &shown->progress)) {
    case SP_PLAYING: return (play_status){{"Playing"}, SP_COLOR_SOFT};
    case SP_REVERSING: return (play_status){{"Playing backward"}, SP_COLOR_SOFT};
    case SP_PAUSED: return (play_status){{"Paused"}, SP_COLOR_SOFT};
    case SP_ENDED: return (play_status){{"Ended"}, SP_COLOR_SOFT};
    case SP_LIVE:
        if (!shown->quiet)
            return (play_status){{"At the newest time"}, SP_COLOR_GOOD};
        break;
    case SP_WAITING: break;
    }
    if (transport->anchor == SP_ANCHOR_GOAL)
        return (play_status){
            sp_print("Waiting for %s", sp_clock_time(&shown->progress, transport->goal, 0).text),
            SP_COLOR_ACCENT};
    return (play_status){sp_print("Waiting for the %s", shown->live ? "model" : "file"),
                         SP_COLOR_ACCENT};
}

static void run_input_status(sp_ui *ui, sp_rect *bar) {
    const sp_shown_trace *shown = &ui->shown;
    if (shown->progress.finished)
        return;
    if (shown->live) {
        const bool on_edge = ui->transport.anchor == SP_ANCHOR_EDGE;
        const sp_button button = {SP_ICON_FOCUS, on_edge ? "Live" : "Go live", false,
                                  on_edge ? SP_COLOR_GOOD : 0};
        const sp_rect rect = sp_cut_right(bar, sp_widget_button_width(ui, &button));
        const sp_mouse mouse = sp_widget_button(ui, "Go live", rect, &button);
        if (mouse.hovered)
            sp_widget_tip(ui, rect, "End", "Go to the live edge and stay on it");
        if (mouse.clicked)
            sp_shortcut_run(ui, SP_KEY_END);
        return;
    }
    sp_rect gauge = sp_inset(sp_cut_right(bar, 96), 8, bar->height / 2 - 2);
    sp_draw_fill(ui->canvas, gauge, 2, SP_COLOR_RULE);
    sp_draw_fill(ui->canvas, sp_cut_left(&gauge, gauge.width * (float)shown->loaded), 2,
                 SP_COLOR_DATA);
    sp_draw_text(ui->canvas, sp_cut_right(bar, 90), SP_PEN(BODY, DATA, RIGHT),
                 sp_print("Loading %.0f%%", floor(100 * shown->loaded)).text);
}

static void draw_sync_label(sp_ui *ui, sp_rect *bar) {
    sp_text text = ui->sync_label;
    text.text[0] = sp_upper(text.text[0]);
    const sp_pen pen = {SP_FACE_BODY, ui->disconnected ? SP_COLOR_ACCENT : SP_COLOR_GOOD,
                        SP_ALIGN_RIGHT};
    if (*text.text)
        sp_draw_text(
            ui->canvas,
            sp_inset(sp_cut_right(bar, sp_text_width(ui->canvas, pen.face, text.text) + 16), 6, 0),
            pen, text.text);
}

static void run_transport(sp_ui *ui, sp_rect *bar) {
    const sp_icon icon = ui->transport.playing ? SP_ICON_PAUSE : SP_ICON_PLAY;
    sp_shortcut_at_left(ui, bar, SP_KEY_HOME, &(sp_button){.icon = SP_ICON_START});
    if (!ui->narrow)
        sp_shortcut_at_left(ui, bar, SP_KEY_LEFT | SP_CONTROL,
                            &(sp_button){.icon = SP_ICON_PREVIOUS});
    sp_shortcut_button(ui, sp_cut_left(bar, sp_widget_size(ui, 38)), ' ',
                       &(sp_button){.icon = icon, .color = SP_COLOR_TEXT});
    if (!ui->narrow)
        sp_shortcut_at_left(ui, bar, SP_KEY_RIGHT | SP_CONTROL, &(sp_button){.icon = SP_ICON_NEXT});
    sp_shortcut_at_left(ui, bar, SP_KEY_END, &(sp_button){.icon = SP_ICON_END});
}

static void run_speed(sp_ui *ui, sp_rect *bar) {
    const sp_text speed = sp_speed_text(ui->transport.speed);
    sp_shortcut_at_left(ui, bar, '[', &(sp_button){.icon = SP_ICON_MINUS});
    sp_shortcut_button(ui,
                       sp_cut_left(bar, CLAMP(bar->width - 2 * sp_widget_size(ui, 30) - 12, 0, 80)),
                       SP_KEY_BACKSPACE, &(sp_button){.label = speed.text, .color = SP_COLOR_TEXT});
    sp_shortcut_at_left(ui, bar, ']', &(sp_button){.icon = SP_ICON_PLUS});
}

static void run_modes(sp_ui *ui, sp_rect *bar) {
    const sp_transport *transport = &ui->transport;
    const bool words = ui->canvas->bounds.width >= 980 || sp_widget_stacks_labels(ui);
    sp_shortcut_at_left(
        ui, bar, 'r',
        &(sp_button){SP_ICON_REVERSE, words ? "Reverse" : NULL, transport->reverse, 0});
    if (ui->narrow)
        return;
    sp_shortcut_at_left(ui, bar, 'l',
                        &(sp_button){SP_ICON_LOOP, words ? "Loop" : NULL, transport->looping, 0});
    sp_shortcut_at_left(
        ui, bar, 'k',
        &(sp_button){SP_ICON_SKIP, words ? "Skip idle" : NULL, transport->skipping_idle, 0});
    if (transport->looping && words)
        sp_shortcut_at_left(ui, bar, SP_KEY_F12 | SP_SHIFT,
                            &(sp_button){.icon = SP_ICON_VIDEO, .label = "Save video"});
    if (ui->axis.zoomed)
        sp_shortcut_at_left(ui, bar, 'z',
                            &(sp_button){.icon = SP_ICON_FIT, .label = words ? "Fit" : NULL});
}

static void run_status(sp_ui *ui, sp_rect bar) {
    draw_sync_label(ui, &bar);
    if (!ui->disconnected)
        run_input_status(ui, &bar);
    const play_status status = status_of(ui);
    sp_draw_text(ui->canvas, sp_inset(bar, 8, 0),
                 (sp_pen){SP_FACE_BODY, status.color, SP_ALIGN_RIGHT}, status.text.text);
}

static void draw_divider(sp_ui *ui, sp_rect *bar) {
    if (!ui->narrow)
        sp_draw_fill(ui->canvas, sp_inset(sp_cut_left(bar, 13), 6, 5), 0, SP_COLOR_RULE);
}

void sp_playbar_run(sp_ui *ui, sp_rect rect) {
    sp_rect bar = sp_inset(rect, 6, ui->coarse ? 0 : 4);
    run_transport(ui, &bar);
    draw_divider(ui, &bar);
    run_speed(ui, &bar);
    draw_divider(ui, &bar);
    run_modes(ui, &bar);
    if (!ui->narrow)
        run_status(ui, bar);
}

void sp_playbar_run_clock_row(sp_ui *ui, sp_rect rect) {
    sp_rect bar = sp_inset(rect, 4, 0);
    sp_timeline_run_clock(ui, sp_cut_left(&bar, 142));
    run_status(ui, bar);
}

// The clock and the timeline: ticks, how busy each stretch is, marks, problems and the loop.
#include "ui/interface/panels.h"

enum { MOST_COLUMNS = 1024 };

static const float clock_width = 158, end_width = 92, pin_row = 13, tick_row = 15, pin_reach = 5;

// A mark or a problem under the pointer.
typedef struct timeline_pin {
    const sp_mark *mark;
    const sp_problem *problem;
    float distance;
} timeline_pin;

sp_lane sp_timeline_lane(const sp_ui *ui, sp_rect row) {
    sp_lane lane;
    if (ui->narrow) {
        lane.track = (sp_rect){(float)ui->axis.left, row.y, (float)ui->axis.width, row.height};
        lane.before = sp_cut_top(&lane.track, SP_LANE_HEADING);
        lane.after = sp_cut_right(&lane.before, end_width);
        return lane;
    }
    lane.before = sp_inset(sp_cut_left(&row, (float)ui->axis.left - row.x), SP_MARGIN, 0);
    lane.track = sp_cut_left(&row, (float)ui->axis.width);
    lane.after = sp_inset(row, SP_MARGIN, 0);
    return lane;
}

static void run_jump(sp_ui *ui, sp_rect rect) {
    const sp_progress *progress = &ui->shown.progress;
    const sp_edit edit = sp_widget_field(ui, "jump", rect, "Go to time", &ui->jump);
    double time = 0;
    ui->jumping = edit.editing;
    sp_widget_tip(ui, rect, NULL, "%s, a TIME such as 90 or 1.5h, or +5min",
                  progress->has_epoch ? "07:30, 2026-03-02 07:30" : "1:04:05");
    if (!edit.entered || !*ui->jump.text)
        return;
    if (sp_clock_parse(progress, ui->jump.text, ui->transport.time, &time))
        sp_transport_await(&ui->transport, progress, time);
    else
        sp_ui_notify(ui, "“%s” is not a time", ui->jump.text);
}

void sp_timeline_run_clock(sp_ui *ui, sp_rect rect) {
    if (ui->jumping) {
        run_jump(ui, sp_centred(sp_middle(rect), rect.width - 8, 29));
        return;
    }
    const sp_progress *progress = &ui->shown.progress;
    const double now = ui->transport.time;
    const double pace = sp_trace_view_ratio(ui->shown.trace, now) * ui->transport.speed;
    const bool fast = pace > 4 && sp_transport_is_moving(&ui->transport, progress);
    const sp_text time = sp_clock_time(progress, now, fast || fabs(now) >= 86400 ? 0 : 2);
    const sp_text statement = sp_clock_statement(progress, now);
    sp_shortcut_button(ui, rect, 'j', &(sp_button){0});
    sp_rect inside = sp_inset(rect, 8, 2);
    sp_draw_text(ui->canvas, sp_cut_top(&inside, 25), SP_PEN(LARGE, TEXT, LEFT), time.text);
    sp_draw_text(ui->canvas, inside, SP_PEN(SMALL, FAINT, LEFT),
                 progress->has_epoch ? sp_clock_date(progress, now).text : statement.text);
}

static void draw_statement_counts(const sp_ui *ui, sp_rect track) {
    float counts[MOST_COLUMNS];
    const size_t columns = (size_t)CLAMP(track.width / 4, 1, MOST_COLUMNS);
    sp_trace_statement_counts(ui->shown.trace, ui->axis.span.from, ui->axis.span.to, counts,
                              columns);
    float most = 1;
    for (size_t i = 1; i < columns; i++) // the opening statements would flatten all the rest
        most = fmaxf(most, counts[i]);
    const float width = track.width / (float)columns;
    const float playhead = sp_axis_x(&ui->axis, ui->transport.time);
    for (size_t i = 0; i < columns; i++) {
        const float height = (track.height - 2) * sqrtf(fminf(counts[i] / most, 1));
        const float x = track.x + (float)i * width;
        sp_draw_fill(ui->canvas, (sp_rect){x, sp_bottom(track) - height, width - 1, height}, 0,
                     sp_color_faded(SP_COLOR_SOFT, x < playhead ? 170 : 80));
    }
}

static void draw_ticks(sp_ui *ui, sp_rect row) {
    const sp_progress *progress = &ui->shown.progress;
    const sp_time_ticks ticks = sp_axis_ticks(&ui->axis, progress);
    for (int i = 0; i < ticks.count; i++) {
        const double time = ticks.first + i * ticks.step;
        const float x = sp_axis_x(&ui->axis, time);
        const sp_text label = sp_clock_tick(progress, time, ticks.step);
        if (x + 4 + sp_text_width(ui->canvas, SP_FACE_SMALL, label.text) > sp_right(row))
            break;
        sp_draw_fill(ui->canvas, (sp_rect){x, row.y, 1, 6}, 0, SP_COLOR_FAINT);
        sp_draw_text(ui->canvas, (sp_rect){x + 4, row.y + 1, 100, row.height},
                     SP_PEN(SMALL, FAINT, LEFT), label.text);
    }
}

static void draw_loop(const sp_ui *ui, sp_rect track) {
    const sp_time_span loop = sp_transport_loop(&ui->transport, &ui->shown.progress);
    const float from = fmaxf(sp_axis_x(&ui->axis, loop.from), track.x);
    const float to = fminf(sp_axis_x(&ui->axis, loop.to), sp_right(track));
    if (!ui->transport.looping || from >= to)
        return;
    const sp_rect rect = {from, track.y, to - from, track.height};
    sp_draw_fill(ui->canvas, rect, 2, sp_color_faded(SP_COLOR_ACCENT, 50));
    sp_draw_outline(ui->canvas, rect, 2, sp_color_faded(SP_COLOR_ACCENT, 170));
}

// Draws a pin unless another pin is there already, and returns the pin's distance from the pointer.
static float draw_pin(const sp_ui *ui, sp_rect row, double time, sp_color color, float *last) {
    const float x = sp_axis_x(&ui->axis, time);
    if (time < ui->axis.span.from || time > ui->axis.span.to)
        return INFINITY;
    if (x - *last >= 3) {
        const float scale = ui->scale;
        const float tip = sp_bottom(row) - 1;
        const sp_point corners[] = {{(x - 4) * scale, (tip - 9) * scale},
                                    {(x + 4) * scale, (tip - 9) * scale},
                                    {(x + 4) * scale, (tip - 4) * scale},
                                    {x * scale, tip * scale},
                                    {(x - 4) * scale, (tip - 4) * scale}};
        sp_toolkit_polygon(corners, SP_COUNT_OF(corners), color);
        *last = x;
    }
    const sp_point pointer = ui->controls.pointer;
    return ui->controls.touch || pointer.y <= sp_bottom(row) + 2 ? fabsf(pointer.x - x) : INFINITY;
}

// Errors are drawn last, to lie on top.
static timeline_pin draw_pins(const sp_ui *ui, sp_rect row) {
    sp_trace_lists *lists = ui->shown.lists;
    timeline_pin nearest = {.distance = ui->controls.touch ? 2 * pin_reach : pin_reach};
    float last = -INFINITY;
    sp_each(mark, &lists->marks) {
        const float distance = draw_pin(ui, row, mark->time, SP_COLOR_DATA, &last);
        if (distance < nearest.distance)
            nearest = (timeline_pin){mark, NULL, distance};
    }
    for (sp_severity severity = SP_WARNING; severity <= SP_ERROR; severity++) {
        last = -INFINITY;
        sp_each(problem, &lists->problems) {
            const double time = fmax(problem->time, ui->shown.progress.start);
            if (problem->severity != severity)
                continue;
            const float distance = draw_pin(ui, row, time, sp_problem_color(problem), &last);
            if (distance <= nearest.distance)
                nearest = (timeline_pin){NULL, problem, distance};
        }
    }
    return nearest;
}

void sp_timeline_draw_playhead(const sp_ui *ui, sp_rect rect) {
    const double now = ui->transport.time;
    if (now >= ui->axis.span.from && now <= ui->axis.span.to)
        sp_draw_fill(ui->canvas, (sp_rect){sp_axis_x(&ui->axis, now) - 1, rect.y, 2, rect.height},
                     0, SP_COLOR_ACCENT);
}

static void drag_loop(sp_ui *ui, double time) {
    if (!ui->drag.moved)
        return;
    ui->transport.loop = (sp_time_span){fmin(ui->drag.time, time), fmax(ui->drag.time, time)};
    ui->transport.looping = true;
}

void sp_timeline_scrub(sp_ui *ui, sp_mouse mouse) {
    const double time = sp_axis_time(&ui->axis, ui->controls.pointer.x);
    if (mouse.pressed)
        ui->drag.time = time;
    if (!mouse.held || isnan(ui->drag.time))
        return;
    ui->axis_held = true;
    if (ui->drag.button != SP_BUTTON_LEFT) {
        sp_axis_pan(&ui->axis, &ui->shown.progress, ui->motion.x);
    } else if (ui->drag.shift) {
        drag_loop(ui, time);
    } else {
        sp_transport_seek(&ui->transport, &ui->shown.progress, time);
        ui->transport.held = true;
    }
}

void sp_timeline_wheel(sp_ui *ui, sp_mouse mouse, bool needs_control) {
    const sp_controls *controls = &ui->controls;
    if (!mouse.hovered || controls->wheel == 0 || (needs_control && !controls->control))
        return;
    if (controls->shift)
        sp_axis_pan(&ui->axis, &ui->shown.progress, controls->wheel * 80);
    else
        sp_axis_zoom(&ui->axis, &ui->shown.progress, controls->pointer.x,
                     pow(0.75, controls->wheel));
}

static void describe_pointer(sp_ui *ui, sp_rect rect, timeline_pin near) {
    const sp_progress *progress = &ui->shown.progress;
    const sp_rect about = {ui->controls.pointer.x, rect.y, 0, rect.height};
    const int decimals = sp_axis_tick_step(&ui->axis, 1) < 0.5 ? 2 : 0;
    if (near.problem)
        sp_widget_tip(ui, about, NULL, "%s\n%s", near.problem->place, near.problem->message);
    else if (near.mark)
        sp_widget_tip(ui, about, NULL, "%s\n%s", sp_clock_time(progress, near.mark->time, 0).text,
                      near.mark->text);
    else
        sp_widget_tip(ui, about, NULL, "%s",
                      sp_clock_time(progress, sp_axis_time(&ui->axis, about.x), decimals).text);
}

// A finger has no way to rest on a pin and read its tip, so a notice says what the pin is.
static void go_to_pin(sp_ui *ui, timeline_pin pin) {
    if (pin.problem)
        sp_ui_go_to_problem(ui, pin.problem);
    else
        sp_ui_pause_at(ui, pin.mark->time);
    if (ui->controls.touch)
        sp_ui_notify(ui, "%s", pin.problem ? pin.problem->message : pin.mark->text);
    ui->drag.time = NAN; // this press does not scrub
}

// A finger covers the pins, so it scrubs from anywhere, and only a tap goes to a pin.
static void run_pointer(sp_ui *ui, sp_rect rect, timeline_pin near) {
    sp_mouse mouse =
        sp_widget_mouse(ui, "timeline", 0, sp_inset(rect, ui->coarse ? -SP_MARGIN : -6, 0));
    sp_toolkit_label("Timeline", false);
    if (sp_widget_is_pointed_at(ui, mouse))
        describe_pointer(ui, rect, near);
    const bool chosen = ui->controls.touch ? mouse.clicked && !ui->drag.moved : mouse.pressed;
    if (chosen && ui->drag.button == SP_BUTTON_LEFT && (near.mark || near.problem)) {
        go_to_pin(ui, near);
        mouse.pressed = false;
    }
    sp_timeline_scrub(ui, mouse);
    sp_timeline_wheel(ui, mouse, false);
}

static void update_axis(sp_ui *ui, sp_rect rect) {
    const bool roomy = rect.width > 4 * clock_width;
    const float before = ui->narrow ? SP_MARGIN : clock_width;
    ui->axis.left = rect.x + before;
    ui->axis.width = fmaxf(rect.width - before - (roomy && !ui->narrow ? end_width : SP_MARGIN), 1);
    if (!ui->axis_held) {
        sp_axis_fit(&ui->axis, &ui->shown.progress);
        if (ui->transport.time != ui->revealed)
            sp_axis_reveal(&ui->axis, &ui->shown.progress, ui->transport.time);
    }
    ui->revealed = ui->transport.time;
    ui->axis_held = false;
}

static void draw_end(sp_ui *ui, sp_rect rect) {
    const sp_progress *progress = &ui->shown.progress;
    const sp_text end = progress->end < 86400 || progress->has_epoch
                            ? sp_clock_time(progress, progress->end, 0)
                            : sp_clock_duration(progress->end);
    sp_draw_text(ui->canvas, rect, SP_PEN(BODY, FAINT, RIGHT), end.text);
}

void sp_timeline_run(sp_ui *ui, sp_rect rect) {
    update_axis(ui, rect);
    const sp_rect whole = {(float)ui->axis.left, rect.y, (float)ui->axis.width, rect.height};
    sp_rect track = whole;
    if (!ui->narrow)
        sp_timeline_run_clock(ui,
                              (sp_rect){rect.x + 6, rect.y + 5, clock_width - 16, rect.height - 5});
    const timeline_pin near = draw_pins(ui, sp_cut_top(&track, pin_row));
    draw_ticks(ui, sp_cut_bottom(&track, tick_row));
    sp_draw_fill(ui->canvas, track, 2, SP_COLOR_HOVER);
    draw_statement_counts(ui, track);
    draw_loop(ui, track);
    sp_timeline_draw_playhead(ui, sp_inset(track, 0, -4));
    const sp_rect after = sp_timeline_lane(ui, rect).after;
    if (!ui->narrow)
        draw_end(ui, (sp_rect){after.x - 6, track.y, after.width + 4, track.height});
    run_pointer(ui, whole, near);
}

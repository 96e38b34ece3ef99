// Each object's states along the timeline, and its share of time in each up to the playhead.
#include "ui/chart.h"
#include "ui/interface/panels.h"
#include "ui/names.h"

enum { MOST_BARS = 2048 };

static const float padding = 6;

static float row_height(const sp_ui *ui) {
    return ui->narrow ? SP_LANE_HEADING + 22 : ui->coarse ? 32 : 20;
}

float sp_gantt_height(const sp_ui *ui) {
    return fmaxf((float)ui->shown.lists->rows.count * row_height(ui) + 2 * padding + 1, 46);
}

static void draw_bar(sp_ui *ui, sp_rect track, const sp_gantt_bar *bar) {
    const float from = fmaxf(sp_axis_x(&ui->axis, bar->from), track.x);
    const float to = fminf(sp_axis_x(&ui->axis, bar->to), sp_right(track));
    const sp_rect rect = {from, track.y, to - from - (to - from > 6 ? 1 : 0), track.height};
    const sp_color color = sp_color_of(bar->state.color);
    sp_draw_fill(ui->canvas, rect, 0, color);
    if (rect.width > 30 &&
        sp_text_width(ui->canvas, SP_FACE_SMALL, bar->state.name) + 8 < rect.width)
        sp_draw_text(ui->canvas, sp_inset(rect, 4, 0),
                     (sp_pen){SP_FACE_SMALL, sp_color_on(color), SP_ALIGN_LEFT}, bar->state.name);
}

static void describe_bar(sp_ui *ui, sp_rect track, const sp_gantt_row *row,
                         const sp_gantt_bar *bar) {
    const sp_progress *progress = &ui->shown.progress;
    sp_widget_tip(ui, (sp_rect){ui->controls.pointer.x, track.y, 0, track.height}, NULL,
                  "%.100s: %.100s for %s\n%s to %s", row->name, bar->state.name,
                  sp_clock_duration(bar->to - bar->from).text,
                  sp_clock_time(progress, bar->from, 0).text,
                  sp_clock_time(progress, bar->to, 0).text);
}

static void run_bars(sp_ui *ui, sp_rect track, const sp_gantt_row *row, sp_mouse mouse) {
    sp_gantt_bar bars[MOST_BARS];
    const size_t count =
        sp_trace_gantt_bars(ui->shown.trace, row->object, ui->axis.span.from, ui->axis.span.to,
                            bars, (size_t)CLAMP(track.width, 1, MOST_BARS));
    const double time = sp_axis_time(&ui->axis, ui->controls.pointer.x);
    for (size_t i = 0; i < count; i++) {
        bars[i].to = fmin(bars[i].to, ui->shown.progress.end);
        draw_bar(ui, track, &bars[i]);
        if (sp_widget_is_pointed_at(ui, mouse) && time >= bars[i].from && time < bars[i].to)
            describe_bar(ui, track, row, &bars[i]);
    }
}

static void run_shares(sp_ui *ui, sp_rect rect, const sp_object *object, bool hovered) {
    const sp_frame *frame = ui->shown.frame;
    const double total = sp_state_times_total(object->state_times, object->state_time_count);
    sp_chart_shares(ui->canvas, sp_inset(rect, 0, 6), frame, object->state_times,
                    object->state_time_count);
    if (!hovered || total <= 0)
        return;
    sp_string text = {0};
    for (size_t i = 0; i < object->state_time_count; i++) {
        const sp_state_time *time = &object->state_times[i];
        sp_string_append_format(&text, "\n%s: %s, %.0f%%", frame->states[time->state].name,
                                sp_clock_duration(time->seconds).text, 100 * time->seconds / total);
    }
    sp_widget_tip(ui, rect, NULL, "%.100s, up to the playhead%s", object->name,
                  sp_string_text(&text));
    sp_release(&text);
}

static void run_row(sp_ui *ui, sp_rect rect, size_t index) {
    const sp_gantt_row *row = &ui->shown.lists->rows.items[index];
    const sp_object *object = sp_frame_object(ui->shown.frame, row->object);
    const sp_lane lane = sp_timeline_lane(ui, rect);
    const sp_mouse track = sp_widget_mouse(ui, "bars", index, lane.track);
    const sp_mouse rest = sp_widget_row(ui, "row", index, rect, row->object == ui->selection.id);
    sp_toolkit_label(row->name, row->object == ui->selection.id);
    sp_draw_name(ui->canvas, lane.before,
                 object ? SP_PEN(BODY, TEXT, LEFT) : SP_PEN(BODY, FAINT, LEFT), row->name);
    run_bars(ui, sp_inset(lane.track, 0, 2), row, track);
    if (object)
        run_shares(ui, lane.after, object, ui->controls.touch ? rest.held : rest.hovered);
    sp_timeline_scrub(ui, track);
    sp_timeline_wheel(ui, track, true);
    if (track.pressed && ui->transport.held) {
        ui->transport.playing = false;
        sp_ui_select(ui, row->object, row->name, SP_APPROACH_IF_UNSEEN);
    }
    if (rest.pressed)
        sp_ui_select(ui, row->object, row->name, SP_APPROACH_NONE);
    if (rest.double_clicked || track.double_clicked)
        ui->selection.approach = SP_APPROACH_FOCUS;
}

void sp_gantt_run(sp_ui *ui, sp_rect rect) {
    const size_t count = ui->shown.lists->rows.count;
    if (count == 0) {
        sp_widget_explain(ui, rect, "No object has a state yet. STATE Truck1 hauling; gives one.");
        return;
    }
    const sp_list list =
        sp_widget_begin_list(ui, "gantt", sp_inset(rect, 0, padding), count, row_height(ui));
    for (size_t i = list.first; i < list.end; i++)
        run_row(ui, sp_list_row(&list, i), i);
    const float playhead = fmaxf(sp_axis_x(&ui->axis, ui->transport.time), (float)ui->axis.left);
    const float right = (float)(ui->axis.left + ui->axis.width);
    for (size_t i = list.first; i < list.end; i++) {
        const sp_rect track = sp_timeline_lane(ui, sp_list_row(&list, i)).track;
        sp_draw_fill(ui->canvas, (sp_rect){playhead, track.y, right - playhead, track.height}, 0,
                     sp_color_faded(SP_COLOR_PANEL, 110));
    }
    sp_timeline_draw_playhead(ui, rect);
    sp_widget_end_list();
}

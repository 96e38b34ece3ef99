// Each STAT along the timeline, up to the playhead.
#include "ui/chart.h"
#include "ui/interface/panels.h"
#include "ui/names.h"

static const float row_height = 76, padding = 4;

float sp_charts_height(const sp_ui *ui) {
    return fmaxf((float)ui->shown.frame->stat_count, 1) * row_height + 2 * padding + 1;
}

static void describe_pointer(sp_ui *ui, sp_rect track, const sp_stat *stat) {
    const double time = sp_axis_time(&ui->axis, ui->controls.pointer.x);
    sp_sample sample;
    sp_trace_series(ui->shown.trace, stat->name, ui->shown.progress.start, time, &sample, 1);
    if (!isnan(sample.last))
        sp_widget_tip(ui, (sp_rect){ui->controls.pointer.x, track.y, 0, track.height}, NULL,
                      "%s %.60s at %s", sp_number(sample.last).text, stat->unit,
                      sp_clock_time(&ui->shown.progress, time, 0).text);
}

// A line over each of the timeline's ticks.
static void draw_time_grid(const sp_ui *ui, sp_rect track) {
    const sp_time_ticks ticks = sp_axis_ticks(&ui->axis, &ui->shown.progress);
    for (int i = 0; i < ticks.count; i++) {
        const float x = sp_axis_x(&ui->axis, ticks.first + i * ticks.step);
        sp_draw_fill(ui->canvas, (sp_rect){x, track.y, 1, track.height}, 0, SP_COLOR_RULE);
    }
}

// Writes the name and the value, and gives the lane with `after` as the place for the value axis.
static sp_lane draw_heading(sp_ui *ui, sp_lane lane, const sp_stat *stat) {
    SP_AUTOFREE char *value = sp_stat_text(stat);
    sp_draw_name(ui->canvas, sp_cut_top(&lane.before, 20), SP_PEN(SMALL, SOFT, LEFT), stat->name);
    if (ui->narrow) {
        sp_draw_text(ui->canvas, lane.after, SP_PEN(STRONG, TEXT, RIGHT), value);
        lane.after = (sp_rect){sp_right(lane.track) - 40, lane.track.y, 40, lane.track.height};
    } else {
        sp_draw_text(ui->canvas, sp_cut_top(&lane.before, 26), SP_PEN(LARGE, TEXT, LEFT), value);
    }
    return lane;
}

static void run_row(sp_ui *ui, sp_rect rect, size_t index) {
    const sp_stat *stat = &ui->shown.frame->stats[index];
    const sp_lane lane = draw_heading(ui, sp_timeline_lane(ui, sp_inset(rect, 0, 4)), stat);
    sp_draw_fill(ui->canvas, lane.track, 2, SP_COLOR_WELL);
    draw_time_grid(ui, lane.track);
    const sp_chart chart = {stat->name, 0, ui->axis.span.from, ui->axis.span.to,
                            ui->shown.frame->time};
    sp_chart_draw(ui->canvas, sp_inset(lane.track, 0, 5), lane.after, ui->shown.trace, &chart);
    const sp_mouse mouse = sp_widget_mouse(ui, "chart", index, lane.track);
    if (sp_widget_is_pointed_at(ui, mouse))
        describe_pointer(ui, lane.track, stat);
    sp_timeline_scrub(ui, mouse);
    sp_timeline_wheel(ui, mouse, true);
}

void sp_charts_run(sp_ui *ui, sp_rect rect) {
    const size_t count = ui->shown.frame->stat_count;
    if (count == 0) {
        sp_widget_explain(ui, rect,
                          "There are no stats up to this time. STAT Hauled 60; starts one.");
        return;
    }
    const sp_list list =
        sp_widget_begin_list(ui, "charts", sp_inset(rect, 0, padding), count, row_height);
    for (size_t i = list.first; i < list.end; i++)
        run_row(ui, sp_list_row(&list, i), i);
    sp_timeline_draw_playhead(ui, rect);
    sp_widget_end_list();
}

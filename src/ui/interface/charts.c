// Each STAT along the timeline, up to the playhead, with a line for each run.
#include "ui/chart.h"
#include "ui/interface/panels.h"
#include "ui/names.h"

static const float padding = 4;

static float row_height(const sp_ui *ui) {
    return 76 + (ui->narrow ? SP_LANE_HEADING : 0);
}

// Runs that are compared have all their rows from the start, so that their panes keep one size.
static sp_stat_names charted_stats(const sp_ui *ui) {
    sp_stat_names names = sp_runs_stat_names(&ui->runs);
    if (ui->runs.count == 1)
        names.count = MIN(names.count, (uint32_t)ui->shown.frame->stat_count);
    return names;
}

float sp_charts_height(const sp_ui *ui) {
    sp_stat_names names = charted_stats(ui);
    const uint32_t rows = MAX(names.count, 1);
    sp_release(&names);
    return (float)rows * row_height(ui) + 2 * padding + 1;
}

static void describe_pointer(sp_ui *ui, sp_rect track, const char *name) {
    const double time = sp_axis_time(&ui->axis, ui->controls.pointer.x);
    const bool is_alone = ui->runs.count == 1;
    sp_string text = {0};
    for (uint32_t i = 0; i < ui->runs.count; i++) {
        const sp_shown_trace *run = &ui->runs.items[i];
        const sp_stat *stat = sp_run_stat(run, name);
        sp_sample sample;
        sp_trace_series(run->trace, name, run->progress.start, sp_runs_time(&ui->runs, i, time),
                        &sample, 1);
        if (!isnan(sample.last))
            sp_string_append_format(&text, "%.60s%s%s %.30s%s", is_alone ? "" : run->name,
                                    is_alone ? "" : ": ", sp_number(sample.last).text,
                                    stat ? stat->unit : "", is_alone ? " " : "\n");
    }
    if (text.count > 0)
        sp_widget_tip(ui, (sp_rect){ui->controls.pointer.x, track.y, 0, track.height}, NULL,
                      "%sat %s", text.items, sp_clock_time(&ui->shown.progress, time, 0).text);
    sp_release(&text);
}

// A line over each of the timeline's ticks.
static void draw_time_grid(const sp_ui *ui, sp_rect track) {
    const sp_time_ticks ticks = sp_axis_ticks(&ui->axis, &ui->shown.progress);
    for (int i = 0; i < ticks.count; i++) {
        const float x = sp_axis_x(&ui->axis, ticks.first + i * ticks.step);
        sp_draw_fill(ui->canvas, (sp_rect){x, track.y, 1, track.height}, 0, SP_COLOR_RULE);
    }
}

static void draw_lone_value(sp_ui *ui, sp_lane lane, const char *name) {
    const char *value = sp_stat_text(sp_run_stat(&ui->shown, name), &(sp_text){0});
    if (ui->narrow)
        sp_draw_text(ui->canvas, lane.after, SP_PEN(STRONG, TEXT, RIGHT), value);
    else
        sp_draw_text(ui->canvas, sp_cut_top(&lane.before, 26), SP_PEN(LARGE, TEXT, LEFT), value);
}

// Writes the name and the values, and gives the lane with `after` as the place for the value axis.
static sp_lane draw_heading(sp_ui *ui, sp_lane lane, const char *name) {
    const uint32_t count = ui->runs.count;
    if (ui->narrow && count > 1) {
        lane.after = sp_enclosing(lane.before, lane.after);
        lane.before = sp_cut_left(&lane.after, lane.after.width / (float)(count + 1));
    }
    sp_draw_name(ui->canvas, sp_cut_top(&lane.before, 20), SP_PEN(SMALL, SOFT, LEFT), name);
    if (count == 1)
        draw_lone_value(ui, lane, name);
    else if (ui->narrow)
        sp_chart_draw_values(ui->canvas, lane.after, &ui->runs, name, count);
    else
        sp_chart_draw_values(ui->canvas, sp_cut_top(&lane.before, 42), &ui->runs, name,
                             (count + 1) / 2);
    if (ui->narrow)
        lane.after = (sp_rect){sp_right(lane.track) - 32, lane.track.y, 32, lane.track.height};
    return lane;
}

static void run_row(sp_ui *ui, sp_rect rect, size_t index, const char *stat) {
    const sp_lane lane = draw_heading(ui, sp_timeline_lane(ui, sp_inset(rect, 0, 4)), stat);
    sp_draw_fill(ui->canvas, lane.track, 2, SP_COLOR_WELL);
    draw_time_grid(ui, lane.track);
    const sp_chart chart = {stat, 0, ui->axis.span.from, ui->axis.span.to, ui->transport.time};
    sp_chart_draw(ui->canvas, sp_inset(lane.track, 0, 5), lane.after, &ui->runs, &chart);
    const sp_mouse mouse = sp_widget_mouse(ui, "chart", index, lane.track);
    if (sp_widget_is_pointed_at(ui, mouse))
        describe_pointer(ui, lane.track, stat);
    sp_timeline_scrub(ui, mouse);
    sp_timeline_wheel(ui, mouse, true);
}

void sp_charts_run(sp_ui *ui, sp_rect rect) {
    sp_stat_names names = charted_stats(ui);
    const size_t count = names.count;
    if (count == 0) {
        sp_release(&names);
        sp_widget_explain(ui, rect,
                          "There are no stats up to this time. STAT Hauled 60; starts one.");
        return;
    }
    const sp_list list =
        sp_widget_begin_list(ui, "charts", sp_inset(rect, 0, padding), count, row_height(ui));
    for (size_t i = list.first; i < list.end; i++)
        run_row(ui, sp_list_row(&list, i), i, names.items[i]);
    sp_release(&names);
    sp_timeline_draw_playhead(ui, rect);
    sp_widget_end_list();
}

#include "ui/chart.h"

#include "engine/inspect.h"
#include "ui/axis.h"

enum { MOST_SAMPLES = 1024 };

static const float label_height = 14, value_axis_width = 38;

typedef struct chart_series {
    sp_sample samples[MOST_SAMPLES];
    size_t count;
    double columns; // across the whole plot
} chart_series;

static void sample(sp_trace *trace, const sp_chart *chart, double from, double to,
                   sp_sample *samples, size_t count) {
    if (chart->stat)
        sp_trace_series(trace, chart->stat, from, to, samples, count);
    else
        sp_trace_node_queue(trace, chart->node, from, to, samples, count);
}

// Columns keep their stretches of time as the playhead moves, so that they do not shimmer.
static void read_series(chart_series *series, sp_trace *trace, const sp_chart *chart,
                        float pixels) {
    const double until = fmin(chart->until, chart->to);
    series->count = 0;
    series->columns = 1;
    if (until <= chart->from || pixels < 1)
        return;
    const double columns = fmin(floorf(pixels), MOST_SAMPLES);
    const double stretch = (chart->to - chart->from) / columns;
    const size_t whole = (size_t)fmin((until - chart->from) / stretch, columns - 1);
    const double split = chart->from + (double)whole * stretch;
    if (whole > 0)
        sample(trace, chart, chart->from, split, series->samples, whole);
    sample(trace, chart, fmin(split, until), until, series->samples + whole, 1);
    series->count = whole + 1;
    series->columns = columns;
}

// The chart on a run's own clock. The run's line stops where the run ends.
static sp_chart chart_for_run(sp_chart chart, const sp_runs *runs, uint32_t run) {
    chart.from += sp_runs_offset(runs, run);
    chart.to += sp_runs_offset(runs, run);
    chart.until = sp_runs_time(runs, run, chart.until);
    return chart;
}

static sp_value_axis value_axis_of(const chart_series *lines, uint32_t count, const sp_chart *chart,
                                   float height) {
    double low = 0;
    double high = 0;
    for (const chart_series *series = lines; series < lines + count; series++) {
        for (size_t i = 0; i < series->count; i++) {
            low = fmin(low, series->samples[i].low);
            high = fmax(high, series->samples[i].high);
        }
    }
    return sp_value_axis_for(low, high, chart->stat ? 0 : 1, (int)(height / label_height));
}

static float height_of(sp_rect plot, sp_value_axis axis, double value) {
    const double share = (value / axis.step - axis.first) / (axis.last - axis.first);
    return sp_bottom(plot) - plot.height * (float)CLAMP(share, 0, 1);
}

static void draw_value_axis(sp_canvas *canvas, sp_rect plot, sp_rect values, sp_value_axis axis) {
    const sp_pen pen = values.x < plot.x ? SP_PEN(SMALL, SOFT, RIGHT) : SP_PEN(SMALL, SOFT, LEFT);
    for (int tick = axis.first; tick <= axis.last; tick++) {
        const float y = height_of(plot, axis, tick * axis.step);
        sp_draw_fill(canvas, (sp_rect){plot.x, y, plot.width, 1}, 0,
                     tick == 0 ? SP_COLOR_FAINT : SP_COLOR_RULE);
        sp_draw_text(canvas, (sp_rect){values.x, y - label_height / 2, values.width, label_height},
                     pen, sp_value_axis_label(axis, tick).text);
    }
}

// A lone line is shaded beneath. Of several, the earlier are thicker, so that equal lines all show.
static void draw_series(const sp_canvas *canvas, sp_rect plot, sp_value_axis axis,
                        const chart_series *series, uint32_t run, uint32_t run_count) {
    const float reach = 1 + 0.6F * (float)(run_count - 1 - run) / (float)MAX(run_count - 1, 1);
    const float zero = height_of(plot, axis, 0);
    const float width = plot.width / (float)series->columns;
    for (size_t i = 0; i < series->count; i++) {
        const sp_sample *now = &series->samples[i];
        if (isnan(now->low))
            continue;
        const float x = plot.x + (float)i * width;
        const double before = i > 0 ? now[-1].last : NAN;
        const float top = height_of(plot, axis, fmax(now->high, before));
        const float bottom = height_of(plot, axis, fmin(now->low, before));
        if (run_count == 1)
            sp_draw_fill(canvas, (sp_rect){x, fminf(top, zero), width, fabsf(zero - top)}, 0,
                         sp_color_faded(sp_run_color(run), 48));
        sp_draw_fill(canvas, (sp_rect){x, top - reach, width, bottom - top + 2 * reach}, 0,
                     sp_run_color(run));
    }
}

void sp_chart_draw(sp_canvas *canvas, sp_rect plot, sp_rect values, const sp_runs *runs,
                   const sp_chart *chart) {
    chart_series lines[SP_MOST_RUNS];
    for (uint32_t run = 0; run < runs->count; run++) {
        const sp_chart own = chart_for_run(*chart, runs, run);
        read_series(&lines[run], runs->items[run].trace, &own, plot.width * canvas->scale);
    }
    const sp_value_axis axis = value_axis_of(lines, runs->count, chart, plot.height);
    draw_value_axis(canvas, plot, values, axis);
    for (uint32_t run = 0; run < runs->count; run++)
        draw_series(canvas, plot, axis, &lines[run], run, runs->count);
}

// The times at the two ends, which is all that a chart as narrow as a card has room for.
static void draw_time_axis(sp_canvas *canvas, sp_rect row, const sp_runs *runs,
                           const sp_chart *chart) {
    const sp_progress progress = sp_runs_progress(runs);
    const bool dated = progress.has_epoch && chart->to - chart->from >= 86400;
    for (int end = 0; end < 2; end++) {
        const double time = end ? chart->to : chart->from;
        const sp_text label =
            dated ? sp_clock_day(&progress, time) : sp_clock_time(&progress, time, 0);
        sp_draw_fill(canvas, (sp_rect){end ? sp_right(row) - 1 : row.x, row.y, 1, 4}, 0,
                     SP_COLOR_FAINT);
        sp_draw_text(canvas, (sp_rect){row.x, row.y + 4, row.width, label_height},
                     end ? SP_PEN(SMALL, SOFT, RIGHT) : SP_PEN(SMALL, SOFT, LEFT), label.text);
    }
}

void sp_chart_draw_with_axes(sp_canvas *canvas, sp_rect rect, const sp_runs *runs,
                             const sp_chart *chart) {
    sp_rect values = sp_cut_left(&rect, value_axis_width);
    sp_cut_right(&values, 4);
    sp_cut_top(&rect, label_height / 2);
    draw_time_axis(canvas, sp_cut_bottom(&rect, label_height + 4), runs, chart);
    sp_chart_draw(canvas, rect, values, runs, chart);
}

void sp_chart_draw_values(sp_canvas *canvas, sp_rect rect, const sp_runs *runs, const char *stat,
                          uint32_t columns) {
    const uint32_t rows = (runs->count + columns - 1) / columns;
    const sp_point size = {fminf(rect.width / (float)columns, 120), rect.height / (float)rows};
    for (uint32_t run = 0; run < runs->count; run++) {
        const sp_stat *own = sp_run_stat(&runs->items[run], stat);
        const char *value = own ? sp_stat_text(own, &(sp_text){0}) : "-";
        const div_t place = div((int)run, (int)columns);
        sp_draw_text(canvas,
                     (sp_rect){rect.x + (float)place.rem * size.x,
                               rect.y + (float)place.quot * size.y, size.x - 4, size.y},
                     (sp_pen){SP_FACE_STRONG, sp_run_color(run), SP_ALIGN_LEFT}, value);
    }
}

double sp_state_times_total(const sp_state_time *times, size_t count) {
    double total = 0;
    for (size_t i = 0; i < count; i++)
        total += times[i].seconds;
    return total;
}

void sp_chart_shares(const sp_canvas *canvas, sp_rect rect, const sp_frame *frame,
                     const sp_state_time *times, size_t count) {
    const double total = sp_state_times_total(times, count);
    const double width = rect.width;
    sp_draw_fill(canvas, rect, 0, SP_COLOR_RULE);
    for (size_t i = 0; i < count && total > 0; i++)
        sp_draw_fill(canvas, sp_cut_left(&rect, (float)(width * times[i].seconds / total)), 0,
                     sp_color_of(frame->states[times[i].state].color));
}

const char *sp_stat_text(const sp_stat *stat, sp_text *room) {
    if (stat->text)
        return stat->text;
    *room = sp_print("%s%s%s", sp_number(stat->number).text, *stat->unit ? " " : "", stat->unit);
    return room->text;
}

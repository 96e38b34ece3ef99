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

static sp_value_axis value_axis_of(const chart_series *series, const sp_chart *chart,
                                   float height) {
    double low = 0;
    double high = 0;
    for (size_t i = 0; i < series->count; i++) {
        low = fmin(low, series->samples[i].low);
        high = fmax(high, series->samples[i].high);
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

static void draw_series(const sp_canvas *canvas, sp_rect plot, sp_value_axis axis,
                        const chart_series *series) {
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
        sp_draw_fill(canvas, (sp_rect){x, fminf(top, zero), width, fabsf(zero - top)}, 0,
                     sp_color_faded(SP_COLOR_DATA, 48));
        sp_draw_fill(canvas, (sp_rect){x, top - 1, width, bottom - top + 2}, 0, SP_COLOR_DATA);
    }
}

void sp_chart_draw(sp_canvas *canvas, sp_rect plot, sp_rect values, sp_trace *trace,
                   const sp_chart *chart) {
    chart_series series;
    read_series(&series, trace, chart, plot.width * canvas->scale);
    const sp_value_axis axis = value_axis_of(&series, chart, plot.height);
    draw_value_axis(canvas, plot, values, axis);
    draw_series(canvas, plot, axis, &series);
}

// The times at the two ends, which is all that a chart as narrow as a card has room for.
static void draw_time_axis(sp_canvas *canvas, sp_rect row, sp_trace *trace, const sp_chart *chart) {
    const sp_progress progress = sp_trace_progress(trace);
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

void sp_chart_draw_with_axes(sp_canvas *canvas, sp_rect rect, sp_trace *trace,
                             const sp_chart *chart) {
    sp_rect values = sp_cut_left(&rect, value_axis_width);
    sp_cut_right(&values, 4);
    sp_cut_top(&rect, label_height / 2);
    draw_time_axis(canvas, sp_cut_bottom(&rect, label_height + 4), trace, chart);
    sp_chart_draw(canvas, rect, values, trace, chart);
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

char *sp_stat_text(const sp_stat *stat) {
    if (stat->text)
        return sp_copy_text(stat->text);
    return sp_format("%s%s%s", sp_number(stat->number).text, *stat->unit ? " " : "", stat->unit);
}

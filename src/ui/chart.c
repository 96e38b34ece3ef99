#include "ui/chart.h"

#include "engine/inspect.h"

#include <glib.h>

enum { MOST_SAMPLES = 1024 };

// The range includes 0, so that heights can be compared.
static sp_chart_range range_of(const sp_sample *samples, size_t count) {
    sp_chart_range range = {NAN, NAN};
    for (size_t i = 0; i < count; i++)
        range =
            (sp_chart_range){fmin(range.low, samples[i].low), fmax(range.high, samples[i].high)};
    if (isnan(range.low))
        return range;
    range = (sp_chart_range){fmin(range.low, 0), fmax(range.high, 0)};
    return range.low < range.high ? range : (sp_chart_range){0, 1};
}

static float height_of(sp_rect rect, sp_chart_range range, double value) {
    return rect.y + rect.height * (float)((range.high - value) / (range.high - range.low));
}

sp_chart_range sp_chart_draw(const sp_canvas *canvas, sp_rect rect, sp_trace *trace,
                             const sp_chart *chart) {
    const double until = fmin(chart->until, chart->to);
    if (until <= chart->from || rect.width < 1)
        return (sp_chart_range){NAN, NAN};
    // Columns keep their stretches of time as the playhead moves, so that they do not shimmer.
    const double columns = fmin(floorf(rect.width), MOST_SAMPLES);
    const double stretch = (chart->to - chart->from) / columns;
    const size_t whole = (size_t)fmin((until - chart->from) / stretch, columns - 1);
    const double split = chart->from + (double)whole * stretch;
    sp_sample samples[MOST_SAMPLES];
    if (whole > 0)
        sp_trace_series(trace, chart->name, chart->from, split, samples, whole);
    sp_trace_series(trace, chart->name, fmin(split, until), until, samples + whole, 1);
    const sp_chart_range range = range_of(samples, whole + 1);
    const float width = rect.width / (float)columns;
    for (size_t i = 0; i <= whole; i++) {
        if (isnan(samples[i].low))
            continue;
        const float x = rect.x + (float)i * width;
        const double before = i > 0 ? samples[i - 1].last : NAN;
        const float top = height_of(rect, range, fmax(samples[i].high, before));
        const float bottom = height_of(rect, range, fmin(samples[i].low, before));
        const float zero = height_of(rect, range, 0);
        sp_draw_fill(canvas, (sp_rect){x, fminf(top, zero), width, fabsf(zero - top)}, 0,
                     sp_color_faded(SP_COLOR_DATA, 48));
        sp_draw_fill(canvas, (sp_rect){x, top - 1, width, bottom - top + 2}, 0, SP_COLOR_DATA);
    }
    return range;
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
    return g_strconcat(sp_number(stat->number).text, *stat->unit ? " " : "", stat->unit, NULL);
}

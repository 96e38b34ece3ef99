#include "ui/axis.h"

#include <math.h>

static const double shortest = 0.05; // seconds across the axis

static double length_of(const sp_axis *axis) {
    return axis->span.to - axis->span.from;
}

void sp_axis_fit(sp_axis *axis, const sp_progress *progress) {
    const double length = length_of(axis);
    if (axis->zoomed && length < progress->end - progress->start) {
        if (axis->span.from < progress->start)
            axis->span = (sp_time_span){progress->start, progress->start + length};
        else if (axis->span.to > progress->end)
            axis->span = (sp_time_span){progress->end - length, progress->end};
        return;
    }
    const double least = fmax(1, fabs(progress->start) * 1e-9);
    axis->zoomed = false;
    axis->span = (sp_time_span){
        progress->start, progress->end > progress->start ? progress->end : progress->start + least};
}

void sp_axis_zoom(sp_axis *axis, const sp_progress *progress, double x, double factor) {
    const double share = CLAMP((x - axis->left) / axis->width, 0, 1);
    const double pivot = axis->span.from + share * length_of(axis);
    const double length = fmax(length_of(axis) * factor, fmax(shortest, fabs(pivot) * 1e-11));
    axis->span = (sp_time_span){pivot - share * length, pivot + (1 - share) * length};
    axis->zoomed = true;
    sp_axis_fit(axis, progress);
}

static void shift(sp_axis *axis, const sp_progress *progress, double seconds) {
    axis->span = (sp_time_span){axis->span.from + seconds, axis->span.to + seconds};
    sp_axis_fit(axis, progress);
}

void sp_axis_pan(sp_axis *axis, const sp_progress *progress, double distance) {
    shift(axis, progress, -distance / axis->width * length_of(axis));
}

void sp_axis_reveal(sp_axis *axis, const sp_progress *progress, double time) {
    if (time > axis->span.to)
        shift(axis, progress, time - axis->span.from - 0.1 * length_of(axis));
    else if (time < axis->span.from)
        shift(axis, progress, time - axis->span.to + 0.1 * length_of(axis));
}

float sp_axis_x(const sp_axis *axis, double time) {
    const double share = (time - axis->span.from) / length_of(axis);
    return (float)(axis->left + axis->width * CLAMP(share, -1, 2));
}

double sp_axis_time(const sp_axis *axis, double x) {
    const double share = (x - axis->left) / axis->width;
    if (share <= 0 || share >= 1)
        return share <= 0 ? axis->span.from : axis->span.to;
    // Whole milliseconds divided by 1000 are the very numbers that typing them would give.
    const double step = sp_round_step(fmax(1000 * length_of(axis) / axis->width / 2, 1));
    const double time = axis->span.from + share * length_of(axis);
    return round(time * 1000 / step) * step / 1000;
}

double sp_axis_tick_step(const sp_axis *axis, double spacing) {
    static const double steps[] = {1,   2,   5,    10,   15,   30,    60,    120,  300,
                                   600, 900, 1800, 3600, 7200, 10800, 21600, 43200};
    const double day = 86400;
    const double least = length_of(axis) * spacing / axis->width;
    if (least < 1)
        return sp_round_step(least);
    for (size_t i = 0; i < SP_COUNT_OF(steps); i++)
        if (steps[i] >= least)
            return steps[i];
    return day * sp_round_step(fmax(least / day, 1));
}

sp_time_ticks sp_axis_ticks(const sp_axis *axis, const sp_progress *progress) {
    const double spacing = 84;
    const double step = sp_axis_tick_step(axis, spacing);
    const double midnight = progress->has_epoch ? fmod(progress->epoch, 86400) : 0;
    const double first = ceil((axis->span.from + midnight) / step) * step - midnight;
    const double count = fmin(floor((axis->span.to - first) / step), axis->width / spacing) + 1;
    return (sp_time_ticks){first, step, (int)fmax(count, 0)};
}

sp_value_axis sp_value_axis_for(double low, double high, double least_step, int intervals) {
    const double farthest = 1e300; // so that the steps stay finite
    low = CLAMP(low, -farthest, 0);
    high = CLAMP(high, 0, farthest);
    if (high - low < 1 / farthest)
        return (sp_value_axis){1, 0, 1};
    intervals = MAX(intervals, 2);
    sp_value_axis axis = {.step = sp_round_step(fmax((high - low) / intervals, least_step))};
    for (;;) {
        axis.first = (int)floor(low / axis.step + 1e-9);
        axis.last = (int)ceil(high / axis.step - 1e-9);
        if (axis.last - axis.first <= intervals)
            return axis;
        axis.step = sp_round_step(1.5 * axis.step);
    }
}

sp_text sp_value_axis_label(sp_value_axis axis, int tick) {
    static const char *const prefixes[] = {"", "k", "M", "G", "T"};
    const double largest = axis.step * MAX(axis.last, -axis.first);
    const int thousands = largest < 1e4 || tick == 0 ? 0 : (int)(log10(largest) / 3);
    if (thousands >= (int)SP_COUNT_OF(prefixes))
        return sp_print("%.3g", tick * axis.step);
    return sp_print("%.4g%s", tick * axis.step / pow(1000, thousands), prefixes[thousands]);
}

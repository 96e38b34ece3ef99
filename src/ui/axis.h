// The span of time that the timeline shows, the mapping between time and x, and a chart's values.
#pragma once

#include "ui/clock.h"
#include "ui/transport.h"

typedef struct sp_axis {
    sp_time_span span;
    bool zoomed;
    double left, width; // on the canvas
} sp_axis;

// Shows the whole trace, or keeps a zoomed axis within the trace.
void sp_axis_fit(sp_axis *axis, const sp_progress *progress);

// Multiplies the span shown by `factor`, leaving the time at `x` in place.
void sp_axis_zoom(sp_axis *axis, const sp_progress *progress, double x, double factor);
void sp_axis_pan(sp_axis *axis, const sp_progress *progress, double distance);

// Scrolls by a page if `time` is off the axis.
void sp_axis_reveal(sp_axis *axis, const sp_progress *progress, double time);

// A time far off the axis comes out a little way past its end.
float sp_axis_x(const sp_axis *axis, double time);

// The roundest time at `x`. At or past an end of the axis, the time of that end.
double sp_axis_time(const sp_axis *axis, double x);

// Seconds between ticks at least `spacing` apart, as a clock would count them.
double sp_axis_tick_step(const sp_axis *axis, double spacing);

typedef struct sp_time_ticks {
    double first, step;
    int count;
} sp_time_ticks;

// The timeline's ticks, at round times of the clock.
sp_time_ticks sp_axis_ticks(const sp_axis *axis, const sp_progress *progress);

// The ticks of a chart's values: the multiples of `step` from number `first` to number `last`.
typedef struct sp_value_axis {
    double step;
    int first, last;
} sp_value_axis;

// The finest round ticks that span 0, `low` and `high` in at most `intervals`, or else in two.
sp_value_axis sp_value_axis_for(double low, double high, double least_step, int intervals);

// Short enough for a narrow column: "250", "40k", "1.5M".
sp_text sp_value_axis_label(sp_value_axis axis, int tick);

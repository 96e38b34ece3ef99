// The span of time that the timeline shows, and the mapping between time and x.
#pragma once

#include "ui/transport.h"

typedef struct sp_axis {
    sp_length_or_zero span;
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

// The stretch of time that the timeline shows, and where each moment falls on it.
#pragma once

#include "ui/transport.h"

typedef struct sp_axis {
    sp_span span;
    bool zoomed;
    double left, width; // on the canvas
} sp_axis;

// Shows the whole trace, or keeps a zoomed axis within it.
void sp_axis_fit(sp_axis *axis, const sp_progress *progress);

// Multiplies the stretch shown by `factor`, leaving the time at `x` where it is.
void sp_axis_zoom(sp_axis *axis, const sp_progress *progress, double x, double factor);
void sp_axis_pan(sp_axis *axis, const sp_progress *progress, double distance);

// Turns the page if the time is off it.
void sp_axis_reveal(sp_axis *axis, const sp_progress *progress, double time);

// A time far off the axis comes out a little way past its end.
float sp_axis_x(const sp_axis *axis, double time);

// The roundest time under the pointer. At or past an end of the axis, it is that end.
double sp_axis_time(const sp_axis *axis, double x);

// Seconds between ticks at least `spacing` apart, as a clock would count them.
double sp_axis_tick_step(const sp_axis *axis, double spacing);

// Charts of STATs, of queues and of time in states, shared by the overlays and the panels.
#pragma once

#include "ui/canvas.h"
#include "ui/clock.h"
#include "ui/runs.h"

typedef struct sp_chart {
    const char *stat; // the name of a STAT, or NULL for the queue at `node`
    size_t node;      // an index into the frame's nodes
    double from, to;  // the times at the left and right edges
    double until;     // nothing is drawn past this time
} sp_chart;

// Draws a line for each run in `plot`, over a grid of round values. These are written in `values`,
// a column on either side of the plot.
void sp_chart_draw(sp_canvas *canvas, sp_rect plot, sp_rect values, const sp_runs *runs,
                   const sp_chart *chart);

// Divides `rect` among the plot, its value axis and a time axis.
void sp_chart_draw_with_axes(sp_canvas *canvas, sp_rect rect, const sp_runs *runs,
                             const sp_chart *chart);

// Writes each run's present value of a STAT in the run's colour, in a grid of so many columns.
void sp_chart_draw_values(sp_canvas *canvas, sp_rect rect, const sp_runs *runs, const char *stat,
                          uint32_t columns);

// One bar, divided among the states in proportion to their times.
void sp_chart_shares(const sp_canvas *canvas, sp_rect rect, const sp_frame *frame,
                     const sp_state_time *times, size_t count);

double sp_state_times_total(const sp_state_time *times, size_t count);

// A STAT's value and unit. A number is written in `room`.
const char *sp_stat_text(const sp_stat *stat, sp_text *room);

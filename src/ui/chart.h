// Charts of STATs and of time in states, shared by the overlays and the panels.
#pragma once

#include "ui/canvas.h"
#include "ui/clock.h"

typedef struct sp_chart {
    const char *name; // of a STAT
    double from, to;  // the times at the left and right edges
    double until;     // nothing is drawn past this time
} sp_chart;

typedef struct sp_chart_range {
    double low, high;
} sp_chart_range;

// Returns the values at the bottom and top edges, or NANs if there was nothing to draw.
sp_chart_range sp_chart_draw(const sp_canvas *canvas, sp_rect rect, sp_trace *trace,
                             const sp_chart *chart);

// One bar, divided among the states in proportion to their times.
void sp_chart_shares(const sp_canvas *canvas, sp_rect rect, const sp_frame *frame,
                     const sp_state_time *times, size_t count);

double sp_state_times_total(const sp_state_time *times, size_t count);

// A STAT's value and unit. The caller frees the text.
char *sp_stat_text(const sp_stat *stat);

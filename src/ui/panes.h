// Where each run's picture goes, when several are shown side by side. Lengths are pixels.
#pragma once

#include "ui/canvas.h"
#include "ui/runs.h"

typedef struct sp_panes {
    sp_size whole;
    sp_size size; // of every scene
    sp_rect scenes[SP_MOST_RUNS], titles[SP_MOST_RUNS];
    sp_rect charts; // under the panes of a picture; otherwise empty
} sp_panes;

// One pane that fills the picture.
sp_panes sp_whole_pane(sp_size size);

// Divides an area among some runs: in a row, a column or a square, whichever gives larger panes.
// With no room for titles, there is no gap between the panes either.
sp_panes sp_panes_in(sp_size whole, sp_rect area, uint32_t count, float title_height);

// The panes of a still or a video that has these SP_OVERLAY_ bits. They do not depend on the time.
sp_panes sp_panes_of_picture(const sp_runs *runs, sp_size size, unsigned overlays);

// Draws each run's name, colour and time over its pane.
void sp_panes_draw_titles(sp_canvas *canvas, const sp_panes *panes, const sp_runs *runs);

// Draws a chart of each STAT up to `time`, with a line for each run.
void sp_panes_draw_charts(sp_canvas *canvas, const sp_panes *panes, const sp_runs *runs,
                          double time);

// The window's loop, with no window: a viewer of one trace, in a headless context.
#pragma once

#include "app/headless.h"
#include "support/replay.h"
#include "ui/interface/viewer.h"

typedef struct viewing {
    sp_headless *headless;
    replay *run;
    sp_trace_lists *lists;
    sp_playback *playback;
    sp_viewer *viewer;
    sp_size size;
} viewing;

// Plays a file, and holds the frame rate.
viewing viewing_open(const char *path, sp_size size, sp_quality quality);
void viewing_close(viewing *view);

// The three steps of one turn of the loop, in order. The first puts the playhead at a time.
void viewing_build(const viewing *view, double time);
void viewing_draw_scene(const viewing *view);
void viewing_draw_interface(const viewing *view);

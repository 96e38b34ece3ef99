// The scale of the colours of cut and fill, in the trace's length unit.
#pragma once

#include "render/cut_fill.h"
#include "ui/overlay.h"

// The range to draw a frame with, in metres; 0 if the view is off. A range that suits the frame is
// the least of 1, 2, 5, 10… of the trace's unit that covers its deepest cut and its highest fill.
double sp_cut_fill_range(sp_cut_fill_view view, sp_trace *trace, const sp_frame *frame);

// Draws the scale in the bottom right corner of `room`, clear of what is placed, and returns its
// rectangle.
sp_rect sp_cut_fill_scale_draw(sp_canvas *canvas, sp_rect room, const sp_overlay *overlay,
                               const sp_label_rects *placed);

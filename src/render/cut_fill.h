// Colours the ground by how far it has been cut or filled since the start of the trace.
#pragma once

#include "siteplay/frame.h"

// What the user has asked for.
typedef struct sp_cut_fill_view {
    bool on;
    double range; // in the trace's unit; 0 to suit each frame
} sp_cut_fill_view;

// The range is divided into this many equal bands of cut, and as many of fill.
enum { SP_CUT_FILL_BANDS = 5 };

// The sRGB colour of each band, from the deepest cut to the highest fill.
extern const float sp_cut_fill_colors[2 * SP_CUT_FILL_BANDS][3];

// Whether the ground anywhere is more than `metres` above or below where it was at the start.
bool sp_ground_has_moved(const sp_frame *frame, double metres);

// The card that gives the volumes done and planned of each cut and embankment.
#pragma once

#include "siteplay/deposit.h"
#include "ui/overlay.h"

enum { SP_MOST_PROGRESS_ROWS = 24 };

// The earthworks that have a row of their own, in order of creation. If there is no room for all,
// those under way come first, then those not begun, and the card adds totals and counts the rest.
typedef struct sp_progress_rows {
    const sp_earthwork *shown[SP_MOST_PROGRESS_ROWS];
    size_t count;
    sp_earthwork totals[2]; // of all cuts and of all embankments, if there are any
    size_t total_count;
    float height; // of the card; 0 for no card
} sp_progress_rows;

sp_progress_rows sp_progress_rows_for(const sp_frame *frame, float room);

// The height of the card with a row for each of `count` earthworks.
float sp_progress_full_height(size_t count);

// Draws the card in the top left corner of `room`, and reserves its place. A click on an
// earthwork's row finds the earthwork's name there.
void sp_progress_draw(sp_canvas *canvas, sp_rect room, const sp_overlay *overlay,
                      sp_label_rects *placed);

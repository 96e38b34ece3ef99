// The scale bar and the north arrow of a plan view.
#pragma once

#include "ui/overlay.h"

// Draws both on one card in the bottom right corner of `room`, clear of the cards that are placed.
// Returns the card's rectangle.
sp_rect sp_scale_bar_draw(sp_canvas *canvas, sp_rect room, const sp_overlay *overlay,
                          const sp_label_rects *placed);

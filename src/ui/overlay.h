// What is written over the scene: the clock, the legend, stats, labels and the caption.
#pragma once

#include "ui/canvas.h"
#include "ui/stage.h"

#define SP_CARD_WIDTH 192.0F

enum { SP_MOST_LABELS = 96 };

// The places that are taken, each with the object whose label is there, or SP_NO_ID for a card.
typedef struct sp_placed {
    sp_rect rects[SP_MOST_LABELS];
    sp_id objects[SP_MOST_LABELS];
    size_t count;
} sp_placed;

typedef struct sp_overlay {
    sp_trace *trace;
    const sp_frame *frame;
    const sp_shot *shot;
    unsigned parts; // SP_OVERLAY_ bits
    sp_rect area;   // the part of the canvas that is free
} sp_overlay;

void sp_overlay_draw(sp_canvas *canvas, const sp_overlay *overlay, sp_placed *placed);

// Draws in the top left corner of `room`, and gives the place taken, which may be empty.
sp_rect sp_legend_draw(sp_canvas *canvas, sp_rect room, const sp_frame *frame);

// Adds as many labels and state badges as stay clear of what is placed; the rest become dots.
void sp_labels_draw(sp_canvas *canvas, const sp_overlay *overlay, sp_placed *placed);

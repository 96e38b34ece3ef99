// What is written over the scene: the clock, the legend, stats, labels and the caption.
#pragma once

#include "ui/canvas.h"
#include "ui/legend.h"
#include "ui/stage.h"

// In a narrower window, the legend and the stats would hide the picture.
#define SP_LEAST_WIDTH_FOR_CARDS (3.4F * SP_CARD_WIDTH)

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

// The pixels in a unit, for the overlays of a still or a video.
float sp_overlay_scale(sp_size size);

// The height of the stats' card when each has its chart.
float sp_stats_full_height(size_t count);

// Adds as many labels and state badges as stay clear of what is placed; the rest become dots.
void sp_labels_draw(sp_canvas *canvas, const sp_overlay *overlay, sp_placed *placed);

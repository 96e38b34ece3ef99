// The overlays on the scene: the clock, the legend, stats, progress, scales, labels and the
// caption.
#pragma once

#include "engine/inspect.h"
#include "render/renderer.h"
#include "ui/canvas.h"

// In a narrower window, the legend and the stats would hide the picture.
#define SP_LEAST_WIDTH_FOR_CARDS (3.4F * SP_CARD_WIDTH)

enum {
    SP_OVERLAY_CLOCK = 1,
    SP_OVERLAY_LEGEND = 2,
    SP_OVERLAY_STATS = 4,
    SP_OVERLAY_LABELS = 8,
    SP_OVERLAY_CAPTION = 16,
    SP_OVERLAY_SCALE = 32, // of a plan, and of the colours of cut and fill
    SP_OVERLAY_PROGRESS = 64,
    SP_OVERLAY_ALL = 127,
    SP_OVERLAY_SHORT_LEGEND = 128, // keeps the legend over the site, which lies across the middle
};

enum { SP_MOST_LABELS = 160 };

// What a rectangle of the overlay is about. A card is about nothing.
typedef struct sp_label_subject {
    sp_id object;     // SP_NO_ID but for an object's own badge
    size_t count;     // how many objects a badge speaks for, or how many wait at a node
    const char *node; // the name on a sign or on an earthwork's row, or NULL
} sp_label_subject;

// The occupied rectangles: cards, then signs, then badges.
typedef struct sp_label_rects {
    sp_rect rects[SP_MOST_LABELS];
    sp_label_subject subjects[SP_MOST_LABELS];
    size_t count;
} sp_label_rects;

// Keeps signs and badges off a card or a panel that is drawn before them. Returns `card`.
sp_rect sp_overlay_reserve(sp_label_rects *placed, sp_rect card);

// A place for a card in the bottom right corner of `room`. The card moves over a caption, and to
// the left of a list that reaches down from the top.
sp_rect sp_overlay_corner(sp_rect room, sp_point size, const sp_label_rects *placed);

// False if there is no room in the list.
bool sp_label_rects_add(sp_label_rects *placed, sp_rect rect, sp_label_subject subject);

// The first occupied rectangle that `rect` overlaps or touches, or NULL.
const sp_rect *sp_label_rects_hit(const sp_label_rects *placed, sp_rect rect);

typedef struct sp_overlay {
    sp_trace *trace;
    const sp_frame *frame;
    const sp_render_params *params;
    unsigned parts; // SP_OVERLAY_ bits
    sp_rect area;   // the part of the canvas that is free
} sp_overlay;

void sp_overlay_draw(sp_canvas *canvas, const sp_overlay *overlay, sp_label_rects *placed);

// The pixels in a unit, for the overlays of a still or a video.
float sp_overlay_scale(sp_size size);

// Adds the nodes' signs, and as many labels and state badges as stay clear of what is placed.
void sp_labels_draw(sp_canvas *canvas, const sp_overlay *overlay, sp_label_rects *placed);

// The part of a picture that the bars and overlays leave clear: pixels, about the picture's middle.
typedef struct sp_safe_area {
    double width, height;
} sp_safe_area;

// A site is clear of the cards in the top corners if it lies between the cards, or below the cards.
typedef struct sp_safe_areas {
    sp_safe_area between, below;
} sp_safe_areas;

// The areas do not depend on which overlays are on, so the window, a still and a video agree.
sp_safe_areas sp_safe_areas_of(const sp_site_summary *opening, sp_size size);

// In full, each class has a row for each of its states. The compact form has a bar for each class,
// and the whole fleet's rows as a key. A list that is cut short ends by saying how many more there
// are.
typedef struct sp_legend_layout {
    bool compact;
    size_t classes, states; // how many are shown
    float height;
} sp_legend_layout;

// `rows` counts each state once for each class that has been in it. The fleet counts as a class.
float sp_legend_full_height(size_t classes, size_t rows);
sp_legend_layout sp_legend_layout_for(size_t classes, size_t rows, size_t states, float room);

// Draws the legend in the top left corner of `room`, and returns its rectangle, which may be empty.
sp_rect sp_legend_draw(sp_canvas *canvas, sp_rect room, const sp_frame *frame);

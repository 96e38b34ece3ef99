// Where the objects with a label or a state are in the picture, and the crowds that they form.
#pragma once

#include "base/array.h"
#include "ui/overlay.h"

// An object as it is seen. Lengths are canvas units.
typedef struct sp_figure {
    const sp_object *object;
    sp_point anchor; // its label point
    float top;       // above it in the picture, whichever way it faces
    float size;      // as drawn
    double at_rest;  // seconds since it last moved
    bool settled;    // at rest, or only creeping, as a queue does when it closes up
    bool small;      // too small to read
    bool tinted;     // drawn in its state's colour
    bool in_crowd;
} sp_figure;

// Settled figures in one state, each close to another.
typedef struct sp_crowd {
    int state;
    uint32_t count;
    sp_rect reach;   // the members, and the room around each in which it has neighbours
    sp_point middle; // the mean of the members' anchors
    sp_point anchor; // of the member nearest the middle
    float top;       // of the members that a badge over the middle could cover
} sp_crowd;

typedef struct sp_figures {
    SP_ARRAY(sp_figure) all; // those in the overlay's area, by rising id
    SP_ARRAY(sp_crowd) crowds;
    size_t on_site; // counts those out of the picture too
} sp_figures;

// A crowd's badge is no wider than this.
#define SP_CROWD_BADGE_WIDTH 150.0F

sp_figures sp_figures_of(const sp_canvas *canvas, const sp_overlay *overlay);
void sp_figures_release(sp_figures *figures);

// Fills `crowds` from `all`, and marks the members.
void sp_find_crowds(sp_figures *figures);

// Layout by cutting pieces off a rectangle.
#pragma once

#include "ui/toolkit.h"

#include <math.h>

static inline float sp_right(sp_rect rect) {
    return rect.x + rect.width;
}

static inline float sp_bottom(sp_rect rect) {
    return rect.y + rect.height;
}

static inline sp_point sp_middle(sp_rect rect) {
    return (sp_point){rect.x + rect.width / 2, rect.y + rect.height / 2};
}

// Each cut returns the piece, which is no larger than the rectangle, and leaves the rest in `rect`.
static inline sp_rect sp_cut_left(sp_rect *rect, float width) {
    const sp_rect piece = {rect->x, rect->y, fminf(width, rect->width), rect->height};
    rect->x += piece.width;
    rect->width -= piece.width;
    return piece;
}

static inline sp_rect sp_cut_right(sp_rect *rect, float width) {
    const float taken = fminf(width, rect->width);
    rect->width -= taken;
    return (sp_rect){sp_right(*rect), rect->y, taken, rect->height};
}

static inline sp_rect sp_cut_top(sp_rect *rect, float height) {
    const sp_rect piece = {rect->x, rect->y, rect->width, fminf(height, rect->height)};
    rect->y += piece.height;
    rect->height -= piece.height;
    return piece;
}

static inline sp_rect sp_cut_bottom(sp_rect *rect, float height) {
    const float taken = fminf(height, rect->height);
    rect->height -= taken;
    return (sp_rect){rect->x, sp_bottom(*rect), rect->width, taken};
}

static inline sp_rect sp_inset(sp_rect rect, float x, float y) {
    return (sp_rect){rect.x + x, rect.y + y, fmaxf(rect.width - 2 * x, 0),
                     fmaxf(rect.height - 2 * y, 0)};
}

static inline sp_rect sp_centred(sp_point centre, float width, float height) {
    return (sp_rect){centre.x - width / 2, centre.y - height / 2, width, height};
}

// The rectangle, moved as little as is needed to lie inside `bounds`.
static inline sp_rect sp_kept_inside(sp_rect rect, sp_rect bounds) {
    rect.x = fmaxf(bounds.x, fminf(rect.x, sp_right(bounds) - rect.width));
    rect.y = fmaxf(bounds.y, fminf(rect.y, sp_bottom(bounds) - rect.height));
    return rect;
}

static inline sp_rect sp_enclosing(sp_rect a, sp_rect b) {
    const float x = fminf(a.x, b.x);
    const float y = fminf(a.y, b.y);
    return (sp_rect){x, y, fmaxf(sp_right(a), sp_right(b)) - x,
                     fmaxf(sp_bottom(a), sp_bottom(b)) - y};
}

static inline bool sp_contains(sp_rect rect, sp_point point) {
    return point.x >= rect.x && point.x < sp_right(rect) && point.y >= rect.y &&
           point.y < sp_bottom(rect);
}

static inline bool sp_overlap(sp_rect a, sp_rect b) {
    return a.x < sp_right(b) && b.x < sp_right(a) && a.y < sp_bottom(b) && b.y < sp_bottom(a);
}

// How a magnifier changes an object in one picture: for drawing, picking and labelling alike.
#pragma once

#include "base/macros.h"
#include "render/view.h"
#include "siteplay/frame.h"

// The size in pixels below which an object is too small to read.
static inline double sp_readable_pixels(sp_size picture) {
    return MIN(picture.width, picture.height) / 28.0;
}

// The factor on an object's size, 1 or more, where a metre covers this many pixels.
static inline double sp_magnification(const sp_magnifier *magnifier, sp_size picture,
                                      double pixels_per_metre) {
    const double share = magnifier->share * (double)MIN(picture.width, picture.height);
    const double least = MAX(magnifier->pixels, share);
    const double own = magnifier->size * pixels_per_metre;
    return own > 0 && own < least ? least / own : 1;
}

// Whether an object that is drawn this many pixels wide is all in its state's colour.
static inline bool sp_takes_state_color(const sp_magnifier *magnifier, sp_size picture,
                                        double pixels) {
    return magnifier->color[3] > 0 && pixels < sp_readable_pixels(picture);
}

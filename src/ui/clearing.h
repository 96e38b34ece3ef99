// The part of a picture that the window's bars and the overlays leave clear for the site.
#pragma once

#include "render/view.h"
#include "scene/opening.h"

// In pixels, about the middle of the picture.
typedef struct sp_clearing {
    double width, height;
} sp_clearing;

// A site is clear of the cards in the top corners if it is between them, or if it is below them.
typedef struct sp_clearings {
    sp_clearing between, below;
} sp_clearings;

// They do not depend on which overlays are on, so the window, a still and a video agree.
sp_clearings sp_clearings_of(const sp_opening *opening, sp_size size);

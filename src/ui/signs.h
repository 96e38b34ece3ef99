// A sign for each node, with its name and how many wait there.
#pragma once

#include "base/array.h"
#include "siteplay/stations.h"
#include "ui/overlay.h"

typedef struct sp_sign {
    const sp_node *node;
    sp_point foot;
    sp_point side; // of the foot, on which the sign stands: -1, 0 or 1 each way
    sp_rect plot;  // room for the sign at its largest, which no queue changes
    sp_rect rect;  // the sign as it is now
    float urgency; // from 0 to 1
    bool bottleneck;
} sp_sign;

typedef SP_ARRAY(sp_sign) sp_signs;

// Chooses the signs that are shown, most urgent first, and adds them to `placed`.
sp_signs sp_signs_place(sp_canvas *canvas, const sp_overlay *overlay, sp_label_rects *placed);
void sp_signs_release(sp_signs *signs);

// The posts go first, to pass behind the badges and the signs that they cross.
void sp_signs_draw_posts(const sp_canvas *canvas, const sp_signs *signs,
                         const sp_label_rects *placed);
void sp_signs_draw(sp_canvas *canvas, const sp_signs *signs);

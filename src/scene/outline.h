// The outline of a site: the few points that decide whether the whole site is in a picture.
#pragma once

#include "base/array.h"
#include "base/vector.h"

// A box at any angle. Its corners are centre ± half.x ± half.y ± half.z.
typedef struct sp_site_box {
    sp_vec3 centre;
    sp_mat3 half;
    bool parked; // the box belongs to an object that stands at the origin
} sp_site_box;

typedef SP_ARRAY(sp_site_box) sp_site_boxes;

enum { SP_MOST_OUTLINE_POINTS = 256 };

// A picture from above, or from the side that `back` points to, that holds `points` holds the site.
typedef struct sp_outline {
    sp_vec3 low, high;   // the bounds; all 0 for an empty site
    sp_vec3 right, back; // of the home view, with length 1
    sp_vec3 points[SP_MOST_OUTLINE_POINTS];
    uint32_t count; // never 0
} sp_outline;

// Finds the outline of the boxes, and reorders them.
void sp_outline_make(sp_outline *outline, sp_site_boxes *boxes);

// Half the size of a box along each axis of the world.
static inline sp_vec3 sp_site_box_reach(const sp_site_box *box) {
    const sp_mat3 *half = &box->half;
    return (sp_vec3){fabs(half->x.x) + fabs(half->y.x) + fabs(half->z.x),
                     fabs(half->x.y) + fabs(half->y.y) + fabs(half->z.y),
                     fabs(half->x.z) + fabs(half->y.z) + fabs(half->z.z)};
}

// Bounding boxes, by which particles pass over the deposit sinks that they cannot reach.
#pragma once

#include "fluid/domain.h"

typedef struct sp_extent {
    sp_vec3 low, high;
} sp_extent;

#define SP_EVERYWHERE                                                                              \
    ((sp_extent){{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, INFINITY, INFINITY}})

// Whether two extents are apart when seen from above.
static inline bool sp_extents_are_apart(const sp_extent *a, const sp_extent *b) {
    return a->high.x < b->low.x || b->high.x < a->low.x || a->high.z < b->low.z ||
           b->high.z < a->low.z;
}

// The extent of a box, a cylinder or a cone with this origin and these axes.
static inline sp_extent sp_extent_of(sp_domain_kind kind, sp_vec3 origin, const sp_mat3 *axes) {
    const double least = kind == SP_BOX ? 0 : -1;
    sp_extent extent = {origin, origin};
    for (int corner = 0; corner < 8; corner++) {
        const sp_vec3 unit = {corner & 1 ? 1 : least, corner & 2 ? 1 : least, corner & 4 ? 1 : 0};
        const sp_vec3 place = sp_add(origin, sp_apply(axes, unit));
        extent = (sp_extent){sp_vec3_min(extent.low, place), sp_vec3_max(extent.high, place)};
    }
    return extent;
}

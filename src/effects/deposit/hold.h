// A container where it stands at one time.
#pragma once

#include "effects/deposit/record.h"

// Unit coordinates (a, b, c) are at origin + axes·(a, b, c), with c from the floor to the rim.
typedef struct sp_hold {
    const sp_vessel *vessel;
    sp_id object; // the whole of its carrier, or SP_NO_ID
    sp_pose pose; // of its carrier
    sp_vec3 origin;
    sp_mat3 axes;
} sp_hold;

sp_hold sp_hold_at(const sp_scene *scene, const sp_vessel *vessel, double time);

// The point on its axis at a share of its depth.
sp_vec3 sp_hold_centre(const sp_hold *hold, double share);

// Whether a point is straight above or below its rim.
bool sp_hold_covers(const sp_hold *hold, sp_vec3 point);

// Where it overflows: just outside the lowest point of its rim.
sp_vec3 sp_hold_lip(const sp_hold *hold);

// Whether unit coordinates are within the walls of a box or a cylinder.
static inline bool sp_within_walls(sp_domain_kind kind, double a, double b) {
    return kind == SP_CYLINDER ? a * a + b * b <= 1 : a >= 0 && a <= 1 && b >= 0 && b <= 1;
}

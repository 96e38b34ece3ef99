// A container's position and shape in the world at one time.
#pragma once

#include "effects/deposit/record.h"

// Unit coordinates (a, b, c) are at origin + axes·(a, b, c), with c from the floor to the rim.
typedef struct sp_posed_container {
    const sp_container_record *container;
    sp_id object; // the whole object that carries the container, or SP_NO_ID
    sp_pose pose; // of the carrier
    sp_vec3 origin;
    sp_mat3 axes;
} sp_posed_container;

sp_posed_container sp_pose_container(const sp_scene *scene, const sp_container_record *container,
                                     double time);

// The point on a container's axis at a share of its depth.
sp_vec3 sp_container_centre(const sp_posed_container *posed, double share);

// Whether a point is straight above or below a container's opening.
bool sp_container_covers(const sp_posed_container *posed, sp_vec3 point);

// False only if sp_container_covers is false at every time. It needs no pose.
bool sp_container_may_cover(const sp_container_record *container, sp_vec3 point);

// Where a container overflows: just outside the lowest point of its rim.
sp_vec3 sp_overflow_point(const sp_posed_container *posed);

// Whether unit coordinates are within the walls of a box or a cylinder.
static inline bool sp_within_walls(sp_domain_kind kind, double a, double b) {
    return kind == SP_CYLINDER ? a * a + b * b <= 1 : a >= 0 && a <= 1 && b >= 0 && b <= 1;
}

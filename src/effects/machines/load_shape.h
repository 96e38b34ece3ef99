// The size of a crane's load, and the places on its surface where slings are fixed.
#pragma once

#include "effects/machines/rigging.h"

typedef struct sp_extent_box {
    sp_vec3 centre, half;
} sp_extent_box;

// An object, or one of its parts with all that the part carries.
typedef struct sp_load_shape {
    const sp_scene *scene;
    const sp_entity *object;
    const sp_model *model;
    int node; // 0 for the whole object
    sp_moment moment;
    sp_pose whole, own;   // of the object, and of the load
    sp_extent_box bounds; // in metres along the load's own axes, from its origin
} sp_load_shape;

sp_load_shape sp_measure_load(const sp_scene *scene, const sp_entity *object, int node,
                              sp_moment moment);

sp_extent_box sp_box_between(sp_vec3 low, sp_vec3 high);

// The upright box around a box that has been turned or stretched by `axes`.
sp_extent_box sp_turned_box(const sp_mat3 *axes, sp_extent_box box);

// The upright box in the world around a posed part's own meshes.
sp_extent_box sp_box_of_part(const sp_part *part, const sp_pose *pose);

// Sets a lift's `sling_ends`: one for a post, two for a beam, and four for a slab.
void sp_fix_slings(const sp_load_shape *shape, sp_lift *lift);

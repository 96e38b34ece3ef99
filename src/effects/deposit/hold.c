#include "effects/deposit/hold.h"

#define BEYOND_RIM 0.1 // metres

sp_hold sp_hold_at(const sp_scene *scene, const sp_vessel *vessel, double time) {
    sp_pose pose = {.rotation = SP_IDENTITY, .stretch = {1, 1, 1}, .placed = true};
    sp_id object = vessel->obstacle.carrier;
    if (object != SP_NO_ID) {
        const sp_entity *carrier = scene->entities.items[object];
        pose = sp_pose_at(scene, carrier, SP_AT(time));
        object = sp_whole_object_of(carrier)->id;
    }
    const sp_domain *shape = &vessel->obstacle.domain;
    const sp_mat3 frame = sp_axes_of(&pose);
    return (sp_hold){vessel, object, pose, sp_to_world(&pose, shape->origin),
                     sp_compose(&frame, &shape->axes)};
}

static bool is_box(const sp_hold *hold) {
    return hold->vessel->obstacle.domain.kind == SP_BOX;
}

sp_vec3 sp_hold_centre(const sp_hold *hold, double share) {
    const double middle = is_box(hold) ? 0.5 : 0;
    return sp_add(hold->origin, sp_apply(&hold->axes, (sp_vec3){middle, middle, share}));
}

bool sp_hold_covers(const sp_hold *hold, sp_vec3 point) {
    const sp_vec3 u = hold->axes.x;
    const sp_vec3 v = hold->axes.y;
    const sp_vec3 away = sp_subtract(point, sp_add(hold->origin, hold->axes.z));
    const double area = u.x * v.z - u.z * v.x;
    return hold->pose.placed && area != 0 &&
           sp_within_walls(hold->vessel->obstacle.domain.kind, (away.x * v.z - away.z * v.x) / area,
                           (u.x * away.z - u.z * away.x) / area);
}

// A level rim overflows along its second axis, which is +X for an upright box.
sp_vec3 sp_hold_lip(const sp_hold *hold) {
    sp_vec3 down = {-hold->axes.x.y, -hold->axes.y.y, 0};
    if (sp_length(down) < 1e-6 * sp_length(hold->axes.z))
        down = (sp_vec3){0, 1, 0};
    const double to_rim = is_box(hold) ? 2 * fmax(fabs(down.x), fabs(down.y)) : sp_length(down);
    const sp_vec3 out = sp_apply(&hold->axes, sp_times(down, 1 / to_rim));
    return sp_add(sp_add(sp_hold_centre(hold, 1), out), sp_times(sp_normalize(out), BEYOND_RIM));
}

#include "effects/deposit/posed_container.h"

#define BEYOND_RIM 0.1 // metres

sp_posed_container sp_pose_container(const sp_scene *scene, const sp_container_record *container,
                                     double time) {
    sp_pose pose = {.rotation = SP_IDENTITY, .stretch = {1, 1, 1}, .placed = true};
    sp_id object = container->obstacle.carrier;
    if (object != SP_NO_ID) {
        const sp_entity *carrier = scene->entities.items[object];
        pose = sp_pose_at(scene, carrier, SP_AT(time));
        object = sp_whole_object_of(carrier)->id;
    }
    const sp_domain *shape = &container->obstacle.domain;
    const sp_mat3 frame = sp_axes_of(&pose);
    return (sp_posed_container){container, object, pose, sp_to_world(&pose, shape->origin),
                                sp_compose(&frame, &shape->axes)};
}

static bool is_box(const sp_posed_container *posed) {
    return posed->container->obstacle.domain.kind == SP_BOX;
}

sp_vec3 sp_container_centre(const sp_posed_container *posed, double share) {
    const double middle = is_box(posed) ? 0.5 : 0;
    return sp_add(posed->origin, sp_apply(&posed->axes, (sp_vec3){middle, middle, share}));
}

bool sp_container_covers(const sp_posed_container *posed, sp_vec3 point) {
    const sp_vec3 u = posed->axes.x;
    const sp_vec3 v = posed->axes.y;
    const sp_vec3 away = sp_subtract(point, sp_add(posed->origin, posed->axes.z));
    const double area = u.x * v.z - u.z * v.x;
    return posed->pose.placed && area != 0 &&
           sp_within_walls(posed->container->obstacle.domain.kind,
                           (away.x * v.z - away.z * v.x) / area,
                           (u.x * away.z - u.z * away.x) / area);
}

bool sp_container_may_cover(const sp_container_record *container, sp_vec3 point) {
    const sp_domain *shape = &container->obstacle.domain;
    const sp_mat3 *axes = &shape->axes;
    const sp_vec3 away = sp_subtract(point, sp_add(shape->origin, axes->z));
    return container->obstacle.carrier != SP_NO_ID ||
           (fabs(away.x) <= fabs(axes->x.x) + fabs(axes->y.x) + BEYOND_RIM &&
            fabs(away.z) <= fabs(axes->x.z) + fabs(axes->y.z) + BEYOND_RIM);
}

// A level rim overflows along its second axis, which is +X for an upright box.
sp_vec3 sp_overflow_point(const sp_posed_container *posed) {
    sp_vec3 down = {-posed->axes.x.y, -posed->axes.y.y, 0};
    if (sp_length(down) < 1e-6 * sp_length(posed->axes.z))
        down = (sp_vec3){0, 1, 0};
    const double to_rim = is_box(posed) ? 2 * fmax(fabs(down.x), fabs(down.y)) : sp_length(down);
    const sp_vec3 out = sp_apply(&posed->axes, sp_times(down, 1 / to_rim));
    return sp_add(sp_add(sp_container_centre(posed, 1), out),
                  sp_times(sp_normalize(out), BEYOND_RIM));
}

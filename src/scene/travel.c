#include "scene/travel.h"

static const double recent = 0.3; // seconds
static const double creep = 0.02; // metres: less travel than this says little of a curve

// By the circle through three points of the way.
static double curvature_of_way(const sp_way *way, double distance, double reach) {
    const sp_vec3 here = sp_way_point(way, distance);
    const sp_vec3 in = sp_subtract(here, sp_way_point(way, distance - reach));
    const sp_vec3 out = sp_subtract(sp_way_point(way, distance + reach), here);
    const double sides = sp_length_xz(in) * sp_length_xz(out) * sp_length_xz(sp_add(in, out));
    return sides > 0 ? 2 * sp_cross(in, out).y / sides : 0;
}

static double recent_travel(const sp_scene *scene, const sp_entity *object, double time) {
    return sp_odometer_at(scene, object, time) - sp_odometer_at(scene, object, time - recent);
}

double sp_curvature_at(const sp_scene *scene, const sp_entity *object, double time, double reach) {
    const sp_segment *travel = sp_segment_at(&object->tracks[SP_POSITION], time);
    if (travel && travel->flags & SP_ON_PATH && travel->flags & SP_STEERS_HEADING) {
        const sp_way way = sp_way_of(scene, travel, time);
        const double curvature =
            curvature_of_way(&way, sp_travel_at(scene, travel, SP_AT(time)), reach);
        return travel->flags & SP_TAIL_FIRST ? -curvature : curvature;
    }
    const double ahead = recent_travel(scene, object, time);
    if (ahead == 0)
        return 0;
    const double turn = sp_wrap(sp_local_at(scene, object, SP_AT(time)).angles.heading -
                                sp_local_at(scene, object, SP_AT(time - recent)).angles.heading);
    return turn / SP_DEGREES_PER_RADIAN * ahead / (ahead * ahead + creep * creep);
}

sp_vec3 sp_recent_velocity(const sp_scene *scene, const sp_entity *object, double time) {
    const double speed = fabs(recent_travel(scene, object, time)) / recent;
    const sp_segment *travel = sp_segment_at(&object->tracks[SP_POSITION], time);
    if (speed == 0 || travel->flags & SP_ON_PATH)
        return (sp_vec3){speed, 0, 0};
    const sp_leg *leg = &scene->legs.items[travel->way];
    const double heading = sp_local_at(scene, object, SP_AT(time)).angles.heading;
    const sp_mat3 axes = sp_rotation((sp_angles){.heading = heading});
    const sp_vec3 own = sp_apply_inverse(&axes, sp_subtract(leg->to, leg->from));
    const double length = sp_length_xz(own);
    return length > 0 ? (sp_vec3){speed * own.x / length, 0, speed * own.z / length}
                      : (sp_vec3){speed, 0, 0};
}

#include "effects/dust/vehicle.h"

#include "fluid/fluids.h"
#include "ground/ground.h"

#define SLOWEST 1e-3 // metres a second; below it a velocity is mostly rounding
#define SMALLEST 0.5 // metres each way, so that an empty model raises some
#define TONNES_PER_CUBIC_METRE 0.3

// How long a box with these edges is along a direction.
static double span_along(const sp_mat3 *edges, sp_vec3 direction) {
    const sp_vec3 spans = sp_unapply(edges, direction);
    return fmax(fabs(spans.x) + fabs(spans.y) + fabs(spans.z), SMALLEST);
}

static void measure(sp_vehicle *vehicle, const sp_pose *pose, const sp_model *model) {
    const sp_vec3 low = sp_vec3_load(model->low);
    const sp_vec3 high = sp_vec3_load(model->high);
    sp_pose box = *pose;
    box.stretch = sp_stretch(pose->stretch, sp_subtract(high, low));
    const sp_mat3 edges = sp_axes_of(&box);
    const sp_mat3 *axes = &vehicle->axes;
    vehicle->extent = (sp_vec3){span_along(&edges, axes->x), span_along(&edges, axes->y),
                                span_along(&edges, axes->z)};
    const sp_vec3 to_tail = {-vehicle->extent.x / 2, -vehicle->extent.y / 2, 0};
    vehicle->tail = sp_add(sp_to_world(pose, sp_vec3_mix(low, high, 0.5)), sp_apply(axes, to_tail));
}

// A slide up a ramp leaves the body level, so "up" is square to the travel. Being hoisted is not
// travel, so the speed is over the floor of the body.
sp_vehicle sp_vehicle_at(const sp_scene *scene, const sp_entity *dust, double time) {
    sp_vehicle vehicle = {0};
    const sp_segment *mount = sp_segment_at(&dust->tracks[SP_POSITION], time);
    if (!mount || mount->parent == SP_NO_ID)
        return vehicle;
    const sp_entity *body = sp_whole_of(scene->entities.items[mount->parent]);
    const sp_class *class = sp_class_at(scene, body, time);
    if (!class || !sp_exists_at(body, time))
        return vehicle;
    const sp_origin motion = sp_origin_at(scene, body, time, true);
    const sp_vec3 velocity =
        sp_times(sp_subtract(motion.later.position, motion.pose.position), 1 / SP_VELOCITY_LEAD);
    const sp_vec3 aside = sp_cross(velocity, motion.pose.rotation.y);
    if (!motion.pose.placed || fmin(sp_length(aside), sp_level_length(velocity)) < SLOWEST)
        return vehicle;
    vehicle.speed = sp_length(aside);
    vehicle.axes.x = sp_unit(velocity);
    vehicle.axes.z = sp_unit(aside);
    vehicle.axes.y = sp_cross(vehicle.axes.z, vehicle.axes.x);
    measure(&vehicle, &motion.pose, class->model);
    const double ground =
        sp_terrain_height(sp_terrain_at(scene, time), vehicle.tail.x, vehicle.tail.z);
    vehicle.tail.y = fmax(vehicle.tail.y, ground);
    return vehicle;
}

double sp_usual_weight(const sp_vehicle *vehicle) {
    return TONNES_PER_CUBIC_METRE * vehicle->extent.x * vehicle->extent.y * vehicle->extent.z;
}

#include "scene/drape.h"

#include "scene/buoyancy.h"

#define LEAST_SPREAD 0.5 // metres between the places where the ground is sampled

static const sp_changes *draping_of_class(const sp_scene *scene, const sp_entity *entity,
                                          double time) {
    static const sp_changes none;
    const sp_class *class = sp_class_at(scene, entity, time);
    return class ? &class->draped : &none;
}

static sp_draping draping_of(const sp_scene *scene, const sp_entity *entity,
                             const sp_segment *position, double time) {
    if (!scene->drapes || !position || position->parent != SP_NO_ID)
        return SP_NOT_DRAPED;
    const double own = sp_number_at(draping_of_class(scene, entity, time), time, SP_NOT_DRAPED);
    if (own == SP_NOT_DRAPED && position->flags & SP_ON_GROUND)
        return SP_DRAPED;
    if (own != SP_NOT_DRAPED || !(position->flags & SP_ON_PATH))
        return (sp_draping)own;
    return (sp_draping)sp_number_at(&scene->paths.items[position->way]->draped, time, own);
}

bool sp_is_draped(const sp_scene *scene, const sp_entity *entity, const sp_segment *position,
                  double time) {
    return draping_of(scene, entity, position, time) != SP_NOT_DRAPED ||
           sp_follows_sea(scene, entity, position, time);
}

// The plane that best fits the ground under an object's four corners: the height under the object's
// origin, and the rise for each metre forward and to the right.
typedef struct ground_plane {
    double height, forward, right;
} ground_plane;

static ground_plane plane_under(const sp_terrain *terrain, const sp_local *local,
                                sp_wheelbase contact) {
    const double length = fmax(fabs((contact.front - contact.rear) * local->scale.x), LEAST_SPREAD);
    const double width = fmax(fabs((contact.right - contact.left) * local->scale.z), LEAST_SPREAD);
    const double middle_x = (contact.front + contact.rear) / 2 * local->scale.x;
    const double middle_z = (contact.right + contact.left) / 2 * local->scale.z;
    const sp_sine_cosine turn = sp_sincos(local->angles.heading);
    double heights[2][2]; // rear and front, left and right
    for (int front = 0; front < 2; front++)
        for (int right = 0; right < 2; right++) {
            const double x = middle_x + (front - 0.5) * length;
            const double z = middle_z + (right - 0.5) * width;
            heights[front][right] =
                sp_terrain_height(terrain, local->position.x + x * turn.cosine + z * turn.sine,
                                  local->position.z - x * turn.sine + z * turn.cosine);
        }
    const double rear = (heights[0][0] + heights[0][1]) / 2;
    const double front = (heights[1][0] + heights[1][1]) / 2;
    const double across = ((heights[0][1] - heights[0][0]) + (heights[1][1] - heights[1][0])) / 2;
    ground_plane fit = {.forward = (front - rear) / length, .right = across / width};
    fit.height = (rear + front) / 2 - fit.forward * middle_x - fit.right * middle_z;
    return fit;
}

// An entity's roll, without the roll kept from the ground where the entity last left a path.
static double own_roll(const sp_entity *entity, const sp_local *local, double time) {
    const sp_segment *roll = sp_segment_at(&entity->tracks[SP_ROLL], time);
    return roll && roll->flags & SP_GROUND_ROLL ? roll->from : local->angles.roll;
}

void sp_drape(const sp_scene *scene, const sp_entity *entity, const sp_segment *position,
              double time, sp_local *local) {
    const sp_draping draping = draping_of(scene, entity, position, time);
    if (draping == SP_NOT_DRAPED)
        return;
    const sp_terrain *terrain = sp_terrain_at(scene, time);
    const sp_class *class = sp_class_at(scene, entity, time);
    const ground_plane ground =
        draping == SP_DRAPED && class ? plane_under(terrain, local, class->wheelbase)
                                      : (ground_plane){
                                            .height = sp_terrain_height(terrain, local->position.x,
                                                                        local->position.z)};
    local->position.y = ground.height;
    if ((position->flags & (SP_ON_PATH | SP_STEERS_PITCH)) == SP_ON_PATH)
        return; // a statement has taken over the pitch
    // The entity's up becomes the plane's normal, (−forward, 1, −right), and the heading stays.
    local->angles.pitch = sp_atan2(ground.forward, 1);
    local->angles.roll = own_roll(entity, local, time) -
                         sp_atan2(ground.right, sqrt(1 + ground.forward * ground.forward));
}

sp_vec3 sp_draped_point(const sp_scene *scene, const sp_entity *entity, const sp_segment *position,
                        sp_vec3 point) {
    const double now = scene->clock.now;
    if (draping_of(scene, entity, position, now) != SP_NOT_DRAPED)
        point.y = sp_terrain_height(sp_terrain_at(scene, now), point.x, point.z);
    return point;
}

double sp_drape_until(const sp_scene *scene, const sp_entity *entity, double time) {
    const sp_segment *position = sp_segment_at(&entity->tracks[SP_POSITION], time);
    double until = sp_next_change(draping_of_class(scene, entity, time), time);
    if (position && position->flags & SP_ON_PATH)
        until = fmin(until, sp_next_change(&scene->paths.items[position->way]->draped, time));
    if (draping_of(scene, entity, position, time) != SP_NOT_DRAPED)
        until = fmin(until, sp_terrain_until(scene, time));
    return fmin(until, sp_buoyancy_until(scene, entity, position, time));
}

bool sp_drape_jumped(const sp_scene *scene, const sp_entity *entity, double from, double to) {
    const sp_segment *position = sp_segment_at(&entity->tracks[SP_POSITION], to);
    const sp_draping draping = draping_of(scene, entity, position, to);
    if (draping != draping_of(scene, entity, position, from) ||
        sp_buoyancy_jumped(scene, entity, from, to))
        return true;
    const sp_terrain *before = sp_terrain_at(scene, from);
    const sp_terrain *after = sp_terrain_at(scene, to);
    if (draping == SP_NOT_DRAPED || before == after)
        return false;
    const sp_vec3 at = sp_local_at(scene, entity, SP_AT(to)).position;
    return sp_terrain_height(before, at.x, at.z) != sp_terrain_height(after, at.x, at.z);
}

#include "engine/linkages.h"

#include "assets/track_phases.h"
#include "scene/travel.h"

static const double steering_lock = 0.839;   // the tangent of 40 degrees
static const double stride_share = 0.8;      // two steps, as a share of the walker's height
static const double full_stride_speed = 0.8; // metres a second

// From one part's pivot to another's, at rest and at the object's scale.
static sp_vec3 rest_offset(const sp_linked_object *owner, const sp_part *from, int to) {
    return sp_stretch(
        sp_subtract(sp_vec3_load(owner->model->parts[to].pivot), sp_vec3_load(from->pivot)),
        sp_vec3_load(owner->object->scale));
}

static sp_vec3 rotated(sp_vec3 v, sp_vec3 axis_by_sine, double cosine) {
    const sp_vec3 across = sp_cross(axis_by_sine, v);
    return sp_add(sp_add(v, across), sp_times(sp_cross(axis_by_sine, across), 1 / (1 + cosine)));
}

// The least turn from one unit vector to another, both in the pose's frame: Rodrigues' formula.
static void turn(sp_pose *pose, sp_vec3 from, sp_vec3 to) {
    const sp_vec3 axis = sp_apply(&pose->rotation, sp_cross(from, to));
    const double cosine = sp_dot(from, to);
    const sp_mat3 *m = &pose->rotation;
    if (cosine > -1 + 1e-9)
        pose->rotation = (sp_mat3){rotated(m->x, axis, cosine), rotated(m->y, axis, cosine),
                                   rotated(m->z, axis, cosine)};
}

static void extend_ram(const sp_linkage *ram, sp_vec3 rest, sp_vec3 now, sp_pose *pose) {
    const double closed = sp_length(rest);
    const double length = sp_length(now);
    pose->hidden |= ram->kind == SP_LINKAGE_TELESCOPE && length < closed * 1.001;
    if (pose->hidden || closed == 0 || length == 0)
        return;
    const sp_vec3 along = sp_times(now, 1 / length);
    pose->position = sp_add(pose->position, sp_times(sp_apply(&pose->rotation, along),
                                                     ram->amount * (length - closed)));
    turn(pose, sp_times(rest, 1 / closed), along);
}

// The pin goes where two circles meet, about the pivot and about the target, on its side at rest.
static void turn_crank(sp_vec3 pin, sp_vec3 rest, sp_vec3 now, sp_pose *pose) {
    pin.z = rest.z = now.z = 0;
    const double arm = sp_length(pin);
    const double link = sp_distance(pin, rest);
    const double apart = sp_length(now);
    if (arm == 0 || apart == 0)
        return;
    const double cosine =
        CLAMP((arm * arm + apart * apart - link * link) / (2 * arm * apart), -1, 1);
    const double sine = copysign(sqrt(1 - cosine * cosine), sp_cross(rest, pin).z);
    const sp_vec3 to = {cosine * now.x - sine * now.y, sine * now.x + cosine * now.y, 0};
    turn(pose, sp_times(pin, 1 / arm), sp_times(to, 1 / apart));
}

void sp_aim_linked_part(const sp_linked_object *owner, const sp_part *part, sp_vec3 target,
                        sp_pose *pose) {
    const sp_vec3 rest = rest_offset(owner, part, part->linkage.target);
    const sp_vec3 now = sp_apply_inverse(&pose->rotation, sp_subtract(target, pose->position));
    if (part->linkage.kind == SP_LINKAGE_CRANK)
        turn_crank(rest_offset(owner, part, part->linkage.pin), rest, now, pose);
    else
        extend_ram(&part->linkage, rest, now, pose);
}

// Ackermann steering: the wheel's axle points at the centre of the turn, which is in line with the
// fixed axle.
static void steer(sp_linked_object *owner, const sp_part *part, sp_pose *pose) {
    // DIG and WORK plan their routes for a straight body, so a body bends only on a path.
    const sp_segment *travel = sp_segment_at(&owner->entity->tracks[SP_POSITION], owner->time);
    if (part->linkage.amount > 1 && !(travel && travel->flags & SP_ON_PATH))
        return;
    if (!owner->knows_curvature)
        owner->curvature =
            sp_curvature_at(owner->scene, owner->entity, owner->time, owner->object->radius / 2);
    owner->knows_curvature = true;
    const sp_vec3 axle = rest_offset(owner, part, part->linkage.target);
    const double tangent = -axle.x * part->linkage.amount * owner->curvature /
                           fmax(1 - axle.z * owner->curvature, 0.01);
    if (tangent != 0)
        turn(pose, (sp_vec3){1, 0, 0},
             sp_normalize((sp_vec3){1, 0, -CLAMP(tangent, -steering_lock, steering_lock)}));
}

// Limbs swing fore and aft. For a step to the side they open and close, and so never cross.
static sp_gait gait_of(const sp_linked_object *owner) {
    const sp_vec3 velocity = sp_recent_velocity(owner->scene, owner->entity, owner->time);
    const double speed = sp_length_xz(velocity);
    const double stride = stride_share * (owner->model->high[1] - owner->model->low[1]) *
                          fabs(owner->object->scale[1]);
    if (speed == 0 || stride == 0)
        return (sp_gait){0};
    const double vigour = sqrt(fmin(speed / full_stride_speed, 1)) / speed;
    const sp_sine_cosine phase = sp_sincos(360 * owner->object->rolled / stride);
    const double opening = 2 * phase.sine * phase.cosine;
    return (sp_gait){vigour * fabs(velocity.x) * phase.sine,
                     vigour * fabs(velocity.z) * opening * opening / 2};
}

// Turns two of a pose's axes about the third, with `from` going toward `to`.
static void swing(sp_vec3 *from, sp_vec3 *to, double degrees) {
    if (degrees == 0)
        return;
    const sp_sine_cosine angle = sp_sincos(degrees);
    const sp_vec3 was = *from;
    *from = sp_add(sp_times(was, angle.cosine), sp_times(*to, angle.sine));
    *to = sp_subtract(sp_times(*to, angle.cosine), sp_times(was, angle.sine));
}

static void walk(sp_linked_object *owner, const sp_part *part, sp_pose *pose) {
    if (!owner->knows_gait)
        owner->gait = gait_of(owner);
    owner->knows_gait = true;
    sp_mat3 *axes = &pose->rotation;
    swing(&axes->x, &axes->y, part->linkage.amount * owner->gait.ahead);
    swing(&axes->z, &axes->y, copysign(part->linkage.amount * owner->gait.aside, part->pivot[2]));
}

void sp_turn_linked_part(sp_linked_object *owner, const sp_part *part, sp_pose *pose) {
    if (part->linkage.kind == SP_LINKAGE_STEER)
        steer(owner, part, pose);
    else if (part->linkage.kind == SP_LINKAGE_WALK)
        walk(owner, part, pose);
}

// In a turn to the left, the right track goes the further.
const sp_part *sp_running_track(const sp_linked_object *owner, const sp_part *track) {
    const sp_object *object = owner->object;
    const double right =
        (track->pivot[2] + (track->low[2] + track->high[2]) / 2) * object->scale[2];
    const double distance = object->rolled + right * object->heading / SP_DEGREES_PER_RADIAN;
    return sp_track_phase(track, distance / object->scale[0]);
}

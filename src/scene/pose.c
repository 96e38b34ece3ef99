#include "scene/pose.h"

#include "scene/buoyancy.h"
#include "scene/drape.h"

#define SMALLEST_JUMP 0.05 // metres

static double number_at(const sp_entity *entity, sp_channel channel, sp_moment moment) {
    sp_segment step;
    const sp_segment *segment = sp_motion_at(sp_track_of(entity, channel), moment.time, &step);
    return segment ? sp_segment_value(segment, moment.time + moment.lead) : 0;
}

static sp_vec3 along_leg(const sp_scene *scene, const sp_segment *segment, sp_moment moment) {
    const sp_leg *leg = &scene->legs.items[segment->way];
    return sp_vec3_mix(leg->from, leg->to, sp_segment_value(segment, moment.time + moment.lead));
}

sp_way sp_way_of(const sp_scene *scene, const sp_segment *segment, double time) {
    const sp_path *path = scene->paths.items[segment->way];
    return (sp_way){&path->line, segment->flags & SP_REVERSED,
                    sp_number_at(&path->offset, time, 0)};
}

double sp_travel_at(const sp_scene *scene, const sp_segment *segment, sp_moment moment) {
    double offset = 0;
    for (; segment->flags & SP_FOLLOWS; segment = sp_leader_travel(scene, segment, moment.time))
        offset += segment->from;
    return sp_segment_value(segment, moment.time + moment.lead) + offset;
}

double sp_guide_point_at(const sp_scene *scene, const sp_entity *entity, double time) {
    const sp_class *class = sp_class_at(scene, entity, time);
    return sp_number_at(sp_setting_of(entity, SP_GUIDE_POINT), time,
                        class ? sp_number_at(&class->guide_point, time, 0) : 0);
}

// A body points from its rear guide point to its position, or along the way if `guide` is 0.
static sp_angles body_angles(const sp_way *way, double distance, double guide, bool tail_first) {
    if (guide > 0) {
        const sp_vec3 rear = sp_way_point(way, tail_first ? distance + guide : distance - guide);
        const sp_vec3 body = sp_subtract(sp_way_point(way, distance), rear);
        if (sp_length_xz(body) > 1e-9)
            return (sp_angles){sp_heading_of(body), sp_pitch_of(body), 0};
    }
    const sp_angles along = sp_way_angles(way, distance);
    return tail_first ? (sp_angles){sp_wrap(along.heading + 180), 0 - along.pitch, 0} : along;
}

static void add_blend(const sp_scene *scene, const sp_entity *entity, const sp_segment *segment,
                      sp_moment moment, sp_local *local) {
    const sp_segment *blend = sp_segment_at(sp_track_of(entity, SP_BLEND), moment.time);
    const sp_leg *offsets = &scene->legs.items[blend->way];
    const double left = sp_segment_value(blend, moment.time + moment.lead);
    local->position = sp_add(local->position, sp_times(offsets->from, left));
    if (segment->flags & SP_STEERS_HEADING)
        local->angles.heading += offsets->to.x * left;
    if (segment->flags & (SP_STEERS_PITCH | SP_ON_GROUND)) {
        local->angles.pitch += offsets->to.y * left;
        local->angles.roll += offsets->to.z * left;
    }
}

static void follow_path(const sp_scene *scene, const sp_entity *entity, const sp_segment *segment,
                        sp_moment moment, sp_local *local) {
    const sp_way way = sp_way_of(scene, segment, moment.time);
    const double distance = sp_travel_at(scene, segment, moment);
    const sp_angles angles =
        body_angles(&way, distance, sp_guide_point_at(scene, entity, moment.time),
                    segment->flags & SP_TAIL_FIRST);
    local->position = sp_way_point(&way, distance);
    if (segment->flags & SP_STEERS_HEADING && !isnan(angles.heading))
        local->angles.heading = angles.heading;
    if (segment->flags & SP_STEERS_PITCH)
        local->angles.pitch = angles.pitch;
}

const sp_entity *sp_hook_of_slung(const sp_scene *scene, const sp_entity *entity, double time) {
    const sp_segment *position = sp_segment_at(&entity->tracks[SP_POSITION], time);
    const sp_entity *hook =
        position && position->flags & SP_SLUNG ? scene->entities.items[position->parent] : NULL;
    return hook && time < hook->destroyed ? hook : NULL;
}

static sp_pose frame_of_part(const sp_scene *scene, const sp_entity *part, sp_moment moment) {
    const sp_entity *owner = part->details->owner;
    const sp_model *model = sp_class_at(scene, owner, moment.time)->model;
    const int node = sp_find_node(model, sp_slice_of(part->details->part_name));
    const sp_pose whole = sp_pose_at(scene, owner, moment);
    return sp_rest_frame(scene, owner, &whole, MAX(node, 0), moment);
}

// Changes a position from an offset below a hook to a place in the entity's usual frame. The load
// of a crane that has been destroyed stays where it was.
static void hang_from_hook(const sp_scene *scene, const sp_entity *entity, sp_moment moment,
                           sp_local *local) {
    const sp_entity *hook = scene->entities.items[local->parent];
    const sp_moment last =
        moment.time < hook->destroyed ? moment : SP_AT(sp_instant_before(hook->destroyed));
    const sp_vec3 hook_point = sp_pose_at(scene, hook, last).position;
    const sp_mat3 own = sp_rotation(local->angles);
    const sp_vec3 offset = sp_apply(&own, local->position);
    local->parent = SP_NO_ID;
    if (entity->kind == SP_PART) {
        const sp_pose frame = frame_of_part(scene, entity, moment);
        local->position =
            sp_to_local(&frame, sp_add(hook_point, sp_apply(&frame.rotation, offset)));
    } else {
        local->position = sp_add(hook_point, offset);
    }
}

static const sp_local at_rest = {.scale = {1, 1, 1}, .parent = SP_NO_ID};

sp_local sp_given_local_at(const sp_scene *scene, const sp_entity *entity, sp_moment moment) {
    sp_local local = at_rest;
    local.angles =
        (sp_angles){number_at(entity, SP_HEADING, moment), number_at(entity, SP_PITCH, moment),
                    number_at(entity, SP_ROLL, moment)};
    const sp_segment *scale = sp_segment_at(sp_track_of(entity, SP_SCALE), moment.time);
    if (scale)
        local.scale = along_leg(scene, scale, moment);
    const sp_segment *position = sp_segment_at(&entity->tracks[SP_POSITION], moment.time);
    if (!position)
        return local;
    local.parent = position->parent;
    local.placed = !(position->flags & SP_UNPLACED);
    if (position->flags & SP_ON_PATH)
        follow_path(scene, entity, position, moment, &local);
    else
        local.position = along_leg(scene, position, moment);
    if (position->flags & SP_SLUNG)
        hang_from_hook(scene, entity, moment, &local);
    if (scene->drapes)
        sp_drape(scene, entity, position, moment.time, &local);
    if (position->flags & SP_BLENDED)
        add_blend(scene, entity, position, moment, &local);
    return local;
}

sp_local sp_local_at(const sp_scene *scene, const sp_entity *entity, sp_moment moment) {
    sp_local local = sp_given_local_at(scene, entity, moment);
    if (scene->sea_levels.count > 0 &&
        sp_follows_sea(scene, entity, sp_segment_at(&entity->tracks[SP_POSITION], moment.time),
                       moment.time))
        local.position.y = sp_height_at_sea(scene, entity, &local, moment.time);
    return local;
}

static sp_angles wrapped(sp_angles angles) {
    return (sp_angles){sp_wrap(angles.heading), sp_wrap(angles.pitch), sp_wrap(angles.roll)};
}

// Turns about one shared axis simply add, which keeps round numbers round.
static sp_angles combine(sp_angles outer, sp_angles inner, const sp_mat3 *rotation) {
    const bool adds = (inner.heading == 0 || (outer.pitch == 0 && outer.roll == 0)) &&
                      (inner.pitch == 0 || outer.roll == 0);
    if (!adds)
        return sp_angles_of(rotation);
    return wrapped((sp_angles){outer.heading + inner.heading, outer.pitch + inner.pitch,
                               outer.roll + inner.roll});
}

static sp_pose child_pose(const sp_pose *parent, const sp_local *local) {
    sp_pose pose = *parent;
    pose.position = sp_to_world(parent, local->position);
    pose.scale = pose.stretch = local->scale;
    const sp_angles turn = local->angles;
    if (turn.heading != 0 || turn.pitch != 0 || turn.roll != 0) {
        const sp_mat3 rotation = sp_rotation(turn);
        pose.rotation = sp_compose(&parent->rotation, &rotation);
        pose.angles = combine(parent->angles, turn, &pose.rotation);
    }
    return pose;
}

// Applies an entity's own HIDE, or its ERECT, to a pose that has the hiding of its ancestors.
static void apply_hiding(const sp_entity *entity, double time, sp_pose *pose) {
    const sp_change *change = sp_change_at(sp_setting_of(entity, SP_HIDDEN), time);
    if (!change)
        return;
    if (change->number != 0) {
        pose->hidden_since = pose->hidden ? fmax(pose->hidden_since, change->time) : change->time;
        pose->hidden = true;
    } else if (sp_is_erection(change) && pose->hidden_since <= change->time) {
        pose->hidden = false;
    }
}

sp_pose sp_part_pose(const sp_scene *scene, const sp_model *model, int node, const sp_pose *object,
                     const sp_pose *above, const sp_entity *named, sp_moment moment) {
    sp_local local = named ? sp_local_at(scene, named, moment) : at_rest;
    if (node > 0) {
        const sp_part *part = &model->parts[node];
        local.position =
            sp_add(local.position, sp_subtract(sp_vec3_load(part->pivot),
                                               sp_vec3_load(model->parts[part->parent].pivot)));
    }
    sp_pose pose = child_pose(above, &local);
    pose.stretch = sp_stretch(local.scale, object->scale);
    if (named)
        apply_hiding(named, moment.time, &pose);
    return pose;
}

sp_pose sp_node_pose(const sp_scene *scene, const sp_entity *object, const sp_pose *whole, int node,
                     sp_moment moment) {
    if (node == 0)
        return *whole;
    const sp_model *model = sp_class_at(scene, object, moment.time)->model;
    const sp_part *part = &model->parts[node];
    const sp_pose above = sp_node_pose(scene, object, whole, part->parent, moment);
    return sp_part_pose(scene, model, node, whole, &above, sp_part_record(object, part->name),
                        moment);
}

sp_pose sp_rest_frame(const sp_scene *scene, const sp_entity *object, const sp_pose *whole,
                      int node, sp_moment moment) {
    if (node == 0)
        return *whole;
    const sp_model *model = sp_class_at(scene, object, moment.time)->model;
    sp_pose frame = sp_node_pose(scene, object, whole, model->parts[node].parent, moment);
    frame.position = sp_part_pose(scene, model, node, whole, &frame, NULL, moment).position;
    return frame;
}

// A part that the model lacks, after a swap or in a placeholder, is posed at the object's origin.
static sp_pose pose_of_part(const sp_scene *scene, const sp_entity *part, sp_moment moment) {
    const sp_entity *owner = part->details->owner;
    const sp_model *model = sp_class_at(scene, owner, moment.time)->model;
    const int node = sp_find_node(model, sp_slice_of(part->details->part_name));
    const sp_pose whole = sp_pose_at(scene, owner, moment);
    sp_pose pose = node > 0 ? sp_node_pose(scene, owner, &whole, node, moment)
                            : sp_part_pose(scene, model, 0, &whole, &whole, part, moment);
    pose.parent = owner->id;
    return pose;
}

static sp_pose pose_in_world(const sp_scene *scene, const sp_entity *entity, const sp_local *local,
                             double time) {
    const sp_entity *hook = sp_hook_of_slung(scene, entity, time);
    sp_pose pose = {.position = local->position,
                    .rotation = sp_rotation(local->angles),
                    .angles = wrapped(local->angles),
                    .scale = local->scale,
                    .stretch = local->scale,
                    .parent = hook ? hook->id : SP_NO_ID,
                    .placed = local->placed};
    apply_hiding(entity, time, &pose);
    return pose;
}

sp_pose sp_pose_at(const sp_scene *scene, const sp_entity *entity, sp_moment moment) {
    if (entity->kind == SP_PART)
        return pose_of_part(scene, entity, moment);
    const sp_local local = sp_local_at(scene, entity, moment);
    if (local.parent == SP_NO_ID)
        return pose_in_world(scene, entity, &local, moment.time);
    const sp_pose parent = sp_pose_at(scene, scene->entities.items[local.parent], moment);
    sp_pose pose = child_pose(&parent, &local);
    pose.parent = local.parent;
    apply_hiding(entity, moment.time, &pose);
    return pose;
}

static double unstretch(double length, double factor) {
    return fabs(factor) > 1e-12 ? length / factor : 0;
}

sp_vec3 sp_to_local(const sp_pose *pose, sp_vec3 point) {
    const sp_vec3 offset = sp_apply_inverse(&pose->rotation, sp_subtract(point, pose->position));
    return (sp_vec3){unstretch(offset.x, pose->stretch.x), unstretch(offset.y, pose->stretch.y),
                     unstretch(offset.z, pose->stretch.z)};
}

double sp_odometer_at(const sp_scene *scene, const sp_entity *entity, double time) {
    const sp_change *reading = sp_change_at(sp_setting_of(entity, SP_ODOMETER), time);
    if (!reading)
        return 0;
    const sp_segment *segment = sp_segment_at(&entity->tracks[SP_POSITION], time);
    return reading->number +
           reading->slope * (sp_travel_at(scene, segment, SP_AT(time)) - segment->from);
}

static double track_still_until(const sp_track *track, double time) {
    const uint32_t next = sp_count_until(track, time);
    const double following = next < track->count ? track->items[next].start : INFINITY;
    if (next == 0)
        return following;
    const sp_segment *segment = &track->items[next - 1];
    double next_step = INFINITY;
    const double end =
        segment->flags & SP_PACKED ? sp_unpack_step(segment, time, &next_step).end : segment->end;
    return time < end ? time : fmin(next_step, following);
}

static double own_still_until(const sp_scene *scene, const sp_entity *entity, double time) {
    double until = fmin(entity->destroyed, sp_next_change(sp_setting_of(entity, SP_CLASS), time));
    for (sp_channel channel = 0; channel < SP_MOTION_CHANNELS; channel++)
        until = fmin(until, track_still_until(sp_track_of(entity, channel), time));
    if (scene->drapes)
        until = fmin(until, sp_drape_until(scene, entity, time));
    const sp_segment *position = sp_segment_at(&entity->tracks[SP_POSITION], time);
    const sp_entity *hook = sp_hook_of_slung(scene, entity, time);
    if (hook)
        until = fmin(until, sp_still_until(scene, hook, time));
    if (!position || !(position->flags & SP_ON_PATH))
        return until;
    for (const sp_segment *link = position; link->flags & SP_FOLLOWS;
         link = sp_leader_travel(scene, link, time))
        until = fmin(until, track_still_until(
                                &scene->entities.items[link->leader]->tracks[SP_POSITION], time));
    const sp_class *class = sp_class_at(scene, entity, time);
    until = fmin(until, sp_next_change(&scene->paths.items[position->way]->offset, time));
    until = fmin(until, sp_next_change(sp_setting_of(entity, SP_GUIDE_POINT), time));
    return class ? fmin(until, sp_next_change(&class->guide_point, time)) : until;
}

// The nearest ancestor whose channels can move an entity. A part's ancestors are the named parts
// above it in the model, and then its object.
static const sp_entity *moving_ancestor_of(const sp_scene *scene, const sp_entity *entity,
                                           double time) {
    if (entity->kind != SP_PART) {
        const sp_segment *position = sp_segment_at(&entity->tracks[SP_POSITION], time);
        const bool is_attached =
            position && position->parent != SP_NO_ID && !(position->flags & SP_SLUNG);
        return is_attached ? scene->entities.items[position->parent] : NULL;
    }
    const sp_entity *owner = entity->details->owner;
    const sp_model *model = sp_class_at(scene, owner, time)->model;
    int node = sp_find_node(model, sp_slice_of(entity->details->part_name));
    while (node > 0 && (node = model->parts[node].parent) > 0) {
        const sp_entity *named = sp_named_part(owner, sp_slice_of(model->parts[node].name));
        if (named && named != entity)
            return named;
    }
    return owner;
}

bool sp_moves_with(const sp_scene *scene, const sp_entity *entity, const sp_entity *carrier,
                   double time) {
    for (; entity; entity = moving_ancestor_of(scene, entity, time))
        if (entity == carrier ||
            sp_moves_with(scene, sp_hook_of_slung(scene, entity, time), carrier, time))
            return true;
    return false;
}

double sp_still_until(const sp_scene *scene, const sp_entity *entity, double time) {
    double until = INFINITY;
    for (; entity && until > time; entity = moving_ancestor_of(scene, entity, time))
        until = fmin(until, own_still_until(scene, entity, time));
    return until;
}

// A move onto a path that starts where the entity stands is no jump.
static bool is_real_jump(const sp_scene *scene, const sp_entity *entity,
                         const sp_segment *segment) {
    if (!(segment->flags & SP_ON_PATH))
        return true;
    const sp_pose before = sp_pose_at(scene, entity, SP_AT(sp_instant_before(segment->start)));
    const sp_pose after = sp_pose_at(scene, entity, SP_AT(segment->start));
    return sp_distance(before.position, after.position) > SMALLEST_JUMP;
}

static bool channel_jumps(const sp_scene *scene, const sp_entity *entity, sp_channel channel,
                          sp_interval during) {
    const sp_track *track = sp_track_of(entity, channel);
    for (uint32_t i = sp_count_until(track, during.from); i < track->count; i++) {
        const sp_segment *segment = &track->items[i];
        if (segment->start > during.to)
            break;
        if (segment->flags & SP_JUMPS && is_real_jump(scene, entity, segment))
            return true;
    }
    return false;
}

bool sp_jumped(const sp_scene *scene, const sp_entity *entity, double from, double to) {
    for (; entity; entity = moving_ancestor_of(scene, entity, from)) {
        for (sp_channel channel = 0; channel < SP_MOTION_CHANNELS; channel++)
            if (channel_jumps(scene, entity, channel, (sp_interval){from, to}))
                return true;
        if ((scene->drapes && sp_drape_jumped(scene, entity, from, to)) ||
            sp_jumped(scene, sp_hook_of_slung(scene, entity, from), from, to))
            return true;
    }
    return false;
}

// Whether poses are changing, so that particles can skip the work when they are not.
#include "scene/drape.h"

#define SMALLEST_LEAP 0.05 // metres

static double track_still_until(const sp_track *track, double time) {
    const uint32_t next = sp_count_until(track, time);
    if (next > 0 && time < track->items[next - 1].end)
        return time;
    return next < track->count ? track->items[next].start : INFINITY;
}

static double own_still_until(const sp_scene *scene, const sp_entity *entity, double time) {
    double until = fmin(entity->destroyed, sp_next_change(sp_setting_of(entity, SP_CLASS), time));
    for (sp_channel channel = 0; channel < SP_MOTION_CHANNELS; channel++)
        until = fmin(until, track_still_until(sp_track_of(entity, channel), time));
    if (scene->drapes)
        until = fmin(until, sp_drape_until(scene, entity, time));
    const sp_segment *position = sp_segment_at(&entity->tracks[SP_POSITION], time);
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

// The next entity up whose channels can move this one: for a part, each named part above it in
// the model and then its object.
static const sp_entity *carrier_of(const sp_scene *scene, const sp_entity *entity, double time) {
    if (entity->kind != SP_PART) {
        const sp_segment *position = sp_segment_at(&entity->tracks[SP_POSITION], time);
        return position && position->parent != SP_NO_ID ? scene->entities.items[position->parent]
                                                        : NULL;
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

double sp_still_until(const sp_scene *scene, const sp_entity *entity, double time) {
    double until = INFINITY;
    for (; entity && until > time; entity = carrier_of(scene, entity, time))
        until = fmin(until, own_still_until(scene, entity, time));
    return until;
}

// A path that starts where the entity stands carries it on.
static bool leaps(const sp_scene *scene, const sp_entity *entity, const sp_segment *segment) {
    if (!(segment->flags & SP_ON_PATH))
        return true;
    const sp_pose before = sp_pose_at(scene, entity, SP_AT(sp_instant_before(segment->start)));
    const sp_pose after = sp_pose_at(scene, entity, SP_AT(segment->start));
    return sp_distance(before.position, after.position) > SMALLEST_LEAP;
}

static bool channel_jumps(const sp_scene *scene, const sp_entity *entity, sp_channel channel,
                          sp_interval during) {
    const sp_track *track = sp_track_of(entity, channel);
    for (uint32_t i = sp_count_until(track, during.from); i < track->count; i++) {
        const sp_segment *segment = &track->items[i];
        if (segment->start > during.to)
            break;
        if (segment->flags & SP_JUMPS && leaps(scene, entity, segment))
            return true;
    }
    return false;
}

bool sp_jumped(const sp_scene *scene, const sp_entity *entity, double from, double to) {
    for (; entity; entity = carrier_of(scene, entity, from)) {
        for (sp_channel channel = 0; channel < SP_MOTION_CHANNELS; channel++)
            if (channel_jumps(scene, entity, channel, (sp_interval){from, to}))
                return true;
        if (scene->drapes && sp_drape_jumped(scene, entity, from, to))
            return true;
    }
    return false;
}

// How objects have moved lately, from the recording up to one time.
#include "engine/recent.h"

#include "engine/inspect.h"
#include "engine/trace_state.h"
#include "scene/clock.h"
#include "scene/pose.h"

// An object moves with whatever it is attached to.
static double time_at_rest(const sp_scene *scene, const sp_entity *entity, double time) {
    double rest = INFINITY;
    while (entity) {
        const sp_track *track = &sp_whole_object_of(entity)->tracks[SP_POSITION];
        const sp_segment *travel = sp_segment_at(track, time);
        if (!travel)
            break;
        if (sp_has_moved(track, travel))
            rest = travel->flags & SP_FOLLOWS ? 0 : fmin(rest, fmax(time - travel->end, 0));
        entity = travel->parent == SP_NO_ID ? NULL : scene->entities.items[travel->parent];
    }
    return rest;
}

static double mean_speed(const sp_scene *scene, const sp_entity *entity, double from, double to) {
    const sp_pose before = sp_pose_at(scene, entity, SP_AT(from));
    if (!before.placed || from >= to)
        return INFINITY;
    const sp_pose after = sp_pose_at(scene, entity, SP_AT(to));
    return sp_distance(before.position, after.position) / (to - from);
}

void sp_trace_recent_motions(sp_trace *trace, double time, double seconds,
                             sp_recent_motion *motions, size_t count) {
    SP_LOCKED_SCENE(trace);
    const double now = sp_recording_time(&scene->clock, time);
    for (sp_recent_motion *motion = motions; motion < motions + count; motion++) {
        motion->at_rest = motion->speed = 0;
        if (motion->object >= scene->entities.count)
            continue; // only the speculation of --realtime has created the object yet
        const sp_entity *entity = scene->entities.items[motion->object];
        motion->at_rest = time_at_rest(scene, entity, now);
        if (motion->at_rest == 0)
            motion->speed = mean_speed(scene, entity, fmax(now - seconds, entity->created), now);
    }
}

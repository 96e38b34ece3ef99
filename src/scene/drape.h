// DRAPE: objects that take their height, pitch and roll from the ground under them.
#pragma once

#include "scene/pose.h"

typedef enum sp_draping { SP_NOT_DRAPED, SP_DRAPED, SP_DRAPED_UPRIGHT } sp_draping;

// The ground at a time; NULL for level ground at height 0. Any thread.
static inline const sp_terrain *sp_terrain_at(const sp_scene *scene, double time) {
    const sp_ground_view *view = scene->ground_view;
    if (view && view->present_time == time)
        return view->present;
    const sp_change *change = sp_change_at(view ? view->terrains : &scene->terrains, time);
    return change ? change->terrain : NULL;
}

// The first time after `time` at which the ground changes, or infinity for none yet.
static inline double sp_terrain_until(const sp_scene *scene, double time) {
    return sp_next_change(scene->ground_view ? scene->ground_view->changes : &scene->terrains,
                          time);
}

// Whether the ground may set the entity's height: it is draped, or may run aground at sea.
bool sp_is_draped(const sp_scene *scene, const sp_entity *entity, const sp_segment *position,
                  double time);

// Stands `local` on the ground, if the entity is draped on this segment of its position.
void sp_drape(const sp_scene *scene, const sp_entity *entity, const sp_segment *position,
              double time, sp_local *local);

// The ground under `point` if the entity is draped now on this segment, or else `point`.
sp_vec3 sp_draped_point(const sp_scene *scene, const sp_entity *entity, const sp_segment *position,
                        sp_vec3 point);

// The first time after `time` at which draping, the ground or the sea may move the entity, or
// infinity.
double sp_drape_until(const sp_scene *scene, const sp_entity *entity, double time);

// Whether a change of draping, the ground or the sea has made the entity jump between two times.
bool sp_drape_jumped(const sp_scene *scene, const sp_entity *entity, double from, double to);

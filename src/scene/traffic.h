// The queue at the end of a path. Members travel freely until they meet it; from then on it
// rewrites their motion whenever someone ahead arrives, leaves or changes speed.
#pragma once

#include "scene/scene.h"

typedef struct sp_clearance {
    double fore, aft;
} sp_clearance;

// An object's own, or else its class's.
sp_clearance sp_clearance_of(const sp_scene *scene, const sp_entity *entity);

// The entity has just set off for the end of the path that it is on.
void sp_queue_join(sp_scene *scene, sp_entity *entity);
void sp_queue_leave(sp_scene *scene, sp_entity *entity);

// The entity has been paused or resumed, or has new clearances.
void sp_queue_review(sp_scene *scene, sp_entity *entity);

// Its motion has been cancelled before it ended.
void sp_queue_halt(sp_scene *scene, sp_entity *entity);

// NULL is ignored.
void sp_queue_free(sp_queue *queue);

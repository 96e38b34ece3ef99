// The queue at the end of a path. Members travel freely until they meet the queue, which then
// rewrites their motion whenever a member ahead arrives, leaves or changes speed. The far end of a
// long waiting line is made of the same queues, one for each lane.
#pragma once

#include "scene/scene.h"

// This many members at the front of a queue each have a motion of their own. The rest close up in
// platoons, so a departure costs about the same however long the queue is.
enum { SP_SINGLE_MEMBERS = 32 };

typedef struct sp_clearance {
    double fore, aft;
} sp_clearance;

// An object's own clearances, or else its class's.
sp_clearance sp_clearance_of(const sp_scene *scene, const sp_entity *entity);

// Call sp_queue_join when the entity has just set off for the end of its path.
void sp_queue_join(sp_scene *scene, sp_entity *entity);
void sp_queue_leave(sp_scene *scene, sp_entity *entity);

// Gives a member a motion of its own, which may then be frozen. sp_queue_update must follow.
void sp_queue_isolate(sp_scene *scene, sp_entity *entity);

// Plans a queue again after a member has been paused or resumed, or has new clearances.
void sp_queue_update(sp_scene *scene, sp_entity *entity);

// Plans a queue again after STOP has cancelled a member's motion.
void sp_queue_halt(sp_scene *scene, sp_entity *entity);

// NULL is ignored.
void sp_queue_free(sp_queue *queue);

// A lane's member. Tickets order the members of all the lanes of one waiting line.
typedef struct sp_lane_place {
    sp_entity *entity;
    double ticket, speed;
    double distance; // along the lane
} sp_lane_place;

// A queue whose members travel the path with this number in reverse. The path owns the queue.
sp_queue *sp_lane_create(sp_scene *scene, uint32_t path);

// Sets where a lane's slots begin, and the speed that its first member may not pass.
void sp_lane_set_front(sp_scene *scene, sp_queue *lane, double distance, double top_speed);

uint32_t sp_lane_count(const sp_queue *lane);

// The first member of a lane, which must not be empty.
sp_lane_place sp_lane_first(const sp_scene *scene, const sp_queue *lane);

// Where a newcomer would stand, at the lane's front or at its end.
double sp_lane_slot(const sp_queue *lane, sp_clearance clearance, bool at_front);

// Adds an entity that has just begun to glide to the slot from sp_lane_slot.
void sp_lane_join(sp_scene *scene, sp_queue *lane, sp_lane_place place);

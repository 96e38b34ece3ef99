// Plans the motions of a queue's members. Each platoon is steered by its slot and by the member
// ahead, and is planned again only when either changes or the platoon arrives.
#pragma once

#include "scene/platoon.h"

typedef SP_ARRAY(sp_queue_member *) sp_queue_members;

struct sp_queue {
    sp_queue_node *members;
    sp_queue_members unordered; // all the members while none has a clearance, as none can queue
    sp_queue_members dirty;
    bool spaced;
    uint64_t joined;
    double end; // the distance of the first slot; in a lane, of the front of that clearance
    // For a lane of a waiting line, whose members glide to the lane, and step back to make room.
    bool is_lane;
    uint32_t path;
    double top_speed; // the limit for the first member
};

// The distance at which a member stands once the queue has closed up.
double sp_queue_slot(const sp_queue *queue, const sp_queue_member *member);

// Marks a member, which may be NULL, to be steered by the next sp_queue_plan.
void sp_queue_mark_dirty(sp_queue *queue, sp_queue_member *member);

// Makes a member, which may be NULL, the head of a platoon, and marks that head as dirty.
void sp_queue_split(sp_scene *scene, sp_queue *queue, sp_queue_member *head);

// Cancels the plan of a member that is about to leave its place in the order.
void sp_queue_cancel_plan(sp_scene *scene, sp_queue_member *member);

// Steers the dirty members, the members whose slots have moved, and all that these affect.
void sp_queue_plan(sp_scene *scene, sp_queue *queue);

// The next member back in the queue, or NULL.
static inline sp_queue_member *sp_member_behind(const sp_queue_member *member) {
    const sp_queue_node *next = sp_queue_tree_next(&member->in_queue);
    return next ? next->member : NULL;
}

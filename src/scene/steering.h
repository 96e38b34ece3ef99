// Plans the motions of a queue's members. Each platoon is steered by its slot and by the member
// ahead of it, and is looked at again only when one of those changes or it arrives.
#pragma once

#include "scene/platoon.h"

typedef SP_ARRAY(sp_queue_member *) sp_queue_members;

struct sp_queue {
    sp_queue_node *members;
    sp_queue_members unordered; // all the members, until one has a clearance; none is ever held up
    sp_queue_members unplanned;
    bool spaced;
    uint64_t joined;
    double end; // the distance of the first slot; in a lane, of the front of its clearance
    // A lane of a waiting line: its members glide to it, and step back to make room.
    bool is_lane;
    uint32_t path;
    double top_speed; // of its first member
};

// The distance at which a member stands once the queue has closed up.
double sp_queue_slot(const sp_queue *queue, const sp_queue_member *member);

// Lists a member, which may be NULL, to be steered by the next sp_queue_plan.
void sp_queue_unplan(sp_queue *queue, sp_queue_member *member);

// Makes a member the head of a platoon, and lists it.
void sp_queue_split(sp_scene *scene, sp_queue *queue, sp_queue_member *head);

// Forgets what was planned for a member that is about to leave its place in the order.
void sp_queue_cancel_plan(sp_scene *scene, sp_queue_member *member);

// Steers the listed members, those whose slots have moved, and all whom these affect.
void sp_queue_plan(sp_scene *scene, sp_queue *queue);

// A member's neighbour in the queue, or NULL.
static inline sp_queue_member *sp_member_behind(const sp_queue_member *member) {
    const sp_queue_node *next = sp_queue_tree_next(&member->in_queue);
    return next ? next->member : NULL;
}

// A platoon is a run of a queue's members that stand or move nose to tail. The recording has one
// motion for it, that of the member at the root of its tree. Every other member's position is
// recorded as a fixed distance from its parent's in that tree. So closing up costs one segment
// however long the platoon is, and splitting or joining costs log(members).
//
// Each platoon is steered by its slot and by the member ahead, and is planned again only when
// either changes or the platoon arrives.
#pragma once

#include "scene/queue_tree.h"
#include "scene/traffic.h"

struct sp_queue_member {
    sp_entity *entity;
    sp_queue_node in_queue, in_platoon;
    double due;        // when the member's move would end; `due`, then `joined`, order the queue
    uint64_t joined;   // how many members had joined before
    double speed;      // the speed of the move that brought the member
    double velocity;   // of the member's platoon now; kept only at the root
    double lane_entry; // during a glide to a lane, the distance of arrival; else NAN
    sp_clearance clearance;
    bool has_queued; // the member has met the queue, and has left the trace's timing
    bool dirty;      // the member is in the queue's `dirty` list
    uint32_t splits; // of a platoon's head: how many splits for slower members lie ahead
    uint32_t index;  // in the queue's `unordered` list
    sp_event *replan;
};

struct sp_queue {
    sp_queue_node *members;
    SP_ARRAY(sp_queue_member *) unordered; // all the members, until the queue is `spaced`
    SP_ARRAY(sp_queue_member *) dirty;
    bool spaced; // a member has had a clearance; before that, nobody is held up
    uint64_t joined;
    double end; // the distance of the first slot; in a lane, of the front of that clearance
    // For a lane of a waiting line, whose members glide to the lane, and step back to make room.
    bool is_lane;
    uint32_t path;
    double top_speed; // the limit for the first member
};

// How far a member is along its path now.
double sp_member_distance(const sp_scene *scene, const sp_queue_member *member);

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

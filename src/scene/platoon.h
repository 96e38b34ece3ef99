// A platoon is a run of a queue's members that stand or move nose to tail. The recording has one
// motion for it, that of the member at the root of its tree. Every other member's position is
// recorded as a fixed distance from its parent's in that tree. So closing up costs one segment
// however long the platoon is, and splitting or joining costs log(members).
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

// How far a member is along its path now.
double sp_member_distance(const sp_scene *scene, const sp_queue_member *member);

// The distance from the front of the first member's clearance back to a member, once closed up.
double sp_member_setback(const sp_queue_member *member);

// The member of a platoon whose motion is recorded, and the first and last members.
sp_queue_member *sp_platoon_root(sp_queue_member *member);
sp_queue_member *sp_platoon_head(sp_queue_member *member);
sp_queue_member *sp_platoon_tail(sp_queue_member *member);

// Makes a member the head of a new platoon, with the members behind it. Both parts move on as the
// whole platoon did.
void sp_platoon_split(sp_scene *scene, sp_queue_member *head);

// Joins the platoon that `head` leads to the platoon that ends with `tail`, whose motion both take.
void sp_platoon_join(sp_scene *scene, sp_queue_member *tail, sp_queue_member *head);

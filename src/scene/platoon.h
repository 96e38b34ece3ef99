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
    double due;      // when its move would end; this and then `joined` order the queue
    uint64_t joined; // how many had joined before
    double speed;    // that it came with
    double pace;     // the speed of its platoon now; kept only at the root
    double boarding; // while it glides to a lane, the distance at which it will arrive; else NAN
    sp_clearance clearance;
    bool held;       // it has met the queue, and no longer keeps to the model's timing
    bool unplanned;  // it is listed to be steered
    uint32_t splits; // of a platoon's head: how often slower members were left behind ahead of it
    uint32_t index;  // in a queue whose members are in no order
    sp_event *review;
};

// How far a member is along its path now.
double sp_member_distance(const sp_scene *scene, const sp_queue_member *member);

// From the front of the first member's clearance back to this member, when all have closed up.
double sp_member_setback(const sp_queue_member *member);

// The member of a platoon whose motion is recorded, and the first and last members.
sp_queue_member *sp_platoon_root(sp_queue_member *member);
sp_queue_member *sp_platoon_head(sp_queue_member *member);
sp_queue_member *sp_platoon_tail(sp_queue_member *member);

// Makes a member the head of a platoon of its own, with those behind it. Both parts move on as the
// whole did.
void sp_platoon_split(sp_scene *scene, sp_queue_member *head);

// Joins the platoon that `head` leads to the one that ends with `tail`, whose motion it takes.
void sp_platoon_join(sp_scene *scene, sp_queue_member *tail, sp_queue_member *head);

#include "scene/platoon.h"

#include "scene/channels.h"
#include "scene/clock.h"

#include <float.h>

// A moving platoon leaves its slower members behind as a new platoon, which does the same in turn,
// this many times. The last platoon keeps together at the speed of its slowest member.
enum { MOST_SPLITS = 16 };

// A platoon's head, and the slot and member ahead of that head. Distances are along the path.
typedef struct platoon_approach {
    sp_queue_member *head;
    sp_queue_member *leader; // the member ahead, if that has met the queue; otherwise NULL
    uint32_t rank;
    double here, slot;
    double behind, leader_velocity; // where the leader's clearance allows, and how fast that moves
    double slack;                   // times are rounded, and so a meeting is never exact
} platoon_approach;

// How long a plan holds: for a time, and while the head's slot stays between two distances.
typedef struct plan_validity {
    double wait, least_slot, most_slot;
} plan_validity;

static const plan_validity for_ever = {INFINITY, -INFINITY, INFINITY};

// What is left of a platoon's motion.
typedef struct platoon_motion {
    double velocity, distance, duration;
} platoon_motion;

double sp_member_distance(const sp_scene *scene, const sp_queue_member *member) {
    return sp_travel_at(scene, sp_last_travel(member->entity), SP_AT(scene->clock.now));
}

// The distance from the front of the first member's clearance back to a member, once closed up.
static double setback_of(const sp_queue_member *member) {
    return sp_queue_tree_ahead_of(&member->in_queue).length + member->clearance.fore;
}

// The member of a platoon whose motion is recorded.
static sp_queue_member *platoon_root(sp_queue_member *member) {
    return sp_queue_tree_root(&member->in_platoon)->member;
}

static sp_queue_member *platoon_head(sp_queue_member *member) {
    return sp_queue_tree_first(sp_queue_tree_root(&member->in_platoon))->member;
}

static sp_queue_member *platoon_tail(sp_queue_member *member) {
    return sp_queue_tree_last(sp_queue_tree_root(&member->in_platoon))->member;
}

static platoon_motion motion_of(const sp_scene *scene, const sp_queue_member *root) {
    const sp_segment *travel = sp_last_travel(root->entity);
    return (platoon_motion){root->velocity, travel->to - sp_member_distance(scene, root),
                            fmax(travel->end - scene->clock.now, 0)};
}

static void record_motion(sp_scene *scene, sp_queue_member *root, platoon_motion motion) {
    const double here = sp_member_distance(scene, root);
    root->velocity = motion.velocity;
    sp_retime(scene, root->entity, SP_POSITION, here, here + motion.distance, motion.duration);
}

// A split or a join gives new parents only to the members beside the cut, and to their ancestors.
static void record_parents(sp_scene *scene, const sp_queue_member *beside_cut) {
    for (const sp_queue_node *node = &beside_cut->in_platoon; node->parent; node = node->parent) {
        const sp_queue_member *leader = node->parent->member;
        const sp_segment *travel = sp_last_travel(node->member->entity);
        if (!(travel->flags & SP_FOLLOWS) || travel->leader != leader->entity->id)
            sp_drive_behind(scene, node->member->entity, leader->entity,
                            setback_of(leader) - setback_of(node->member));
    }
}

// Makes a member the head of a new platoon, with the members behind it. Both parts move on as the
// whole platoon did.
static void split_platoon(sp_scene *scene, sp_queue_member *head) {
    const sp_queue_node *tail = sp_queue_tree_previous(&head->in_platoon);
    if (!tail)
        return;
    sp_queue_member *root = platoon_root(head);
    const platoon_motion motion = motion_of(scene, root);
    sp_queue_node *front = NULL;
    sp_queue_node *rear = NULL;
    sp_queue_tree_split(&root->in_platoon, sp_queue_tree_ahead_of(&head->in_platoon).count, &front,
                        &rear);
    record_motion(scene, platoon_root(front == &root->in_platoon ? head : tail->member), motion);
    record_parents(scene, tail->member);
    record_parents(scene, head);
}

// Joins the platoon that `head` leads to the platoon that ends with `tail`, whose motion both take.
static void join_platoons(sp_scene *scene, sp_queue_member *tail, sp_queue_member *head) {
    sp_queue_member *front = platoon_root(tail);
    sp_queue_member *rear = platoon_root(head);
    if (sp_queue_tree_join(&front->in_platoon, &rear->in_platoon) == &rear->in_platoon)
        record_motion(scene, rear, motion_of(scene, front));
    record_parents(scene, tail);
    record_parents(scene, head);
}

static double first_fore(const sp_queue *queue) {
    return queue->is_lane ? 0 : sp_queue_tree_first(queue->members)->member->clearance.fore;
}

double sp_queue_slot(const sp_queue *queue, const sp_queue_member *member) {
    return queue->end - (setback_of(member) - first_fore(queue));
}

void sp_queue_mark_dirty(sp_queue *queue, sp_queue_member *member) {
    if (!member || member->dirty)
        return;
    member->dirty = true;
    *sp_push(&queue->dirty) = member;
}

void sp_queue_split(sp_scene *scene, sp_queue *queue, sp_queue_member *head) {
    if (!head)
        return;
    head->splits = platoon_head(head)->splits;
    split_platoon(scene, head);
    sp_queue_mark_dirty(queue, head);
}

static void steer_dirty(sp_scene *scene, sp_queue *queue);

static bool run_replan(sp_scene *scene, sp_event *event) {
    sp_queue_member *member = ((sp_entity_event *)event)->entity->live->member;
    member->replan = NULL;
    sp_queue_mark_dirty(member->entity->live->queue, member);
    steer_dirty(scene, member->entity->live->queue);
    return false;
}

static void set_plan_validity(sp_scene *scene, sp_queue_member *head, plan_validity valid) {
    sp_queue_totals *own = &head->in_queue.own;
    const double least = valid.least_slot + head->clearance.fore;
    const double most = valid.most_slot + head->clearance.fore;
    if (own->least_front != least || own->most_front != most) {
        own->least_front = least;
        own->most_front = most;
        sp_queue_tree_update(&head->in_queue);
    }
    if (head->replan)
        sp_event_queue_cancel(&scene->event_queue, head->replan);
    head->replan = NULL;
    if (!(valid.wait < INFINITY))
        return;
    const double now = scene->clock.now;
    const double soonest = fmax(sp_instant(now + SP_TICK), nextafter(now, INFINITY));
    head->replan = sp_schedule_for(scene, head->entity,
                                   fmax(sp_clock_after(scene, valid.wait), soonest), run_replan);
}

void sp_queue_cancel_plan(sp_scene *scene, sp_queue_member *member) {
    set_plan_validity(scene, member, for_ever);
}

// Only a member that has met the queue is in the way; on the road, objects pass each other.
static platoon_approach approach_of(const sp_scene *scene, const sp_queue *queue,
                                    sp_queue_member *head) {
    const double slot = sp_queue_slot(queue, head);
    platoon_approach approach = {.head = head,
                                 .rank = sp_queue_tree_ahead_of(&head->in_queue).count,
                                 .here = sp_member_distance(scene, head),
                                 .slot = slot,
                                 .behind = INFINITY,
                                 .slack =
                                     1e-7 + 64 * DBL_EPSILON * fabs(slot) +
                                     head->speed * 4 * (SP_TICK + scene->clock.now * DBL_EPSILON)};
    const sp_queue_node *ahead = sp_queue_tree_previous(&head->in_queue);
    if (!ahead || !ahead->member->has_queued)
        return approach;
    approach.leader = ahead->member;
    approach.behind = sp_member_distance(scene, approach.leader) -
                      (approach.leader->clearance.aft + head->clearance.fore);
    approach.leader_velocity = platoon_root(approach.leader)->velocity;
    return approach;
}

// Splits off the members that cannot keep a speed, and returns the speed of the rest.
static double split_off_slower(sp_scene *scene, sp_queue *queue, sp_queue_member *head,
                               double speed) {
    sp_queue_node *root = sp_queue_tree_root(&head->in_platoon);
    if (root->subtree.slowest >= speed || head->splits >= MOST_SPLITS)
        return fmin(speed, root->subtree.slowest);
    sp_queue_member *slower = sp_queue_tree_first_slower(root, speed)->member;
    sp_queue_split(scene, queue, slower);
    slower->splits = head->splits + 1;
    return speed;
}

// Sends a platoon towards its slots. A velocity below 0 is backward.
static void set_velocity(sp_scene *scene, sp_queue *queue, sp_queue_member *head, double velocity) {
    sp_queue_member *root = platoon_root(head);
    const sp_segment *travel = sp_last_travel(root->entity);
    const bool moving = scene->clock.now < travel->end;
    const double here = sp_member_distance(scene, root);
    const double goal = velocity == 0 ? here : sp_queue_slot(queue, root);
    if (velocity == 0 ? moving : !moving || velocity != root->velocity || travel->to != goal)
        sp_retime(scene, root->entity, SP_POSITION, here, goal,
                  velocity == 0 ? 0 : fmax((goal - here) / velocity, 0));
    if (velocity != root->velocity || !head->has_queued)
        sp_queue_mark_dirty(queue, sp_member_behind(platoon_tail(head)));
    root->velocity = velocity;
    head->has_queued = true;
    head->splits = velocity == 0 ? 0 : head->splits;
}

// A platoon far from its slot is planned only as far as halfway, so that the plan seldom lapses
// when a newcomer ahead moves the slot back a little.
static plan_validity moving_validity(const platoon_approach *approach, double velocity) {
    const double left = approach->slot - approach->here;
    const bool is_far =
        approach->rank >= SP_SINGLE_MEMBERS &&
        left > 1 + 4 * (approach->head->clearance.fore + approach->head->clearance.aft);
    const double room = approach->behind - approach->here;
    const bool gains = approach->behind < approach->slot && velocity > approach->leader_velocity &&
                       room > approach->slack;
    const double sure = is_far ? left / 2 : left;
    return (plan_validity){
        fmin(sure / velocity, gains ? room / (velocity - approach->leader_velocity) : INFINITY),
        approach->here + sure - approach->slack, INFINITY};
}

// A platoon stands because its slot is no more than `least` ahead, or its leader is in the way.
static plan_validity standing_validity(const sp_queue *queue, const platoon_approach *approach,
                                       double least) {
    const bool blocked = approach->slot - approach->here > least;
    const bool clears = blocked && approach->leader_velocity > 0 &&
                        approach->behind < approach->here - approach->slack;
    return (plan_validity){clears ? (approach->here - approach->behind) / approach->leader_velocity
                                  : INFINITY,
                           queue->is_lane ? approach->here - approach->slack : -INFINITY,
                           blocked ? INFINITY : approach->here + least};
}

// Far back in a queue, a platoon whose leader has not come, or is past its slot, moves up only once
// a quarter of the way to the front is free: a few times in all, and not at each departure.
static double least_worth_moving(const sp_queue *queue, const platoon_approach *approach) {
    const bool waits = approach->rank >= SP_SINGLE_MEMBERS &&
                       approach->behind > approach->slot + approach->slack &&
                       approach->head->has_queued && platoon_root(approach->head)->velocity == 0;
    return waits ? fmax((queue->end - approach->here) / 4, approach->slack) : approach->slack;
}

static plan_validity steer_platoon(sp_scene *scene, sp_queue *queue,
                                   const platoon_approach *approach) {
    sp_queue_member *head = approach->head;
    const double left = approach->slot - approach->here;
    const double room = approach->behind - approach->here;
    const double speed = approach->rank == 0 ? fmin(head->speed, queue->top_speed) : head->speed;
    if (!head->has_queued && fmin(left, room) > approach->slack)
        return moving_validity(approach, speed);
    if (queue->is_lane && left < -approach->slack) {
        const double velocity = -split_off_slower(scene, queue, head, speed);
        set_velocity(scene, queue, head, velocity);
        return (plan_validity){left / velocity, -INFINITY, approach->slot + approach->slack};
    }
    const double least = least_worth_moving(queue, approach);
    const bool must_stand = left <= least || room < -approach->slack;
    const double allowed = must_stand               ? 0
                           : room > approach->slack ? speed
                                                    : fmax(approach->leader_velocity, 0);
    const double velocity = split_off_slower(scene, queue, head, fmin(speed, allowed));
    set_velocity(scene, queue, head, velocity);
    return velocity > 0 ? moving_validity(approach, velocity)
                        : standing_validity(queue, approach, least);
}

static bool may_join_leader(const platoon_approach *approach) {
    const sp_queue_member *leader = approach->leader;
    return approach->rank > SP_SINGLE_MEMBERS && leader && approach->head->has_queued &&
           fabs(approach->behind - approach->here) <= approach->slack &&
           platoon_root(approach->head)->velocity == approach->leader_velocity &&
           !leader->entity->live->paused && leader->speed > 0 && approach->head->speed > 0;
}

// Puts a member on its lane once its glide there has ended. Otherwise returns the time left.
static double finish_glide(sp_scene *scene, const sp_queue *queue, sp_queue_member *member) {
    const double left = sp_last_travel(member->entity)->end - scene->clock.now;
    if (left > 0)
        return left;
    sp_drive_onto_lane(scene, member->entity, queue->path, member->lane_entry);
    member->lane_entry = NAN;
    member->has_queued = true;
    return 0;
}

static void steer(sp_scene *scene, sp_queue *queue, sp_queue_member *head) {
    if (head->entity->live->paused || !isnan(head->lane_entry)) {
        const double wait =
            head->entity->live->paused ? INFINITY : finish_glide(scene, queue, head);
        head->velocity = 0;
        sp_queue_mark_dirty(queue, sp_member_behind(head));
        if (wait > 0) {
            set_plan_validity(scene, head, (plan_validity){wait, -INFINITY, INFINITY});
            return;
        }
    }
    const platoon_approach approach = approach_of(scene, queue, head);
    if (approach.rank < SP_SINGLE_MEMBERS && sp_queue_tree_next(&head->in_platoon))
        sp_queue_split(scene, queue, sp_member_behind(head));
    const plan_validity valid = steer_platoon(scene, queue, &approach);
    const bool joins = may_join_leader(&approach);
    set_plan_validity(scene, head, joins ? for_ever : valid);
    if (joins)
        join_platoons(scene, approach.leader, head);
}

// A dirty member may since have left, or joined the platoon ahead.
static void steer_dirty(sp_scene *scene, sp_queue *queue) {
    for (uint32_t i = 0; i < queue->dirty.count; i++) {
        sp_queue_member *member = queue->dirty.items[i];
        member->dirty = false;
        if (member->entity->live->queue == queue && platoon_head(member) == member)
            steer(scene, queue, member);
    }
    queue->dirty.count = 0;
}

// `front` is the distance at which the subtree's slots begin.
static void mark_outdated(sp_queue *queue, const sp_queue_node *node, double front) {
    if (!node || (front >= node->subtree.least_front && front <= node->subtree.most_front))
        return;
    mark_outdated(queue, node->ahead, front);
    front -= node->ahead ? node->ahead->subtree.length : 0;
    if (front < node->own.least_front || front > node->own.most_front)
        sp_queue_mark_dirty(queue, node->member);
    mark_outdated(queue, node->behind, front - node->own.length);
}

void sp_queue_plan(sp_scene *scene, sp_queue *queue) {
    if (queue->members)
        mark_outdated(queue, queue->members, queue->end + first_fore(queue));
    steer_dirty(scene, queue);
}

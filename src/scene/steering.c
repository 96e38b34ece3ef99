#include "scene/steering.h"

#include "scene/clock.h"
#include "scene/drive.h"

#include <float.h>

// A platoon on the move leaves its slower members behind, who do the same in turn, this many times.
// The rest keep together at the speed of their slowest.
enum { MOST_SPLITS = 16 };

// A platoon's head, and what lies before it. Distances are along the path.
typedef struct approach {
    sp_queue_member *head;
    sp_queue_member *leader; // the member ahead, if that has met the queue; otherwise NULL
    uint32_t rank;
    double here, slot;
    double behind, leader_pace; // where the leader's clearance lets it be, and how that moves
    double slack;               // times are rounded, and so a meeting is never exact
} approach;

// How long a plan holds: for a time, and while the head's slot stays between two distances.
typedef struct validity {
    double wait, least_slot, most_slot;
} validity;

static const validity for_ever = {INFINITY, -INFINITY, INFINITY};

typedef struct queue_review {
    sp_event event;
    sp_queue_member *member;
} queue_review;

static double first_fore(const sp_queue *queue) {
    return queue->is_lane ? 0 : sp_queue_tree_first(queue->members)->member->clearance.fore;
}

double sp_queue_slot(const sp_queue *queue, const sp_queue_member *member) {
    return queue->end - (sp_member_setback(member) - first_fore(queue));
}

void sp_queue_unplan(sp_queue *queue, sp_queue_member *member) {
    if (!member || member->unplanned)
        return;
    member->unplanned = true;
    *sp_push(&queue->unplanned) = member;
}

void sp_queue_split(sp_scene *scene, sp_queue *queue, sp_queue_member *head) {
    if (!head)
        return;
    head->splits = sp_platoon_head(head)->splits;
    sp_platoon_split(scene, head);
    sp_queue_unplan(queue, head);
}

static void steer_listed(sp_scene *scene, sp_queue *queue);

static bool keep_review(sp_scene *scene, sp_event *event) {
    sp_queue_member *member = ((queue_review *)event)->member;
    member->review = NULL;
    sp_queue_unplan(member->entity->live->queue, member);
    steer_listed(scene, member->entity->live->queue);
    return false;
}

static void keep_plan_for(sp_scene *scene, sp_queue_member *head, validity valid) {
    sp_queue_totals *own = &head->in_queue.own;
    const double least = valid.least_slot + head->clearance.fore;
    const double most = valid.most_slot + head->clearance.fore;
    if (own->least_front != least || own->most_front != most) {
        own->least_front = least;
        own->most_front = most;
        sp_queue_tree_update(&head->in_queue);
    }
    if (head->review)
        sp_event_queue_cancel(&scene->event_queue, head->review);
    head->review = NULL;
    if (!(valid.wait < INFINITY))
        return;
    const double now = scene->clock.now;
    const double soonest = fmax(sp_instant(now + SP_TICK), nextafter(now, INFINITY));
    queue_review *next = sp_new_zeroed(queue_review, 1);
    next->event.time = fmax(sp_clock_after(scene, valid.wait), soonest);
    next->event.run = keep_review;
    next->member = head;
    head->review = &next->event;
    sp_event_queue_add(&scene->event_queue, head->review);
}

void sp_queue_cancel_plan(sp_scene *scene, sp_queue_member *member) {
    keep_plan_for(scene, member, for_ever);
}

// Only a member that has met the queue is in the way; on the road, objects pass each other.
static approach approach_of(const sp_scene *scene, const sp_queue *queue, sp_queue_member *head) {
    const double slot = sp_queue_slot(queue, head);
    approach way = {.head = head,
                    .rank = sp_queue_tree_ahead_of(&head->in_queue).count,
                    .here = sp_member_distance(scene, head),
                    .slot = slot,
                    .behind = INFINITY,
                    .slack = 1e-7 + 64 * DBL_EPSILON * fabs(slot) +
                             head->speed * 4 * (SP_TICK + scene->clock.now * DBL_EPSILON)};
    const sp_queue_node *ahead = sp_queue_tree_previous(&head->in_queue);
    if (!ahead || !ahead->member->held)
        return way;
    way.leader = ahead->member;
    way.behind =
        sp_member_distance(scene, way.leader) - (way.leader->clearance.aft + head->clearance.fore);
    way.leader_pace = sp_platoon_root(way.leader)->pace;
    return way;
}

// Leaves behind the members that cannot keep a speed, and gives the speed of those that remain.
static double shed_slower(sp_scene *scene, sp_queue *queue, sp_queue_member *head, double speed) {
    sp_queue_node *root = sp_queue_tree_root(&head->in_platoon);
    if (root->subtree.slowest >= speed || head->splits >= MOST_SPLITS)
        return fmin(speed, root->subtree.slowest);
    sp_queue_member *slower = sp_queue_tree_first_slower(root, speed)->member;
    sp_queue_split(scene, queue, slower);
    slower->splits = head->splits + 1;
    return speed;
}

// Sends a platoon towards its slots. A pace below 0 is backward.
static void set_pace(sp_scene *scene, sp_queue *queue, sp_queue_member *head, double pace) {
    sp_queue_member *root = sp_platoon_root(head);
    const sp_segment *travel = sp_last(&root->entity->tracks[SP_POSITION]);
    const bool moving = scene->clock.now < travel->end;
    const double here = sp_member_distance(scene, root);
    const double goal = pace == 0 ? here : sp_queue_slot(queue, root);
    if (pace == 0 ? moving : !moving || pace != root->pace || travel->to != goal)
        sp_retime(scene, root->entity, SP_POSITION, here, goal,
                  pace == 0 ? 0 : fmax((goal - here) / pace, 0));
    if (pace != root->pace || !head->held)
        sp_queue_unplan(queue, sp_member_behind(sp_platoon_tail(head)));
    root->pace = pace;
    head->held = true;
    head->splits = pace == 0 ? 0 : head->splits;
}

// A platoon far from its slot plans only as far as halfway, so that a newcomer ahead of it, which
// moves that slot back a little, seldom needs it planned again.
static validity going_on(const approach *way, double pace) {
    const double left = way->slot - way->here;
    const bool is_far = way->rank >= SP_SINGLE_MEMBERS &&
                        left > 1 + 4 * (way->head->clearance.fore + way->head->clearance.aft);
    const double room = way->behind - way->here;
    const bool gains = way->behind < way->slot && pace > way->leader_pace && room > way->slack;
    const double sure = is_far ? left / 2 : left;
    return (validity){fmin(sure / pace, gains ? room / (pace - way->leader_pace) : INFINITY),
                      way->here + sure - way->slack, INFINITY};
}

// A platoon stands because its slot is no more than `least` ahead, or its leader is in the way.
static validity standing(const sp_queue *queue, const approach *way, double least) {
    const bool blocked = way->slot - way->here > least;
    const bool clears = blocked && way->leader_pace > 0 && way->behind < way->here - way->slack;
    return (validity){clears ? (way->here - way->behind) / way->leader_pace : INFINITY,
                      queue->is_lane ? way->here - way->slack : -INFINITY,
                      blocked ? INFINITY : way->here + least};
}

// Far back in a queue, a platoon whose leader has not come, or is past its slot, moves up only once
// a quarter of the way to the front is free. So it moves a few times, and not at each departure.
static double least_worth_moving(const sp_queue *queue, const approach *way) {
    const bool waits = way->rank >= SP_SINGLE_MEMBERS && way->behind > way->slot + way->slack &&
                       way->head->held && sp_platoon_root(way->head)->pace == 0;
    return waits ? fmax((queue->end - way->here) / 4, way->slack) : way->slack;
}

static validity steer_platoon(sp_scene *scene, sp_queue *queue, const approach *way) {
    sp_queue_member *head = way->head;
    const double left = way->slot - way->here;
    const double room = way->behind - way->here;
    const double speed = way->rank == 0 ? fmin(head->speed, queue->top_speed) : head->speed;
    if (!head->held && fmin(left, room) > way->slack)
        return going_on(way, speed);
    if (queue->is_lane && left < -way->slack) {
        const double pace = -shed_slower(scene, queue, head, speed);
        set_pace(scene, queue, head, pace);
        return (validity){left / pace, -INFINITY, way->slot + way->slack};
    }
    const double least = least_worth_moving(queue, way);
    const bool must_stand = left <= least || room < -way->slack;
    const double allowed = must_stand ? 0 : room > way->slack ? speed : fmax(way->leader_pace, 0);
    const double pace = shed_slower(scene, queue, head, fmin(speed, allowed));
    set_pace(scene, queue, head, pace);
    return pace > 0 ? going_on(way, pace) : standing(queue, way, least);
}

static bool may_join_leader(const approach *way) {
    const sp_queue_member *leader = way->leader;
    return way->rank > SP_SINGLE_MEMBERS && leader && way->head->held &&
           fabs(way->behind - way->here) <= way->slack &&
           sp_platoon_root(way->head)->pace == way->leader_pace && !leader->entity->live->paused &&
           leader->speed > 0 && way->head->speed > 0;
}

// Puts a member on its lane once its glide there has ended. Otherwise gives how long that will be.
static double board_lane(sp_scene *scene, const sp_queue *queue, sp_queue_member *member) {
    const double left = sp_last(&member->entity->tracks[SP_POSITION])->end - scene->clock.now;
    if (left > 0)
        return left;
    sp_drive_onto_lane(scene, member->entity, queue->path, member->boarding);
    member->boarding = NAN;
    member->held = true;
    return 0;
}

static void steer(sp_scene *scene, sp_queue *queue, sp_queue_member *head) {
    if (head->entity->live->paused || !isnan(head->boarding)) {
        const double wait = head->entity->live->paused ? INFINITY : board_lane(scene, queue, head);
        head->pace = 0;
        sp_queue_unplan(queue, sp_member_behind(head));
        if (wait > 0) {
            keep_plan_for(scene, head, (validity){wait, -INFINITY, INFINITY});
            return;
        }
    }
    const approach way = approach_of(scene, queue, head);
    if (way.rank < SP_SINGLE_MEMBERS && sp_queue_tree_next(&head->in_platoon))
        sp_queue_split(scene, queue, sp_member_behind(head));
    const validity valid = steer_platoon(scene, queue, &way);
    const bool joins = may_join_leader(&way);
    keep_plan_for(scene, head, joins ? for_ever : valid);
    if (joins)
        sp_platoon_join(scene, way.leader, head);
}

// A listed member may since have left, or joined the platoon ahead of it.
static void steer_listed(sp_scene *scene, sp_queue *queue) {
    for (uint32_t i = 0; i < queue->unplanned.count; i++) {
        sp_queue_member *member = queue->unplanned.items[i];
        member->unplanned = false;
        if (member->entity->live->queue == queue && sp_platoon_head(member) == member)
            steer(scene, queue, member);
    }
    queue->unplanned.count = 0;
}

// `front` is the distance at which the subtree's slots begin.
static void list_outdated(sp_queue *queue, const sp_queue_node *node, double front) {
    if (!node || (front >= node->subtree.least_front && front <= node->subtree.most_front))
        return;
    list_outdated(queue, node->ahead, front);
    front -= node->ahead ? node->ahead->subtree.length : 0;
    if (front < node->own.least_front || front > node->own.most_front)
        sp_queue_unplan(queue, node->member);
    list_outdated(queue, node->behind, front - node->own.length);
}

void sp_queue_plan(sp_scene *scene, sp_queue *queue) {
    if (queue->members)
        list_outdated(queue, queue->members, queue->end + first_fore(queue));
    steer_listed(scene, queue);
}

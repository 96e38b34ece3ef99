#include "scene/traffic.h"

#include "base/random.h"
#include "scene/channels.h"
#include "scene/platoon.h"

// A member whose move took no time closes up at this speed, in metres a second.
#define SPEED_OF_INSTANT_MOVE 5.0

sp_clearance sp_clearance_of(const sp_scene *scene, const sp_entity *entity) {
    const sp_class *class = sp_class_at(scene, entity, scene->clock.now);
    const sp_clearance usual = class ? (sp_clearance){class->fore, class->aft} : (sp_clearance){0};
    const sp_live *live = entity->live;
    return (sp_clearance){isnan(live->fore) ? usual.fore : live->fore,
                          isnan(live->aft) ? usual.aft : live->aft};
}

static bool is_ahead(const sp_queue_member *a, const sp_queue_member *b) {
    return a->due != b->due ? a->due < b->due : a->joined < b->joined;
}

static uint32_t rank_for(const sp_queue *queue, const sp_queue_member *newcomer) {
    uint32_t rank = 0;
    for (const sp_queue_node *node = queue->members; node;) {
        const bool passes = is_ahead(newcomer, node->member);
        rank += passes ? 0 : 1 + (node->ahead ? node->ahead->subtree.count : 0);
        node = passes ? node->ahead : node->behind;
    }
    return rank;
}

static void insert(sp_scene *scene, sp_queue *queue, sp_queue_member *member) {
    const sp_queue_totals own = {1, member->clearance.fore + member->clearance.aft, member->speed,
                                 -INFINITY, INFINITY};
    member->in_queue = member->in_platoon = (sp_queue_node){
        .priority = sp_hash_word(0, member->joined), .own = own, .subtree = own, .member = member};
    sp_queue_node *front = NULL;
    sp_queue_node *rear = NULL;
    sp_queue_tree_split(queue->members, rank_for(queue, member), &front, &rear);
    queue->members = sp_queue_tree_join(sp_queue_tree_join(front, &member->in_queue), rear);
    sp_queue_mark_dirty(queue, member);
    sp_queue_split(scene, queue, sp_member_behind(member));
}

void sp_queue_isolate(sp_scene *scene, sp_entity *entity) {
    sp_queue *queue = entity->live->queue;
    if (!queue->spaced)
        return;
    sp_queue_split(scene, queue, entity->live->member);
    sp_queue_split(scene, queue, sp_member_behind(entity->live->member));
}

static void extract(sp_scene *scene, sp_queue *queue, sp_queue_member *member) {
    sp_queue_isolate(scene, member->entity);
    sp_queue_cancel_plan(scene, member);
    sp_queue_node *front = NULL;
    sp_queue_node *rear = NULL;
    sp_queue_node *alone = NULL;
    sp_queue_tree_split(queue->members, sp_queue_tree_ahead_of(&member->in_queue).count, &front,
                        &rear);
    sp_queue_tree_split(rear, 1, &alone, &rear);
    queue->members = sp_queue_tree_join(front, rear);
}

static void note_clearance(sp_scene *scene, sp_queue *queue, sp_clearance clearance) {
    if (queue->spaced || (clearance.fore == 0 && clearance.aft == 0))
        return;
    queue->spaced = true;
    sp_each(member, &queue->unordered) {
        insert(scene, queue, *member);
    }
    sp_release(&queue->unordered);
}

static sp_queue_member *add_member(sp_scene *scene, sp_queue *queue, sp_entity *entity, double due,
                                   double speed) {
    sp_live *live = entity->live;
    sp_queue_member *member = live->member =
        live->member ? live->member : sp_new_zeroed(sp_queue_member, 1);
    member->entity = entity;
    member->due = due;
    member->joined = queue->joined++;
    member->speed = member->velocity = speed;
    member->lane_entry = NAN;
    member->clearance = sp_clearance_of(scene, entity);
    member->has_queued = false;
    member->splits = 0;
    live->queue = queue;
    note_clearance(scene, queue, member->clearance);
    if (queue->spaced) {
        insert(scene, queue, member);
    } else {
        member->index = queue->unordered.count;
        *sp_push(&queue->unordered) = member;
    }
    return member;
}

static sp_queue *create_queue(double end) {
    sp_queue *queue = sp_new(sp_queue, 1);
    *queue = (sp_queue){.end = end, .top_speed = INFINITY};
    return queue;
}

void sp_queue_join(sp_scene *scene, sp_entity *entity) {
    const sp_segment travel = *sp_last_travel(entity);
    sp_path *path = scene->paths.items[travel.way];
    sp_queue **queue = &path->queues[(travel.flags & SP_REVERSED) != 0];
    if (!*queue)
        *queue = create_queue(path->line.length);
    const bool instant = travel.end == travel.start;
    const double speed =
        instant ? SPEED_OF_INSTANT_MOVE : (travel.to - travel.from) / (travel.end - travel.start);
    sp_queue_member *member = add_member(scene, *queue, entity, travel.end, speed);
    if (instant) {
        const double slot =
            (*queue)->spaced ? fmax(sp_queue_slot(*queue, member), 0) : (*queue)->end;
        sp_retime(scene, entity, SP_POSITION, slot, slot, 0);
        member->has_queued = true;
        member->velocity = 0;
    }
    if ((*queue)->spaced)
        sp_queue_plan(scene, *queue);
}

void sp_queue_leave(sp_scene *scene, sp_entity *entity) {
    sp_queue *queue = entity->live->queue;
    sp_queue_member *member = entity->live->member;
    if (queue->spaced) {
        extract(scene, queue, member);
    } else {
        sp_queue_member *last = queue->unordered.items[--queue->unordered.count];
        queue->unordered.items[member->index] = last;
        last->index = member->index;
    }
    entity->live->queue = NULL;
    if (queue->spaced)
        sp_queue_plan(scene, queue);
}

// A member that is paused on its way is not due until it goes on.
static double updated_due(const sp_queue *queue, const sp_queue_member *member) {
    if (member->has_queued || queue->is_lane)
        return member->due;
    if (member->entity->live->remainders[SP_POSITION].duration > 0)
        return INFINITY;
    return member->due == INFINITY ? sp_last_travel(member->entity)->end : member->due;
}

void sp_queue_update(sp_scene *scene, sp_entity *entity) {
    sp_queue *queue = entity->live->queue;
    sp_queue_member *member = entity->live->member;
    const sp_clearance clearance = sp_clearance_of(scene, entity);
    const double due = updated_due(queue, member);
    note_clearance(scene, queue, clearance);
    if (queue->spaced)
        extract(scene, queue, member);
    member->joined = due == member->due ? member->joined : queue->joined++;
    member->due = due;
    member->clearance = clearance;
    if (!queue->spaced)
        return;
    insert(scene, queue, member);
    sp_queue_plan(scene, queue);
}

void sp_queue_halt(sp_scene *scene, sp_entity *entity) {
    entity->live->member->speed = 0;
    if (entity->live->member->has_queued)
        sp_queue_update(scene, entity);
    else
        sp_queue_leave(scene, entity);
}

void sp_queue_free(sp_queue *queue) {
    if (!queue)
        return;
    sp_release(&queue->unordered);
    sp_release(&queue->dirty);
    free(queue);
}

sp_queue *sp_lane_create(sp_scene *scene, uint32_t path) {
    sp_queue *lane = scene->paths.items[path]->queues[true] = create_queue(0);
    lane->spaced = lane->is_lane = true;
    lane->path = path;
    return lane;
}

void sp_lane_set_front(sp_scene *scene, sp_queue *lane, double distance, double top_speed) {
    if (lane->members && top_speed != lane->top_speed)
        sp_queue_mark_dirty(lane, sp_queue_tree_first(lane->members)->member);
    lane->end = distance;
    lane->top_speed = top_speed;
    sp_queue_plan(scene, lane);
}

uint32_t sp_lane_count(const sp_queue *lane) {
    return lane->members ? lane->members->subtree.count : 0;
}

sp_lane_place sp_lane_first(const sp_scene *scene, const sp_queue *lane) {
    const sp_queue_member *first = sp_queue_tree_first(lane->members)->member;
    return (sp_lane_place){first->entity, first->due, first->speed,
                           first->has_queued ? sp_member_distance(scene, first)
                                             : first->lane_entry};
}

double sp_lane_slot(const sp_queue *lane, sp_clearance clearance, bool at_front) {
    const double taken = lane->members && !at_front ? lane->members->subtree.length : 0;
    return lane->end - (taken + clearance.fore);
}

void sp_lane_join(sp_scene *scene, sp_queue *lane, sp_lane_place place) {
    add_member(scene, lane, place.entity, place.ticket, place.speed)->lane_entry = place.distance;
    sp_queue_plan(scene, lane);
}

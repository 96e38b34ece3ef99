#include "scene/traffic.h"

#include "scene/clock.h"
#include "scene/drive.h"

#include <float.h>

// What came in no time closes up at this speed, in metres a second.
#define SPEED_OF_INSTANT_MOVE 5.0

typedef struct member {
    sp_entity *entity;
    double due;
    double speed; // that it came with
    double pace;  // that it has now
    sp_clearance clearance;
    uint64_t order; // of joining
    bool held;      // it has met the queue, and no longer keeps to the model's timing
} member;

struct sp_queue {
    SP_ARRAY(member) members; // the head first
    double length;
    uint64_t joined;
    bool spaced; // until someone has a clearance, nobody is held, and members are in no order
    sp_appointment *review;
};

typedef struct review {
    sp_appointment appointment;
    sp_queue *queue;
} review;

// How far a member may go for now, and how fast that limit is moving on.
typedef struct limit {
    double distance, speed;
} limit;

sp_clearance sp_clearance_of(const sp_scene *scene, const sp_entity *entity) {
    const sp_class *class = sp_class_at(scene, entity, scene->clock.now);
    const sp_clearance usual = class ? (sp_clearance){class->fore, class->aft} : (sp_clearance){0};
    const sp_live *live = entity->live;
    return (sp_clearance){isnan(live->fore) ? usual.fore : live->fore,
                          isnan(live->aft) ? usual.aft : live->aft};
}

static const sp_segment *travel_of(const member *who) {
    return sp_last(&who->entity->tracks[SP_POSITION]);
}

static void set_pace(sp_scene *scene, member *who, double here, double slot, double pace) {
    const sp_segment *travel = travel_of(who);
    const bool moving = scene->clock.now < travel->end;
    if (pace == 0 && moving)
        sp_retime(scene, who->entity, SP_POSITION, here, here, 0);
    else if (pace > 0 && (!moving || pace != who->pace || travel->to != slot))
        sp_retime(scene, who->entity, SP_POSITION, here, slot, (slot - here) / pace);
    who->pace = pace;
    who->held = true;
}

// Sets a member going, and returns how long that holds good.
static double steer(sp_scene *scene, member *who, double slot, limit ahead) {
    const double here = sp_segment_value(travel_of(who), scene->clock.now);
    const double room = ahead.distance - here;
    // Times are rounded, and so a meeting is never exact.
    const double slack = 1e-7 + who->speed * 4 * (SP_TICK + scene->clock.now * DBL_EPSILON);
    if (who->entity->live->paused) {
        who->pace = 0;
        return INFINITY;
    }
    if (room < -slack) {
        set_pace(scene, who, here, slot, 0);
        return here < slot - slack && ahead.speed > 0 ? -room / ahead.speed : INFINITY;
    }
    if (room <= slack) {
        set_pace(scene, who, ahead.distance, slot, fmin(who->speed, ahead.speed));
        return INFINITY;
    }
    const double to_slot = (slot - here) / who->speed;
    const double to_meet = who->speed > ahead.speed ? room / (who->speed - ahead.speed) : INFINITY;
    if (!who->held)
        return fmin(to_slot, to_meet);
    set_pace(scene, who, here, slot, who->speed);
    return to_meet < to_slot ? to_meet : INFINITY;
}

static double gap_before(const member *who) {
    return who[-1].clearance.aft + who->clearance.fore;
}

// Only a leader that has met the queue is in the way; on the road, objects pass each other.
static limit limit_for(const sp_scene *scene, const sp_queue *queue, const member *who,
                       double slot) {
    if (who == queue->members.items || !who[-1].held)
        return (limit){slot, 0};
    const double behind = sp_segment_value(travel_of(who - 1), scene->clock.now) - gap_before(who);
    return behind < slot ? (limit){behind, who[-1].pace} : (limit){slot, 0};
}

static void plan(sp_scene *scene, sp_queue *queue);

static bool keep_review(sp_scene *scene, sp_appointment *appointment) {
    sp_queue *queue = ((review *)appointment)->queue;
    queue->review = NULL;
    plan(scene, queue);
    return false;
}

static void book_review(sp_scene *scene, sp_queue *queue, double wait) {
    if (queue->review)
        sp_agenda_cancel(&scene->agenda, queue->review);
    queue->review = NULL;
    if (!(wait < INFINITY))
        return;
    const double now = scene->clock.now;
    const double soonest = fmax(sp_instant(now + SP_TICK), nextafter(now, INFINITY));
    review *next = g_new0(review, 1);
    next->appointment.time = fmax(sp_clock_after(scene, wait), soonest);
    next->appointment.keep = keep_review;
    next->queue = queue;
    queue->review = &next->appointment;
    sp_agenda_add(&scene->agenda, queue->review);
}

static void plan(sp_scene *scene, sp_queue *queue) {
    if (!queue->spaced)
        return;
    double slot = queue->length;
    double wait = INFINITY;
    sp_each(who, &queue->members) {
        slot -= who == queue->members.items ? 0 : gap_before(who);
        wait = fmin(wait, steer(scene, who, slot, limit_for(scene, queue, who, slot)));
    }
    book_review(scene, queue, wait);
}

static bool is_ahead(const member *a, const member *b) {
    return a->due != b->due ? a->due < b->due : a->order < b->order;
}

static int compare(const void *a, const void *b) {
    return is_ahead(a, b) ? -1 : is_ahead(b, a);
}

static void seat(sp_queue *queue, uint32_t number, const member *who) {
    queue->members.items[number] = *who;
    who->entity->live->seat = number;
}

static void note_clearance(sp_queue *queue, sp_clearance clearance) {
    if (queue->spaced || (clearance.fore == 0 && clearance.aft == 0))
        return;
    queue->spaced = true;
    if (queue->members.count > 0)
        qsort(queue->members.items, queue->members.count, sizeof(member), compare);
    for (uint32_t i = 0; i < queue->members.count; i++)
        queue->members.items[i].entity->live->seat = i;
}

static member *insert(sp_queue *queue, member newcomer) {
    note_clearance(queue, newcomer.clearance);
    newcomer.order = queue->joined++;
    (void)sp_push(&queue->members);
    member *members = queue->members.items;
    uint32_t number = queue->members.count - 1;
    for (; queue->spaced && number > 0 && is_ahead(&newcomer, &members[number - 1]); number--)
        seat(queue, number, &members[number - 1]);
    seat(queue, number, &newcomer);
    return &members[number];
}

static member *find(const sp_entity *entity) {
    return &entity->live->queue->members.items[entity->live->seat];
}

static member extract(const sp_entity *entity) {
    sp_queue *queue = entity->live->queue;
    const member who = *find(entity);
    const uint32_t last = --queue->members.count;
    if (!queue->spaced)
        seat(queue, entity->live->seat, &queue->members.items[last]);
    for (uint32_t i = entity->live->seat; queue->spaced && i < last; i++)
        seat(queue, i, &queue->members.items[i + 1]);
    return who;
}

static void arrive_at_once(sp_scene *scene, const sp_queue *queue, member *newcomer) {
    double slot = queue->length;
    for (const member *who = queue->members.items + 1; queue->spaced && who <= newcomer; who++)
        slot -= gap_before(who);
    sp_retime(scene, newcomer->entity, SP_POSITION, fmax(slot, 0), fmax(slot, 0), 0);
    newcomer->held = true;
}

void sp_queue_join(sp_scene *scene, sp_entity *entity) {
    const sp_segment *travel = sp_last(&entity->tracks[SP_POSITION]);
    sp_path *path = scene->paths.items[travel->way];
    sp_queue **queue = &path->queues[(travel->flags & SP_REVERSED) != 0];
    if (!*queue) {
        *queue = g_new0(sp_queue, 1);
        (*queue)->length = path->line.length;
    }
    entity->live->queue = *queue;
    const bool instant = travel->end == travel->start;
    const double speed = instant ? SPEED_OF_INSTANT_MOVE
                                 : (travel->to - travel->from) / (travel->end - travel->start);
    member *newcomer = insert(*queue, (member){entity, travel->end, speed, speed,
                                               sp_clearance_of(scene, entity), 0, false});
    if (instant)
        arrive_at_once(scene, *queue, newcomer);
    plan(scene, *queue);
}

void sp_queue_leave(sp_scene *scene, sp_entity *entity) {
    sp_queue *queue = entity->live->queue;
    extract(entity);
    entity->live->queue = NULL;
    plan(scene, queue);
}

void sp_queue_review(sp_scene *scene, sp_entity *entity) {
    sp_queue *queue = entity->live->queue;
    note_clearance(queue, sp_clearance_of(scene, entity));
    member *who = find(entity);
    who->clearance = sp_clearance_of(scene, entity);
    // One that is paused on its way is not due until it goes on.
    const bool halted = entity->live->remainders[SP_POSITION].duration > 0;
    const double due = halted ? INFINITY : travel_of(who)->end;
    if (!who->held && (halted || who->due == INFINITY) && due != who->due) {
        member moved = extract(entity);
        moved.due = due;
        insert(queue, moved);
    }
    plan(scene, queue);
}

void sp_queue_halt(sp_scene *scene, sp_entity *entity) {
    member *who = find(entity);
    who->speed = 0;
    if (who->held)
        plan(scene, entity->live->queue);
    else
        sp_queue_leave(scene, entity);
}

void sp_queue_free(sp_queue *queue) {
    if (queue)
        sp_release(&queue->members);
    g_free(queue);
}

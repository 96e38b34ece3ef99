// Statements that run later, and the interruption of work under way.
#include "base/global_id.h"
#include "scene/channels.h"
#include "scene/motion_checker.h"
#include "scene/references.h"
#include "scene/statements.h"
#include "trace/parser.h"

typedef struct deferred_statement {
    sp_event event;
    double period;
    uint32_t left;
} deferred_statement;

// A waiting statement has its part's name as it was written, which may be a GlobalId.
static bool is_about_part(const sp_event *event, const sp_entity *part) {
    const sp_slice name = sp_slice_of(part->details->part_name);
    return event->part && (sp_slice_equal(sp_slice_of(event->part), name) ||
                           sp_slice_equal(sp_slice_of(event->part), sp_global_id_of(name)));
}

static const sp_entity *part_of_event(const sp_scene *scene, const sp_entity *object,
                                      const sp_event *event) {
    const sp_class *class = sp_class_at(scene, object, scene->clock.now);
    const int node = class ? sp_find_node(class->model, sp_slice_of(event->part)) : -1;
    return sp_named_part(object,
                         sp_slice_of(node > 0 ? class->model->parts[node].name : event->part));
}

// Whether an event's subject is paused now.
static bool subject_is_paused(const sp_scene *scene, const sp_event *event) {
    const sp_entity *entity =
        event->subject ? sp_scene_find(scene, sp_slice_of(event->subject)) : NULL;
    const sp_entity *part = entity && event->part ? part_of_event(scene, entity, event) : NULL;
    return entity && (part ? part : entity)->live->paused;
}

static bool run_repetition(sp_scene *scene, sp_event *event) {
    deferred_statement *self = (deferred_statement *)event;
    do {
        if (!sp_deferred_run(scene->parser, event->statement))
            return false;
    } while (--self->left > 0 && self->period == 0);
    event->time = sp_clock_after(scene, self->period);
    sp_event_queue_renumber(&scene->event_queue, event);
    return self->left > 0;
}

static deferred_statement *defer(const sp_call *call, const sp_value *inner, uint32_t count,
                                 double period) {
    sp_deferred *statement = sp_call_defer(call, inner);
    if (!statement)
        return NULL;
    deferred_statement *deferred = sp_new(deferred_statement, 1);
    *deferred =
        (deferred_statement){{.run = run_repetition, .statement = statement}, period, count};
    if (inner && inner->text.length > 0 && !(inner->choice & SP_NEVER_PAUSED)) {
        deferred->event.subject = sp_intern(call->scene, inner->text);
        deferred->event.part =
            inner->member.length > 0 ? sp_intern(call->scene, inner->member) : NULL;
    }
    return deferred;
}

static void schedule(const sp_call *call, const sp_value *inner, double wait, uint32_t count,
                     double period) {
    sp_scene *scene = call->scene;
    deferred_statement *deferred = defer(call, inner, count, period);
    if (!deferred)
        return;
    sp_event *event = &deferred->event;
    event->time = sp_clock_after(scene, wait);
    sp_event_queue_add(&scene->event_queue, event);
    if (inner->choice & SP_MOTION && subject_is_paused(scene, event))
        sp_event_queue_set_frozen(&scene->event_queue, event, true, scene->clock.now);
    else if (event->time == scene->clock.now)
        sp_event_queue_run(&scene->event_queue, scene, event);
}

static void after(sp_call *call) {
    schedule(call, &call->args[1], call->args[0].number, 1, 0);
}

static void repeat(sp_call *call) {
    const double count = call->args[0].number;
    if (count * call->args[2].number > SP_MOST_STATEMENTS)
        sp_reject(call, &call->args[0], SP_CODE_LIMIT,
                  "this would lead past the limit of 1,000,000 statements");
    else if (count > 0)
        schedule(call, &call->args[2], 0, (uint32_t)count, call->args[1].number);
}

void sp_event_set_subject(sp_event *event, const sp_entity *entity) {
    event->subject = sp_whole_object_of(entity)->name;
    event->part = entity->kind == SP_PART ? entity->details->part_name : NULL;
}

void sp_wait_for_resume(const sp_call *call) {
    deferred_statement *deferred = defer(call, NULL, 1, 0);
    if (!deferred)
        return;
    sp_event_set_subject(&deferred->event, call->scene->current.subject);
    deferred->event.frozen = true;
    sp_event_queue_add(&call->scene->event_queue, &deferred->event);
}

// The entity's first event in a list from `event` on. An object's events include its parts'.
static sp_event *next_event_of(const sp_entity *entity, sp_event *event) {
    while (event && entity->kind == SP_PART && !is_about_part(event, entity))
        event = event->next;
    return event;
}

static sp_event *first_event_of(const sp_scene *scene, const sp_entity *entity) {
    return next_event_of(
        entity, sp_event_queue_first_about(&scene->event_queue, sp_whole_object_of(entity)->name));
}

void sp_cancel_frozen(sp_scene *scene, const sp_entity *entity) {
    for (sp_event *at = first_event_of(scene, entity), *next; at; at = next) {
        next = next_event_of(entity, at->next);
        if (at->frozen)
            sp_event_queue_cancel(&scene->event_queue, at);
    }
}

// Applies `change` to an entity and its parts, and then updates the entity's queue.
static void change_motions(sp_scene *scene, sp_entity *entity,
                           void (*change)(sp_scene *, sp_entity *)) {
    change(scene, entity);
    for (uint32_t i = 0; entity->details && i < entity->details->parts.count; i++)
        change(scene, entity->details->parts.items[i]);
    sp_update_queues(scene, entity);
}

static void freeze_motions(sp_scene *scene, sp_entity *entity) {
    const double now = scene->clock.now;
    if (entity->live->queue)
        sp_queue_isolate(scene, entity);
    for (sp_channel channel = 0; channel < SP_MOTION_CHANNELS; channel++) {
        const sp_segment *motion = sp_segment_at(sp_track_of(entity, channel), now);
        if (!motion || motion->end <= now)
            continue;
        const double here = sp_segment_value(motion, now);
        entity->live->remainders[channel] = (sp_remainder){motion->to, motion->end - now};
        sp_retime(scene, entity, channel, here, here, 0);
    }
    entity->live->paused = true;
}

static void continue_motions(sp_scene *scene, sp_entity *entity) {
    entity->live->paused = false;
    for (sp_channel channel = 0; channel < SP_MOTION_CHANNELS; channel++) {
        sp_remainder *left = &entity->live->remainders[channel];
        if (left->duration == 0)
            continue;
        if (scene->motion_checker && channel < SP_BLEND)
            sp_checker_resume_motion(scene, entity, channel, left->duration);
        sp_retime(scene, entity, channel, sp_last(sp_track_of(entity, channel))->to, left->to,
                  left->duration);
        left->duration = 0;
    }
}

static void cancel_motions(sp_scene *scene, sp_entity *entity) {
    freeze_motions(scene, entity);
    sp_live *live = entity->live;
    const bool was_travelling = live->remainders[SP_POSITION].duration > 0;
    memset(live->remainders, 0, sizeof live->remainders);
    live->paused = false;
    if (live->line && was_travelling)
        sp_line_leave(scene, entity);
    else if (live->queue && was_travelling)
        sp_queue_halt(scene, entity);
}

static void set_events_paused(sp_scene *scene, const sp_entity *entity, bool paused) {
    for (sp_event *at = first_event_of(scene, entity); at; at = next_event_of(entity, at->next)) {
        sp_event_queue_set_frozen(&scene->event_queue, at, paused, scene->clock.now);
        if (at->set_paused)
            at->set_paused(scene, at, paused);
    }
}

void sp_pause(sp_scene *scene, sp_entity *entity) {
    change_motions(scene, entity, freeze_motions);
    set_events_paused(scene, entity, true);
}

static void pause_entity(sp_call *call) {
    sp_pause(call->scene, call->scene->current.subject);
}

// The first in order of an entity's events that are due now, or NULL.
static sp_event *first_due(const sp_scene *scene, const sp_entity *entity) {
    sp_event *first = NULL;
    for (sp_event *at = first_event_of(scene, entity); at; at = next_event_of(entity, at->next))
        if (!at->frozen && at->time <= scene->clock.now &&
            (!first || sp_event_is_before(at, first)))
            first = at;
    return first;
}

void sp_resume(sp_scene *scene, sp_entity *entity) {
    change_motions(scene, entity, continue_motions);
    set_events_paused(scene, entity, false);
    for (sp_event *due; (due = first_due(scene, entity));)
        sp_event_queue_run(&scene->event_queue, scene, due);
}

static void resume(sp_call *call) {
    sp_resume(call->scene, call->scene->current.subject);
}

static void stop(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *entity = scene->current.subject;
    change_motions(scene, entity, cancel_motions);
    for (sp_event *at = first_event_of(scene, entity), *next; at; at = next) {
        next = next_event_of(entity, at->next);
        if (at->set_paused)
            at->set_paused(scene, at, true);
        sp_event_queue_cancel(&scene->event_queue, at);
    }
}

#define OBJECT SP_VALUE("obj", sp_object_or_part)
#define STATEMENT SP_VALUE("statement", sp_inner_statement)

// clang-format off
static const sp_statement rows[] = {
    {"AFTER", after, 0, "Runs it at now + d, and leaves the clock alone.",
     {SP_VALUE("d", sp_duration), STATEMENT}},
    {"REPEAT", repeat, 0, "Runs it n times, the first now.",
     {SP_VALUE("n", sp_count), SP_VALUE("period", sp_duration), STATEMENT}},
    {"PAUSE", pause_entity, 0,
     "Freezes its motions, its parts' motions, and the waiting statements whose first argument is it.",
     {OBJECT}},
    {"RESUME", resume, SP_NEVER_PAUSED, "Continues them, and starts any motion given during the pause.",
     {OBJECT}},
    {"STOP", stop, 0, "Cancels them in place, and ends any pause.", {OBJECT}},
};
// clang-format on

const sp_statement_group sp_activity_statements = SP_GROUP("Activities", rows);

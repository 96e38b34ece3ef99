// Statements that run later, and the interruption of work under way.
#include "scene/drive.h"
#include "scene/references.h"
#include "scene/statements.h"
#include "scene/traffic.h"
#include "scene/watcher.h"
#include "trace/parser.h"

typedef struct repetition {
    sp_appointment appointment;
    double period;
    uint32_t left;
} repetition;

// Whether what has been put off is about something that is paused now.
static bool is_about_paused(const sp_scene *scene, const sp_appointment *appointment) {
    const sp_entity *entity =
        appointment->subject ? sp_scene_find(scene, sp_slice_of(appointment->subject)) : NULL;
    const sp_entity *part =
        entity && appointment->part ? sp_named_part(entity, sp_slice_of(appointment->part)) : NULL;
    return entity && (part ? part : entity)->live->paused;
}

static bool keep_repetition(sp_scene *scene, sp_appointment *appointment) {
    repetition *self = (repetition *)appointment;
    do {
        if (!sp_saved_run(scene->parser, appointment->statement))
            return false;
    } while (--self->left > 0 && self->period == 0);
    appointment->time = sp_clock_after(scene, self->period);
    sp_agenda_renumber(&scene->agenda, appointment);
    return self->left > 0;
}

static repetition *put_off(const sp_call *call, const sp_value *inner, uint32_t count,
                           double period) {
    sp_saved *statement = sp_call_save(call, inner);
    if (!statement)
        return NULL;
    repetition *later = g_new(repetition, 1);
    *later = (repetition){{.keep = keep_repetition, .statement = statement}, period, count};
    if (inner && inner->text.length > 0 && !(inner->choice & SP_NEVER_PAUSED)) {
        later->appointment.subject = sp_intern(call->scene, inner->text);
        later->appointment.part =
            inner->member.length > 0 ? sp_intern(call->scene, inner->member) : NULL;
    }
    return later;
}

static void schedule(const sp_call *call, const sp_value *inner, double wait, uint32_t count,
                     double period) {
    sp_scene *scene = call->scene;
    repetition *later = put_off(call, inner, count, period);
    if (!later)
        return;
    sp_appointment *appointment = &later->appointment;
    appointment->time = sp_clock_after(scene, wait);
    sp_agenda_add(&scene->agenda, appointment);
    if (inner->choice & SP_MOTION && is_about_paused(scene, appointment))
        sp_agenda_freeze(&scene->agenda, appointment, scene->clock.now);
    else if (appointment->time == scene->clock.now)
        sp_agenda_keep(&scene->agenda, scene, appointment);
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

void sp_appoint_about(sp_appointment *appointment, const sp_entity *entity) {
    appointment->subject = sp_whole_of(entity)->name;
    appointment->part = entity->kind == SP_PART ? entity->details->part_name : NULL;
}

void sp_wait_for_resume(const sp_call *call) {
    repetition *later = put_off(call, NULL, 1, 0);
    if (!later)
        return;
    sp_appoint_about(&later->appointment, call->scene->current.subject);
    later->appointment.frozen = true;
    sp_agenda_add(&call->scene->agenda, &later->appointment);
}

// The next of an entity's appointments, from this one on. An object's include its parts'.
static sp_appointment *concerning(const sp_entity *entity, sp_appointment *appointment) {
    while (appointment && entity->kind == SP_PART &&
           g_strcmp0(appointment->part, entity->details->part_name) != 0)
        appointment = appointment->next;
    return appointment;
}

static sp_appointment *first_concerning(const sp_scene *scene, const sp_entity *entity) {
    return concerning(entity, sp_agenda_about(&scene->agenda, sp_whole_of(entity)->name));
}

void sp_cancel_frozen(sp_scene *scene, const sp_entity *entity) {
    for (sp_appointment *at = first_concerning(scene, entity), *next; at; at = next) {
        next = concerning(entity, at->next);
        if (at->frozen)
            sp_agenda_cancel(&scene->agenda, at);
    }
}

static void with_parts(sp_scene *scene, sp_entity *entity, void (*act)(sp_scene *, sp_entity *)) {
    act(scene, entity);
    for (uint32_t i = 0; entity->details && i < entity->details->parts.count; i++)
        act(scene, entity->details->parts.items[i]);
}

static void freeze_motions(sp_scene *scene, sp_entity *entity) {
    const double now = scene->clock.now;
    if (entity->live->queue)
        sp_queue_single_out(scene, entity);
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
        if (scene->watcher && channel < SP_BLEND)
            sp_watch_resumption(scene, entity, channel, left->duration);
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

static void tell(sp_scene *scene, sp_appointment *appointment, bool held) {
    if (appointment->hold)
        appointment->hold(scene, appointment, held);
}

static void pause_entity(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *entity = scene->current.subject;
    with_parts(scene, entity, freeze_motions);
    sp_review_place(scene, entity);
    for (sp_appointment *at = first_concerning(scene, entity); at;
         at = concerning(entity, at->next)) {
        sp_agenda_freeze(&scene->agenda, at, scene->clock.now);
        tell(scene, at, true);
    }
}

// The earliest made of those that are due now, or NULL.
static sp_appointment *first_due(const sp_scene *scene, const sp_entity *entity) {
    sp_appointment *first = NULL;
    for (sp_appointment *at = first_concerning(scene, entity); at;
         at = concerning(entity, at->next))
        if (!at->frozen && at->time <= scene->clock.now &&
            (!first || sp_appointment_is_before(at, first)))
            first = at;
    return first;
}

static void resume(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *entity = scene->current.subject;
    with_parts(scene, entity, continue_motions);
    sp_review_place(scene, entity);
    for (sp_appointment *at = first_concerning(scene, entity); at;
         at = concerning(entity, at->next)) {
        sp_agenda_thaw(&scene->agenda, at, scene->clock.now);
        tell(scene, at, false);
    }
    for (sp_appointment *due; (due = first_due(scene, entity));)
        sp_agenda_keep(&scene->agenda, scene, due);
}

static void stop(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *entity = scene->current.subject;
    with_parts(scene, entity, cancel_motions);
    sp_review_place(scene, entity);
    for (sp_appointment *at = first_concerning(scene, entity), *next; at; at = next) {
        next = concerning(entity, at->next);
        tell(scene, at, true);
        sp_agenda_cancel(&scene->agenda, at);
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

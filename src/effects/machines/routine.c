#include "effects/machines/routine.h"

#include "fluid/limits.h"
#include "scene/drive.h"
#include "scene/motion_checker.h"
#include "scene/statements.h"

#include <glib.h>

typedef struct performance {
    sp_event event;
    sp_routine routine;
    int next; // cue
    const sp_entity *machine;
    sp_entity *joints[SP_MOST_JOINTS];
    sp_fluid_record *dirt; // NULL for none
    uint32_t source, line;
} performance;

// The seconds from the start to a cue; the one after the last is the end.
static double time_of(const sp_routine *routine, int cue) {
    return sp_instant(routine->duration * (cue < routine->cue_count ? routine->cues[cue].from : 1));
}

static void hold(sp_scene *scene, sp_event *event, bool held) {
    performance *self = (performance *)event;
    const bool pours = !held && self->next > 0 && self->routine.cues[self->next - 1].pours;
    const double rate = pours ? self->routine.spill.rate : 0;
    sp_transfer_run(scene, &self->routine.transfer, pours);
    if (self->dirt && self->dirt->entity->live && self->dirt->rate != rate)
        sp_fluid_emit(scene, self->dirt, rate, &self->dirt->birth);
}

static void move_joints(sp_scene *scene, const performance *self, const sp_cue *cue) {
    const sp_routine *routine = &self->routine;
    const sp_timing timing = {sp_instant(routine->duration * cue->to) -
                                  time_of(routine, self->next),
                              cue->steady ? 0 : SP_EASED};
    for (int i = 0; i < routine->joint_count; i++) {
        const sp_channel channel = routine->joints[i].channel;
        if (self->joints[i]->live->paused ||
            sp_number_now(scene, self->joints[i], channel) == cue->angles[i])
            continue;
        if (channel == SP_HEADING)
            sp_drive_heading(scene, self->joints[i], cue->angles[i], timing);
        else
            sp_drive_number(scene, self->joints[i], channel, cue->angles[i], timing);
    }
}

static bool keep(sp_scene *scene, sp_event *event) {
    performance *self = (performance *)event;
    const sp_routine *routine = &self->routine;
    do {
        if (!self->machine->live || self->next == routine->cue_count) {
            hold(scene, event, true);
            return false;
        }
        const sp_cue *cue = &routine->cues[self->next];
        scene->current.source = self->source;
        if (cue->to > cue->from)
            move_joints(scene, self, cue);
        if (cue->scoops > 0)
            sp_transfer_scoop(scene, &routine->transfer, cue->scoops * routine->duration);
        if (cue->pours)
            sp_transfer_run(scene, &self->routine.transfer, true);
        self->next++;
        event->time =
            sp_clock_after(scene, time_of(routine, self->next) - time_of(routine, self->next - 1));
    } while (event->time == scene->clock.now);
    hold(scene, event, false);
    return true;
}

void sp_end_routine(sp_scene *scene, const sp_entity *machine) {
    sp_event *waiting = sp_event_queue_first_about(&scene->event_queue, machine->name);
    while (waiting && (waiting->run != keep || ((performance *)waiting)->machine != machine))
        waiting = waiting->next;
    if (!waiting)
        return;
    const performance *earlier = (const performance *)waiting;
    const sp_planned_motion promise = {.duration = earlier->routine.duration,
                                       .line = earlier->line};
    const double after_next = promise.duration - time_of(&earlier->routine, earlier->next);
    if (scene->motion_checker)
        sp_check_cut_short(scene, machine, "work", &promise,
                           waiting->time - scene->clock.now + after_next);
    hold(scene, waiting, true);
    sp_event_queue_cancel(&scene->event_queue, waiting);
}

// A fluid object that the trace has already made under the name keeps its own material.
static sp_fluid_record *dirt_of(sp_scene *scene, const sp_entity *machine) {
    char *name = g_strconcat(machine->name, ".dirt", NULL);
    const sp_entity *entity = sp_scene_find(scene, sp_slice_of(name));
    sp_fluid_record *dirt = entity && entity->kind == SP_FLUID ? sp_record_of(scene, entity) : NULL;
    if (!entity) {
        dirt = sp_fluid_add(scene, sp_slice_of(name));
        sp_fluid_make_of(scene, dirt, "DIRT");
    }
    free(name);
    return dirt;
}

static bool hangs_from(const sp_entity *entity, const sp_entity *above) {
    while (entity && entity != above)
        entity = entity->live->parent ? sp_whole_of(entity->live->parent) : NULL;
    return entity != NULL;
}

static sp_fluid_record *prepare_dirt(const sp_call *call, const sp_spill *spill) {
    sp_scene *scene = call->scene;
    sp_entity *machine = scene->current.subject;
    sp_fluid_record *dirt = dirt_of(scene, machine);
    if (!dirt || hangs_from(machine, dirt->entity) ||
        !sp_allow_stream(call, NULL, dirt, spill->rate, spill->life))
        return NULL;
    sp_entity *source = scene->entities.items[dirt->entity->id];
    sp_entity *part = sp_scene_part(scene, machine, sp_slice_of(spill->part));
    if (source->live->parent != part) {
        sp_drive_angles(scene, source, (sp_angles){0});
        sp_drive_place(scene, source, part, (sp_vec3){0}, SP_JUMPS);
        sp_birth birth = dirt->birth;
        birth.source = spill->source;
        birth.velocity = spill->velocity;
        birth.life = spill->life;
        sp_fluid_emit(scene, dirt, 0, &birth);
    }
    if (sp_last(&dirt->rules)->floor != spill->floor)
        sp_new_rules(scene, dirt)->floor = spill->floor;
    if (spill->heaps && sp_grounding_at(scene, dirt, scene->clock.now).fate != SP_HEAPS)
        sp_set_grounding(scene, dirt, SP_HEAPS, 0);
    return dirt;
}

static void prepare_transfer(sp_scene *scene, performance *self) {
    sp_routine *routine = &self->routine;
    routine->transfer.left = 1;
    for (int cue = 0; cue < routine->cue_count; cue++)
        if (routine->cues[cue].pours)
            routine->transfer.duration = time_of(routine, cue + 1) - time_of(routine, cue);
    sp_transfer_by(scene, &routine->transfer, self->dirt);
}

void sp_start_routine(const sp_call *call, const sp_routine *routine) {
    sp_scene *scene = call->scene;
    sp_entity *machine = scene->current.subject;
    sp_place place;
    sp_call_place(call, &place);
    performance *self = sp_new(performance, 1);
    *self = (performance){.event = {.time = scene->clock.now, .run = keep, .hold = hold},
                          .routine = *routine,
                          .machine = machine,
                          .source = sp_current_source(scene),
                          .line = place.line};
    for (int i = 0; i < routine->joint_count; i++)
        self->joints[i] = sp_scene_part(scene, machine, sp_slice_of(routine->joints[i].part));
    self->dirt = prepare_dirt(call, &routine->spill);
    prepare_transfer(scene, self);
    scene->clock.started |= routine->duration > 0;
    sp_event_set_subject(&self->event, machine);
    sp_event_queue_add(&scene->event_queue, &self->event);
    sp_event_queue_run(&scene->event_queue, scene, &self->event);
}

#include "effects/machines/cycle.h"

#include "fluid/limits.h"
#include "scene/drive.h"
#include "scene/motion_checker.h"
#include "scene/statements.h"

typedef struct running_cycle {
    sp_event event;
    sp_work_cycle cycle;
    int next; // the next step to run
    const sp_entity *machine;
    sp_entity *joints[SP_MAX_JOINTS];
    sp_fluid_record *dirt; // NULL for none
    uint32_t source, line;
} running_cycle;

bool sp_find_joints(const sp_call *call, const char *kind, const char *const *names,
                    const sp_part **parts) {
    const sp_entity *machine = call->scene->current.subject;
    const sp_class *class = sp_class_at(call->scene, machine, call->scene->clock.now);
    for (int i = 0; names[i]; i++) {
        const int node = class ? sp_find_node(class->model, sp_slice_of(names[i])) : -1;
        if (node < 0) {
            sp_reject(call, &call->args[0], SP_CODE_WRONG_OBJECT,
                      "'%s' has no part '%s'; this needs a model like %s", machine->name, names[i],
                      kind);
            return false;
        }
        parts[i] = &class->model->parts[node];
    }
    return true;
}

// The seconds from the cycle's start to a step. Step number `step_count` is the cycle's end.
static double time_of(const sp_work_cycle *cycle, int step) {
    return sp_instant(cycle->duration * (step < cycle->step_count ? cycle->steps[step].from : 1));
}

static void set_paused(sp_scene *scene, sp_event *event, bool paused) {
    running_cycle *self = (running_cycle *)event;
    const bool pours = !paused && self->next > 0 && self->cycle.steps[self->next - 1].pours;
    const double rate = pours ? self->cycle.emitter.rate : 0;
    sp_transfer_run(scene, &self->cycle.transfer, pours);
    if (self->dirt && self->dirt->entity->live && self->dirt->rate != rate)
        sp_fluid_emit(scene, self->dirt, rate, &self->dirt->birth);
}

static void move_joints(sp_scene *scene, const running_cycle *self, const sp_cycle_step *step) {
    const sp_work_cycle *cycle = &self->cycle;
    const sp_timing timing = {sp_instant(cycle->duration * step->to) - time_of(cycle, self->next),
                              step->linear ? 0 : SP_EASED};
    for (int i = 0; i < cycle->joint_count; i++) {
        const sp_channel channel = cycle->joints[i].channel;
        if (self->joints[i]->live->paused ||
            sp_number_now(scene, self->joints[i], channel) == step->angles[i])
            continue;
        if (channel == SP_HEADING)
            sp_drive_heading(scene, self->joints[i], step->angles[i], timing);
        else
            sp_drive_number(scene, self->joints[i], channel, step->angles[i], timing);
    }
}

static bool run_steps(sp_scene *scene, sp_event *event) {
    running_cycle *self = (running_cycle *)event;
    const sp_work_cycle *cycle = &self->cycle;
    do {
        if (!self->machine->live || self->next == cycle->step_count) {
            set_paused(scene, event, true);
            return false;
        }
        const sp_cycle_step *step = &cycle->steps[self->next];
        scene->current.source = self->source;
        if (step->to > step->from)
            move_joints(scene, self, step);
        if (step->fill_share > 0)
            sp_transfer_scoop(scene, &cycle->transfer, step->fill_share * cycle->duration);
        if (step->pours)
            sp_transfer_run(scene, &self->cycle.transfer, true);
        self->next++;
        event->time =
            sp_clock_after(scene, time_of(cycle, self->next) - time_of(cycle, self->next - 1));
    } while (event->time == scene->clock.now);
    set_paused(scene, event, false);
    return true;
}

void sp_end_cycle(sp_scene *scene, const sp_entity *machine) {
    sp_event *pending = sp_event_queue_first_about(&scene->event_queue, machine->name);
    while (pending && (pending->run != run_steps || ((running_cycle *)pending)->machine != machine))
        pending = pending->next;
    if (!pending)
        return;
    const running_cycle *earlier = (const running_cycle *)pending;
    const sp_planned_motion planned = {.duration = earlier->cycle.duration, .line = earlier->line};
    const double after_next = planned.duration - time_of(&earlier->cycle, earlier->next);
    if (scene->motion_checker)
        sp_check_cut_short(scene, machine, "work", &planned,
                           pending->time - scene->clock.now + after_next);
    set_paused(scene, pending, true);
    sp_event_queue_cancel(&scene->event_queue, pending);
}

// A fluid object that the trace has already made under the name keeps its own material.
static sp_fluid_record *dirt_of(sp_scene *scene, const sp_entity *machine) {
    SP_AUTOFREE char *name = sp_format("%s.dirt", machine->name);
    const sp_entity *entity = sp_scene_find(scene, sp_slice_of(name));
    sp_fluid_record *dirt = entity && entity->kind == SP_FLUID ? sp_record_of(scene, entity) : NULL;
    if (!entity) {
        dirt = sp_fluid_add(scene, sp_slice_of(name));
        sp_fluid_set_material(scene, dirt, "DIRT");
    }
    return dirt;
}

static bool is_attached_to(const sp_entity *entity, const sp_entity *above) {
    while (entity && entity != above)
        entity = entity->live->parent ? sp_whole_object_of(entity->live->parent) : NULL;
    return entity != NULL;
}

static sp_fluid_record *prepare_dirt(const sp_call *call, const sp_dirt_emitter *emitter) {
    sp_scene *scene = call->scene;
    sp_entity *machine = scene->current.subject;
    sp_fluid_record *dirt = dirt_of(scene, machine);
    if (!dirt || is_attached_to(machine, dirt->entity) ||
        !sp_allow_stream(call, NULL, dirt, emitter->rate, emitter->life))
        return NULL;
    sp_entity *source = scene->entities.items[dirt->entity->id];
    sp_entity *part = sp_scene_part(scene, machine, sp_slice_of(emitter->part));
    if (source->live->parent != part) {
        sp_drive_angles(scene, source, (sp_angles){0});
        sp_drive_place(scene, source, part, (sp_vec3){0}, SP_JUMPS);
        sp_birth birth = dirt->birth;
        birth.source = emitter->source;
        birth.velocity = emitter->velocity;
        birth.life = emitter->life;
        sp_fluid_emit(scene, dirt, 0, &birth);
    }
    if (sp_last(&dirt->physics)->floor != emitter->floor)
        sp_new_physics(scene, dirt)->floor = emitter->floor;
    if (emitter->heaps && sp_deposit_setting_at(scene, dirt, scene->clock.now).mode != SP_HEAPS)
        sp_set_deposit_mode(scene, dirt, SP_HEAPS, 0);
    return dirt;
}

static void prepare_transfer(sp_scene *scene, running_cycle *self) {
    sp_work_cycle *cycle = &self->cycle;
    cycle->transfer.cycle_duration = cycle->duration;
    for (int step = 0; step < cycle->step_count; step++)
        if (cycle->steps[step].pours) {
            cycle->transfer.duration = time_of(cycle, step + 1) - time_of(cycle, step);
            cycle->transfer.cycle_rest = cycle->duration - time_of(cycle, step + 1);
        }
    sp_transfer_add_discharge(scene, &cycle->transfer, self->dirt);
}

void sp_start_cycle(const sp_call *call, const sp_work_cycle *cycle) {
    sp_scene *scene = call->scene;
    sp_entity *machine = scene->current.subject;
    sp_location place;
    sp_call_location(call, &place);
    running_cycle *self = sp_new(running_cycle, 1);
    *self = (running_cycle){
        .event = {.time = scene->clock.now, .run = run_steps, .set_paused = set_paused},
        .cycle = *cycle,
        .machine = machine,
        .source = sp_current_source(scene),
        .line = place.line};
    for (int i = 0; i < cycle->joint_count; i++)
        self->joints[i] = sp_scene_part(scene, machine, sp_slice_of(cycle->joints[i].part));
    self->dirt = prepare_dirt(call, &cycle->emitter);
    prepare_transfer(scene, self);
    scene->clock.started |= cycle->duration > 0;
    sp_event_set_subject(&self->event, machine);
    sp_event_queue_add(&scene->event_queue, &self->event);
    sp_event_queue_run(&scene->event_queue, scene, &self->event);
}

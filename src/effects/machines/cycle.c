#include "effects/machines/cycle.h"

#include "effects/machines/rigging.h"
#include "fluid/limits.h"
#include "scene/drive.h"
#include "scene/motion_checker.h"
#include "scene/statements.h"
#include "trace/parser.h"

typedef struct running_cycle {
    sp_event event;
    sp_work_cycle cycle;
    uint32_t next; // the next step to run
    sp_entity *machine;
    sp_entity *joints[SP_MAX_JOINTS]; // NULL for the machine's own driving
    bool moved[SP_MAX_JOINTS];        // by an earlier step
    uint32_t leg;                     // of the machine's last drive, or SP_NOT_FOUND
    sp_fluid_record *dirt;            // NULL for none
    uint32_t source;
    const char *keyword;
    sp_location place;     // of the statement
    sp_cycle_step steps[]; // the items of `cycle.steps`
} running_cycle;

sp_cycle_step *sp_cycle_move(sp_work_cycle *cycle, sp_joint_values values, double until) {
    sp_reserve(&cycle->steps, 16);
    sp_cycle_step *step = sp_push(&cycle->steps);
    *step = (sp_cycle_step){.from = cycle->end, .to = until, .values = values};
    cycle->end = until;
    return step;
}

void sp_cycle_drive(sp_work_cycle *cycle, sp_joint_values values, sp_placement placement,
                    double until) {
    sp_cycle_step *step = sp_cycle_move(cycle, values, until);
    step->placement = placement;
    step->drives = step->linear = true;
}

void sp_cycle_pour(sp_work_cycle *cycle, double from) {
    *sp_push(&cycle->steps) = (sp_cycle_step){.from = from, .pours = true};
}

// The seconds from the cycle's start to a step. Step number `steps.count` is the end of all
// that has been planned.
static double time_of(const sp_work_cycle *cycle, uint32_t step) {
    const double end = cycle->plan_more ? cycle->end : 1;
    return sp_instant(cycle->duration *
                      (step < cycle->steps.count ? cycle->steps.items[step].from : end));
}

static bool is_pouring(const running_cycle *self) {
    return self->next > 0 && self->cycle.steps.items[self->next - 1].pours;
}

static void set_paused(sp_scene *scene, sp_event *event, bool paused) {
    running_cycle *self = (running_cycle *)event;
    if (self->cycle.lift)
        sp_set_lift_paused(scene, self->cycle.lift, paused);
    if (!self->cycle.emitter.part)
        return;
    const bool pours = !paused && is_pouring(self);
    const double rate = pours ? self->cycle.emitter.rate : 0;
    sp_transfer_pause_scoop(scene, &self->cycle.transfer, paused);
    sp_transfer_run(scene, &self->cycle.transfer, pours);
    if (!self->dirt || !self->dirt->entity->live || self->dirt->rate == rate)
        return;
    if (pours)
        sp_fluid_emit(scene, self->dirt, rate, &self->dirt->birth);
    else
        sp_fluid_shut_off(scene, self->dirt);
}

static sp_timing continuing(sp_timing timing, bool has_moved) {
    return (sp_timing){timing.duration, timing.flags | (has_moved ? SP_CONTINUES : 0)};
}

// A rope that keeps its length may still have to turn, to stay plumb.
static bool moves_joint(const sp_scene *scene, const running_cycle *self, const sp_cycle_step *step,
                        int joint) {
    const sp_chain *chain = self->cycle.chain;
    const sp_entity *part = self->joints[joint];
    return step->takes_over ||
           (!part->live->paused &&
            (chain->joints[joint].kind == SP_JOINT_HOIST ||
             sp_joint_now(scene, part, chain, joint) != step->values.of[joint]));
}

static void move_joints(sp_scene *scene, running_cycle *self, const sp_cycle_step *step) {
    const sp_work_cycle *cycle = &self->cycle;
    const sp_timing timing = {sp_instant(cycle->duration * step->to) - time_of(cycle, self->next),
                              step->linear ? 0 : SP_EASED};
    for (int i = 0; i < cycle->chain->count; i++) {
        sp_entity *part = self->joints[i];
        if (!part || !moves_joint(scene, self, step, i))
            continue;
        sp_drive_joint(scene, part, cycle->chain, i, &step->values,
                       continuing(timing, self->moved[i]));
        self->moved[i] = true;
    }
    if (step->drives) {
        sp_drive_detach(scene, self->machine);
        sp_drive_heading(scene, self->machine, step->placement.heading,
                         continuing(timing, self->leg != SP_NOT_FOUND));
        if (cycle->earthwork)
            sp_drive_on_ground(scene, self->machine, step->placement.position, timing.duration);
        else
            sp_drive_position(scene, self->machine, step->placement.position, timing);
        self->leg = sp_last_travel(self->machine)->way;
    }
}

// Whether a statement has sent a machine elsewhere while its cycle drove it.
static bool is_called_away(const running_cycle *self) {
    if (self->leg == SP_NOT_FOUND)
        return false;
    const sp_segment *travel = sp_last_travel(self->machine);
    return travel->way != self->leg || travel->flags & SP_ON_PATH;
}

// The statement that called the machine away is over by now, so the finding names the cycle's own.
static void check_called_away(sp_scene *scene, const running_cycle *self) {
    const double duration = self->cycle.duration;
    const double called = sp_last_travel(self->machine)->start;
    const double left = duration - time_of(&self->cycle, self->next) + scene->clock.now - called;
    if (!scene->motion_checker || left <= sp_end_tolerance(scene, duration))
        return;
    SP_AUTOFREE char *finding = sp_format("%s: the work of '%s' is cut short by a move",
                                          self->keyword, self->machine->name);
    sp_report_finding(scene, &self->place, self->machine->id, SP_CODE_MOTION_CUT_SHORT, called,
                      finding);
}

// How far a point is outside a truck's bounds, seen from above.
static double distance_outside(const sp_model *model, const sp_pose *truck, sp_vec3 point) {
    const sp_vec3 at = sp_to_local(truck, point);
    const sp_vec3 nearest = {CLAMP(at.x, model->low[0], model->high[0]), at.y,
                             CLAMP(at.z, model->low[2], model->high[2])};
    return sp_distance(sp_to_world(truck, nearest), point);
}

// As a bucket finishes emptying, reports a truck that has moved from under the bucket. A truck may
// leave as early as a motion may be cut off.
static void check_truck_is_there(sp_scene *scene, const running_cycle *self) {
    const sp_work_cycle *cycle = &self->cycle;
    const sp_entity *truck = cycle->loaded_truck;
    if (!scene->motion_checker || !truck || !is_pouring(self))
        return;
    const double time = sp_clock_after(scene, -sp_end_tolerance(scene, cycle->duration));
    const sp_class *class = sp_class_at(scene, truck, time);
    if (!class)
        return;
    const int last = cycle->chain->count - 1;
    const sp_pose pose = sp_pose_at(scene, truck, SP_AT(time));
    const sp_pose bucket = sp_pose_at(scene, self->joints[last], SP_AT(time));
    const double length = sp_length(sp_stretch(cycle->chain->joints[last].link, bucket.stretch));
    const double moved = sp_distance(pose.position, cycle->truck_position);
    if (moved <= length || distance_outside(class->model, &pose, bucket.position) <= length)
        return;
    SP_AUTOFREE char *finding = sp_format(
        "DIG: '%s' has moved %.3g %s away before '%s' has emptied its bucket", truck->name,
        SP_LENGTH(sp_parser_units(scene->parser), moved), self->machine->name);
    sp_report_finding(scene, &self->place, truck->id, SP_CODE_STREAM_MISSES, scene->clock.now,
                      finding);
}

static void plan_further(sp_scene *scene, running_cycle *self) {
    sp_work_cycle *cycle = &self->cycle;
    if (!cycle->plan_more || self->next < cycle->steps.count || cycle->end >= 1)
        return;
    cycle->plan_more(scene, self->machine, cycle);
    self->next = 0;
}

static bool run_steps(sp_scene *scene, sp_event *event) {
    running_cycle *self = (running_cycle *)event;
    const sp_work_cycle *cycle = &self->cycle;
    do {
        const bool called_away = self->machine->live && is_called_away(self);
        if (called_away)
            check_called_away(scene, self);
        else if (self->machine->live)
            check_truck_is_there(scene, self);
        if (self->machine->live && !called_away)
            plan_further(scene, self);
        if (!self->machine->live || self->next == cycle->steps.count || called_away) {
            set_paused(scene, event, true);
            return false;
        }
        const sp_cycle_step *step = &cycle->steps.items[self->next];
        scene->current.source = self->source;
        if (step->action)
            cycle->act(scene, self->machine, cycle, step);
        if (step->to > step->from)
            move_joints(scene, self, step);
        if (step->fill_share > 0)
            sp_transfer_scoop(scene, &cycle->transfer, step->fill_share * cycle->duration);
        if (step->pours)
            sp_transfer_run(scene, &self->cycle.transfer, true);
        if (step->rolled > 0)
            cycle->roll(scene, self->machine, cycle, step);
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
    const sp_planned_motion planned = {.duration = earlier->cycle.duration,
                                       .line = earlier->place.line};
    const double after_next = planned.duration - time_of(&earlier->cycle, earlier->next);
    if (scene->motion_checker)
        sp_check_cut_short(scene, machine, "work", &planned,
                           pending->time - scene->clock.now + after_next);
    check_truck_is_there(scene, earlier);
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
    for (uint32_t step = 0; step < cycle->steps.count; step++)
        if (cycle->steps.items[step].pours) {
            cycle->transfer.duration = time_of(cycle, step + 1) - time_of(cycle, step);
            cycle->transfer.cycle_rest = cycle->duration - time_of(cycle, step + 1);
        }
    sp_transfer_add_discharge(scene, &cycle->transfer, self->dirt);
}

void sp_start_cycle(const sp_call *call, const sp_work_cycle *cycle) {
    sp_scene *scene = call->scene;
    sp_entity *machine = scene->current.subject;
    const size_t steps_size = cycle->steps.count * sizeof(sp_cycle_step);
    running_cycle *self = sp_reallocate(NULL, 1, sizeof *self + steps_size);
    *self = (running_cycle){.event = {.time = scene->clock.now,
                                      .run = run_steps,
                                      .set_paused = set_paused,
                                      .stays_listed = true},
                            .cycle = *cycle,
                            .machine = machine,
                            .leg = SP_NOT_FOUND,
                            .keyword = call->row->keyword,
                            .source = sp_current_source(scene)};
    sp_call_location(call, &self->place);
    self->cycle.steps.items = memcpy(self->steps, cycle->steps.items, steps_size);
    for (int i = 0; i < cycle->chain->count; i++) {
        const char *part = cycle->chain->joints[i].part;
        self->joints[i] = part ? sp_scene_part(scene, machine, sp_slice_of(part)) : NULL;
    }
    if (cycle->emitter.part) {
        self->dirt = prepare_dirt(call, &cycle->emitter);
        prepare_transfer(scene, self);
    }
    scene->clock.started |= cycle->duration > 0;
    sp_event_set_subject(&self->event, machine);
    sp_event_queue_add(&scene->event_queue, &self->event);
    sp_event_queue_run(&scene->event_queue, scene, &self->event);
}

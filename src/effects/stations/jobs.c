#include "effects/stations/jobs.h"

#include "effects/deposit/truck_load.h"
#include "effects/machines/cycle.h"
#include "effects/machines/machines.h"
#include "effects/stations/approach.h"
#include "effects/stations/plant.h"
#include "scene/drive.h"
#include "scene/statements.h"
#include "trace/deferred.h"

#define BED_DOWN 3.0 // seconds

// The argument of a made-up call that has this word, or else this name.
static sp_value *argument_of(sp_call *call, const char *label) {
    for (int i = 0; sp_parameter_exists(&call->row->parameters[i]); i++) {
        const sp_parameter *parameter = &call->row->parameters[i];
        if (strcmp(parameter->words ? parameter->words : parameter->name, label) == 0)
            return &call->args[i];
    }
    return NULL;
}

// A made-up DIG or TIP, with what its handler needs besides the arguments.
typedef struct job_call {
    sp_call call;
    sp_statement row;
    bool loads;
    sp_dig_face face; // its `cut` is an embankment for a tip
} job_call;

// Takes the form of a machines' statement that has a parameter with this label.
static void make_call(job_call *self, sp_scene *scene, const char *label, const sp_job *job) {
    const sp_yard_plan *yard = job->node->yard;
    const char *keyword = job->node->station.kind == SP_STATION_LOAD ? "DIG" : "TIP";
    sp_call *call = &self->call;
    *call = (sp_call){scene, scene->parser, .row = sp_machines_effect.statements->rows};
    while (strcmp(call->row->keyword, keyword) != 0 || !argument_of(call, label))
        call->row++;
    self->row = *call->row;
    self->row.keyword = "SERVE"; // for findings
    self->loads = job->node->station.kind == SP_STATION_LOAD;
    call->row = &self->row;
    self->face = (sp_dig_face){.cut = job->node->station.earthwork,
                               .place = yard->approach ? yard->approach->place
                                                       : (sp_work_place){.stages = NULL}};
    *argument_of(call, "truck") = (sp_value){.given = true, .index = job->truck->id};
    *argument_of(call, "d") = (sp_value){.given = true, .number = job->duration};
    *argument_of(call, "VOLUME") = (sp_value){.given = !isnan(job->volume), .number = job->volume};
}

static bool try_call(job_call *self, void (*run)(sp_call *), sp_entity *subject,
                     const sp_job *job) {
    sp_scene *scene = self->call.scene;
    const sp_current outer = scene->current;
    self->row.run = run;
    self->call.args[0] = (sp_value){.given = true, .index = subject->id};
    scene->current = (sp_current){&self->call, subject, outer.source, .allows_cut_short = true};
    const bool done = sp_deferred_try(job->statement, &self->call);
    scene->current = outer;
    return done;
}

static void dig_at_face(sp_call *call) {
    sp_machine_dig_at(call, &((job_call *)call)->face);
}

static void tip_at_face(sp_call *call) {
    sp_truck_tip_at(call, ((job_call *)call)->face.place);
}

// Moves the volume at once, with no machine.
static void transfer_directly(sp_call *call) {
    const sp_dig_face *face = &((job_call *)call)->face;
    sp_transfer transfer = {.truck = call->scene->current.subject,
                            .loads = ((job_call *)call)->loads,
                            .volume = sp_number_or(argument_of(call, "VOLUME"), NAN),
                            .earthwork = face->cut,
                            .place = face->place};
    sp_transfer_add_discharge(call->scene, &transfer, NULL);
    sp_transfer_run(call->scene, &transfer, true);
}

// Whether a machine has a pass to finish, as after a pause.
static bool is_at_work(const sp_scene *scene, const sp_entity *machine) {
    for (const sp_event *event = sp_event_queue_first_about(&scene->event_queue, machine->name);
         event; event = event->next)
        if (event->set_paused && sp_wait_of(scene, event) > 1e-3)
            return true;
    return machine->live->paused;
}

void sp_load_pass(sp_scene *scene, const sp_job *job) {
    sp_entity *machine = sp_machine_at(scene, job->bay);
    job_call pass;
    make_call(&pass, scene, "p", job);
    if (machine && job->duration > 0 && job->bay->yard && !is_at_work(scene, machine) &&
        sp_find_point_to_dig(scene, job->bay, &pass.face.point) &&
        try_call(&pass, dig_at_face, machine, job))
        return;
    try_call(&pass, transfer_directly, job->truck, job);
}

// TIP … HEAP makes every later tip heap too. A station's HEAP is for that station alone.
static void stop_heaping(sp_scene *scene, sp_visitor *visitor, bool heaps) {
    SP_AUTOFREE char *name = sp_format("%s.dirt", visitor->entity->name);
    const sp_entity *entity = sp_scene_find(scene, sp_slice_of(name));
    sp_fluid_record *dirt = entity && entity->kind == SP_FLUID ? sp_record_of(scene, entity) : NULL;
    const bool vanishes =
        !dirt || sp_deposit_setting_at(scene, dirt, scene->clock.now).mode == SP_VANISHES;
    if (!heaps && visitor->made_to_heap && !vanishes)
        sp_set_deposit_mode(scene, dirt, SP_VANISHES, 0);
    visitor->made_to_heap = heaps && (vanishes || visitor->made_to_heap);
}

void sp_tip_load(sp_scene *scene, const sp_job *job) {
    stop_heaping(scene, sp_visitor_of(scene, job->truck), job->node->station.heaps);
    job_call tip;
    make_call(&tip, scene, "HEAP", job);
    argument_of(&tip.call, "HEAP")->given = job->node->station.heaps;
    if (tip.face.cut)
        *argument_of(&tip.call, "INTO") = (sp_value){.given = true, .index = tip.face.cut->number};
    if (!try_call(&tip, tip_at_face, job->truck, job) && sp_load_of(scene, job->truck))
        try_call(&tip, transfer_directly, job->truck, job);
}

void sp_break_off_work(sp_scene *scene, sp_entity *worker) {
    const sp_current outer = scene->current;
    scene->current = (sp_current){.source = outer.source, .allows_cut_short = true};
    sp_end_cycle(scene, worker);
    sp_entity *bed = sp_named_part(worker, sp_slice_of("bed"));
    if (bed && bed->live && sp_track_of(bed, SP_PITCH)->count > 0 &&
        sp_last(sp_track_of(bed, SP_PITCH))->to != 0)
        sp_drive_number(scene, bed, SP_PITCH, 0, (sp_timing){BED_DOWN, SP_EASED});
    scene->current = outer;
}

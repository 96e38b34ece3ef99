#include "effects/stations/plant.h"

#include "effects/deposit/truck_load.h"
#include "effects/machines/cycle.h"
#include "effects/machines/machines.h"
#include "effects/stations/approach.h"
#include "effects/stations/banks.h"
#include "effects/stations/visits.h"
#include "ground/ground.h"
#include "scene/drape.h"
#include "scene/drive.h"
#include "scene/statements.h"
#include "trace/deferred.h"

#define USUAL_TRUCK_HEIGHT 3.6 // metres: the usual excavator is scaled up for a higher truck
#define AT_STAND 0.1           // metres
#define BITE 0.4               // metres that a bucket goes below the ground at a face
#define BED_DOWN 3.0           // seconds

uint32_t sp_usual_machine(sp_scene *scene) {
    sp_stations_record *record = sp_stations_of(scene);
    if (record->usual_machine == SP_NOT_FOUND) {
        record->usual_machine = scene->classes.count;
        sp_add_class(
            scene, "excavator",
            sp_library_model(scene->library, NULL, "excavator", &(sp_fit){.scale = 1}, NULL));
    }
    return record->usual_machine;
}

// How a machine stands at a bay. Distances are outward.
typedef struct machine_stance {
    double scale;
    bool digs, drives;
    double stands;  // from the middle of the bay, or from the tail of a truck that tips
    double digs_at; // from the machine
    double room;
    double from_face, from_truck; // at an earthwork, where all are in one line: of the middles
} machine_stance;

// The length of the links between a model's first joint and its bucket; 0 if it has no bucket.
static double arm_length(const sp_model *model, bool *slews) {
    double length = 0;
    for (int node = sp_find_node(model, sp_slice_of("bucket")); node > 0;) {
        const sp_part *part = &model->parts[node];
        const sp_part *parent = &model->parts[part->parent];
        *slews = part->joint.kind == SP_JOINT_HOR || strcmp(part->name, "cab") == 0;
        if (part->parent > 0)
            length += sp_distance(sp_vec3_load(part->pivot), sp_vec3_load(parent->pivot));
        node = part->parent;
    }
    return length;
}

static machine_stance stance_of(const sp_scene *scene, const sp_station *station,
                                const sp_entity *machine, sp_vehicle_size vehicle) {
    const sp_model *model = sp_class_at(scene, machine, scene->clock.now)->model;
    const double scale = station->has_own_class ? fabs(sp_local_now(scene, machine).scale.x)
                                                : fmax(1, vehicle.height / USUAL_TRUCK_HEIGHT);
    const sp_vehicle_size size = sp_size_of_model(model, (sp_vec3){scale, scale, scale});
    const double tail = -model->low[0] * scale;
    bool slews = false;
    const double arm = station->kind == SP_STATION_LOAD ? arm_length(model, &slews) * scale : 0;
    const double beside = vehicle.width / 2 + sp_gap_for(vehicle.width);
    const double behind = 1.15 * tail + sp_gap_for(vehicle.width) + vehicle.length / 2;
    if (arm == 0)
        return (machine_stance){
            scale, .stands = tail + (station->kind == SP_STATION_TIP ? 0 : beside),
            .room = 1.2 * fmax(size.length, size.width), .from_face = 0.7 * size.length,
            .from_truck = behind + vehicle.width};
    if (!slews)
        return (machine_stance){scale,
                                true,
                                true,
                                beside + 1.2 * size.length,
                                1.3 * size.length,
                                3.2 * size.length,
                                1.4 * size.length,
                                behind + size.length};
    return (machine_stance){scale,     true,      false,     fmax(0.66 * arm, 1.15 * tail + beside),
                            0.8 * arm, 2.2 * arm, 0.7 * arm, fmax(behind, 0.66 * arm)};
}

double sp_machine_room(const sp_scene *scene, const sp_station *station, sp_vehicle_size vehicle) {
    for (uint32_t i = 0; i < station->servers; i++)
        if (sp_machine_at(scene, &station->bays[i]))
            return stance_of(scene, station, station->bays[i].machine, vehicle).room;
    return 0;
}

sp_entity *sp_machine_at(const sp_scene *scene, const sp_bay *bay) {
    const bool is_there =
        bay && bay->machine && bay->machine->live && !sp_visitor_of(scene, bay->machine);
    return is_there ? bay->machine : NULL;
}

// A placement that faces outward, a distance beyond where a bay's machine stands.
static sp_placement beyond_machine(const sp_yard_plan *yard, const sp_bay *bay,
                                   const machine_stance *stance, double distance) {
    const sp_station *station = &yard->node->station;
    if (yard->approach)
        return sp_ahead_of(sp_bay_mouth(yard, (uint32_t)(bay - station->bays), bay->bearing),
                           bay->run + stance->from_truck + distance);
    const double from = station->kind == SP_STATION_TIP ? sp_tipping_edge(yard) : yard->far_side;
    return sp_in_yard(yard, from + stance->stands + distance,
                      sp_bay_left(yard, (uint32_t)(bay - station->bays)), SP_OUTWARD);
}

bool sp_follow_face(sp_scene *scene, sp_node_record *node, sp_bay *bay, bool only_back) {
    const sp_yard_plan *yard = node->yard;
    const sp_entity *machine = sp_machine_at(scene, bay);
    if (!yard->approach || (machine && machine->live->paused))
        return false;
    const machine_stance stance = machine ? stance_of(scene, &node->station, machine, yard->size)
                                          : (machine_stance){.from_face = 0.65 * yard->size.length};
    const sp_way_to_face way = sp_find_face(scene, yard, (uint32_t)(bay - node->station.bays));
    const double step = yard->size.length / 8;
    const double run =
        step * floor(fmax(way.distance - stance.from_face - stance.from_truck, 0) / step);
    if (only_back && run >= bay->run)
        return false;
    bay->run = run;
    bay->bearing = way.bearing;
    bay->reach = stance.from_truck + stance.from_face;
    while (!yard->approach->is_straight && bay->run > 0 && sp_is_stand_taken(scene, yard, bay))
        bay->run = fmax(bay->run - 4 * step, 0);
    return true;
}

static void add_bank(sp_scene *scene, const sp_bay *bay, const machine_stance *stance) {
    const sp_vec3 size = {0.3 * stance->room, 0.2 * stance->room, 1.02 * bay->yard->bay_pitch};
    sp_add_bank(scene, beyond_machine(bay->yard, bay, stance, stance->digs_at + 0.35 * size.x),
                size);
}

// A machine that drives between the face and the truck is on no path, so its class is draped.
static void drape_class(sp_scene *scene, const sp_entity *machine) {
    sp_changes *draped = &scene->classes.items[machine->first_class].draped;
    if (draped->count == 0)
        sp_change_now(draped, scene->clock.now)->number = SP_DRAPED;
}

// Fits a machine to a yard that is new to it.
static void fit_machine(sp_scene *scene, const sp_bay *bay, const machine_stance *stance,
                        double duration) {
    if (stance->scale != sp_local_now(scene, bay->machine).scale.x &&
        !bay->yard->node->station.has_own_class)
        sp_drive_scale(scene, bay->machine, (sp_vec3){stance->scale, stance->scale, stance->scale},
                       SP_OVER(duration));
    if (stance->drives)
        drape_class(scene, bay->machine);
    if (stance->digs && !bay->yard->approach)
        add_bank(scene, bay, stance);
}

// A machine reverses to a stand that is behind it.
static void move_machine(sp_scene *scene, sp_entity *machine, sp_placement from, sp_placement to,
                         double duration) {
    const bool reverses =
        sp_dot(sp_subtract(to.position, from.position), sp_direction_of(to.heading)) < 0;
    from.heading += reverses ? 180 : 0;
    to.heading += reverses ? 180 : 0;
    const uint32_t path = sp_curve_between(scene, from, to, 1);
    const sp_segment way = {.to = sp_path_length(scene, path),
                            .way = path,
                            .flags = SP_EASED | (reverses ? SP_TAIL_FIRST : 0)};
    sp_record_path(scene, machine, way, duration, 0);
}

bool sp_summon_machine(sp_scene *scene, sp_node_record *node, sp_bay *bay, double duration) {
    sp_entity *machine = sp_machine_at(scene, bay);
    if (!machine || machine->live->parent || machine->live->paused)
        return false;
    const machine_stance stance = stance_of(scene, &node->station, machine, node->yard->size);
    const sp_placement stand = beyond_machine(node->yard, bay, &stance, 0);
    const sp_pose pose = sp_pose_now(scene, machine);
    const sp_placement here = {sp_in_plan(pose.position), pose.angles.heading};
    const bool moves = pose.placed && sp_distance(here.position, stand.position) > AT_STAND;
    if (moves || !pose.placed)
        sp_leave_queues(scene, machine);
    if (moves) {
        move_machine(scene, machine, here, stand, duration);
    } else if (!pose.placed) {
        sp_stand_at(scene, machine, stand);
    }
    if (bay->yard != node->yard) {
        bay->yard = node->yard;
        fit_machine(scene, bay, &stance, duration);
    }
    return moves;
}

void sp_install_machines(sp_scene *scene, sp_node_record *node) {
    for (uint32_t i = 0; i < node->station.servers; i++) {
        sp_follow_face(scene, node, &node->station.bays[i], false);
        sp_summon_machine(scene, node, &node->station.bays[i], 0);
    }
}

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

// Where a bay's bucket goes: into the foot of a bank, or just past the edge of a cut's face.
static sp_vec3 point_to_dig(sp_scene *scene, const sp_bay *bay, const machine_stance *stance) {
    const bool in_cut = bay->yard->approach;
    sp_vec3 point = beyond_machine(bay->yard, bay, stance, stance->digs_at).position;
    const sp_terrain *terrain =
        in_cut ? sp_ground_now(scene) : sp_terrain_at(scene, scene->clock.now);
    point.y = sp_terrain_height(terrain, point.x, point.z) - (in_cut && !stance->drives ? BITE : 0);
    return point;
}

void sp_load_pass(sp_scene *scene, const sp_job *job) {
    sp_entity *machine = sp_machine_at(scene, job->bay);
    job_call pass;
    make_call(&pass, scene, "p", job);
    if (machine && job->duration > 0 && job->bay->yard && !is_at_work(scene, machine)) {
        const machine_stance stance =
            stance_of(scene, &job->node->station, machine, job->bay->yard->size);
        pass.face.point = point_to_dig(scene, job->bay, &stance);
        if (stance.digs && try_call(&pass, dig_at_face, machine, job))
            return;
    }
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

#include "effects/stations/plant.h"

#include "effects/stations/banks.h"
#include "effects/stations/faces.h"
#include "effects/stations/visits.h"
#include "ground/ground.h"
#include "scene/drape.h"
#include "scene/drive.h"
#include "scene/statements.h"

#define USUAL_TRUCK_HEIGHT 3.6 // metres: the usual excavator is scaled up for a higher truck
#define AT_STAND 0.1           // metres
#define BITE 0.4               // metres that a bucket goes below the ground at a face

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
    if (station->heaps) // the ground behind the bay is for the heaps
        return sp_in_yard(yard, yard->near_side + yard->radius - yard->lane_width / 2,
                          sp_bay_left(yard, (uint32_t)(bay - station->bays)), SP_LEFTWARD);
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
    while (bay->run > 0 && sp_is_stand_taken(scene, yard, bay))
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

bool sp_find_point_to_dig(sp_scene *scene, const sp_bay *bay, sp_vec3 *point) {
    const sp_yard_plan *yard = bay->yard;
    const machine_stance stance = stance_of(scene, &yard->node->station, bay->machine, yard->size);
    const sp_terrain *terrain =
        yard->approach ? sp_ground_now(scene) : sp_terrain_at(scene, scene->clock.now);
    *point = beyond_machine(yard, bay, &stance, stance.digs_at).position;
    point->y = sp_terrain_height(terrain, point->x, point->z) -
               (yard->approach && !stance.drives ? BITE : 0);
    return stance.digs;
}

#include "effects/machines/machines.h"

#include "effects/deposit/arguments.h"
#include "effects/effect.h"
#include "effects/machines/part_tree.h"
#include "effects/machines/plans.h"
#include "effects/machines/slings.h"
#include "effects/machines/work.h"
#include "scene/references.h"

#define D SP_VALUE("d", sp_duration)
#define VOLUME SP_OPTION("VOLUME", "v", sp_volume)

// clang-format off
static const sp_statement rows[] = {
    {"HOOKTO", sp_crane_hook_to, SP_MOTION,
     "A crane moves its joints together, to bring its hook to p in the world. A concrete pump brings its "
     "outlet there, and if it is folded, first sets its legs and unfolds.",
     {SP_VALUE("machine", sp_whole_object), SP_VALUE("p", sp_point), D}},
    {"LIFT", sp_crane_lift, SP_MOTION,
     "A crane fetches the object, slings it, hoists it clear, swings, sets it down with its origin at p, "
     "and lets go. It keeps its heading, or turns to the one given.",
     {SP_VALUE("crane", sp_whole_object), SP_VALUE("obj", sp_whole_object), SP_VALUE("p", sp_point), D,
      SP_OPTION("HEADING", "deg", sp_angle)}},
    {"ERECT", sp_crane_erect, SP_MOTION,
     "Shows a part with the middle of its underside at p, and lifts it to its own place in the model.",
     {SP_VALUE("crane", sp_whole_object), SP_VALUE("obj:part", sp_object_or_part),
      SP_NAMED("FROM", "p", sp_point), D}},
    {"DIG", sp_machine_dig, SP_MOTION,
     "An excavator or a loader makes one pass, from p in the world into the truck, whose load "
     "gains v: by default a fifth of its capacity. It takes from a heap or rubble at p, or else digs a "
     "hollow there. A loader drives to p, to the truck and back.",
     {SP_VALUE("machine", sp_whole_object), SP_VALUE("p", sp_point),
      SP_VALUE("truck", sp_whole_object), D, VOLUME}},
    {"DIG", sp_machine_dig_cut, SP_MOTION,
     "A pass that takes from a cut. It is never out of reach: the bucket goes as near as it can.",
     {SP_VALUE("machine", sp_whole_object), SP_VALUE("cut", sp_cut_name),
      SP_VALUE("truck", sp_whole_object), D, VOLUME}},
    {"TIP", sp_truck_tip, SP_MOTION,
     "A dump-truck tips its load, or v of it, and lowers its bed. From the first HEAP on, its dirt piles up. "
     "INTO makes this load part of an embankment.",
     {SP_VALUE("truck", sp_whole_object), D, VOLUME, SP_FLAG("HEAP"),
      SP_OPTION("INTO", "embankment", sp_embankment_name)}},
    {"WORK", sp_machine_work, SP_MOTION,
     "A dozer, a grader or a roller runs to and fro on the lift in hand, and compacts the fill that it passes "
     "over. It moves no volume.",
     {SP_VALUE("machine", sp_whole_object), SP_VALUE("earthwork", sp_earthwork_name), D}},
};
// clang-format on

static const sp_statement_group statements = SP_GROUP("Machines", rows);

static void open_record(sp_scene *scene, sp_world *world) {
    (void)world;
    scene->effects->machines = sp_new_zeroed(sp_machines_record, 1);
}

static void close_record(sp_scene *scene, sp_world *world) {
    (void)world;
    sp_each(chain, &scene->effects->machines->chains) {
        sp_chain_destroy(*chain);
    }
    sp_release(&scene->effects->machines->chains);
    sp_release_plans(scene->effects->machines);
    sp_release_crews(scene->effects->machines);
    sp_release_part_trees(scene->effects->machines);
    sp_release_hook_logs(scene->effects->machines);
    free(scene->effects->machines);
}

const sp_effect sp_machines_effect = {.statements = &statements,
                                      .open = open_record,
                                      .close = close_record,
                                      .create_simulator = sp_create_sling_simulator,
                                      .phase = SP_PHASE_MESHES};

// A station's machines: where they stand, and the passes and tips that they make.
#pragma once

#include "effects/stations/visitor.h"

// The class of the excavator that a station has unless it is given a CLASS.
uint32_t sp_usual_machine(sp_scene *scene);

// The room that a station's machine needs at each bay; 0 if there is no machine.
double sp_machine_room(const sp_scene *scene, const sp_station *station, sp_vehicle_size vehicle);

// Puts a station's machines at the bays of its first yard.
void sp_install_machines(sp_scene *scene, sp_node_record *node);

// A bay's machine, or NULL if it has none, or the trace has destroyed it or sent it on a trip.
sp_entity *sp_machine_at(const sp_scene *scene, const sp_bay *bay);

// At an earthwork, moves the place of a bay's truck and machine to the face as it now is; if
// `only_back`, only to give way to the face. Returns false if it leaves the place as it was.
bool sp_follow_face(sp_scene *scene, sp_node_record *node, sp_bay *bay, bool only_back);

// Drives a machine to its bay over a duration, if the trace has moved the machine or the bay is now
// in a larger yard. Returns whether the machine moves.
bool sp_summon_machine(sp_scene *scene, sp_node_record *node, sp_bay *bay, double duration);

// A share of a service, for the machine or the truck to do now.
typedef struct sp_job {
    const sp_deferred *statement; // the SERVE
    const sp_node_record *node;
    const sp_bay *bay; // NULL if the truck is served where it stands
    sp_entity *truck;
    double duration;
    double volume; // NAN for the default of DIG or TIP
} sp_job;

// These run DIG and TIP. Where no machine can do the work, the volume still moves.
void sp_load_pass(sp_scene *scene, const sp_job *job);
void sp_tip_load(sp_scene *scene, const sp_job *job);

// Ends a machine's pass, or a truck's tip, with no finding. A truck's bed comes down.
void sp_break_off_work(sp_scene *scene, sp_entity *worker);

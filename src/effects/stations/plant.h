// A station's machines, and where they stand.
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

// Where a bay's bucket goes: into the foot of a bank, or just past the edge of a cut's face. False
// if the machine has no bucket.
bool sp_find_point_to_dig(sp_scene *scene, const sp_bay *bay, sp_vec3 *point);

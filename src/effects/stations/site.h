// When things are laid out. Nodes wait for a GO or a SERVE. Roads and stations whose nodes have
// positions wait only for the end of the instant, by when the classes and the other roads are
// known.
#pragma once

#include "effects/stations/record.h"

// Notes that a NODE, a ROAD or a STATION has been declared.
void sp_site_changed(sp_scene *scene);

// Widens the roads for the classes so far that have a bed.
void sp_admit_classes(sp_scene *scene);

// Lays out all that has been declared, as a vehicle of this size sets off.
void sp_lay_out_site(sp_scene *scene, sp_vehicle_size size);

// Gives a node a new yard, unless the yard that it has suits its station and the vehicle.
void sp_provide_yard(sp_scene *scene, sp_node_record *node, sp_vehicle_size size);

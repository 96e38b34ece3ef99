// Positions for nodes that the trace has given none.
#pragma once

#include "effects/stations/record.h"

// Gives a node its position, from now on.
void sp_place_node(sp_scene *scene, sp_node_record *node, sp_vec3 position);

// Places every node that has no position, so that distances in plan match those by road.
void sp_place_nodes(sp_scene *scene);

// What a node has counted: how many wait and are served, for how long.
#pragma once

#include "effects/stations/record.h"

// Adds to the count of those who wait, or takes from it.
void sp_count_waiting(sp_scene *scene, const sp_node_record *node, int change);

void sp_count_service_begun(const sp_scene *scene, sp_node_record *node, double waited);
void sp_count_service_ended(const sp_scene *scene, sp_node_record *node);

// A node as the frame has it, at a time from its declaration on.
sp_node sp_node_at(const sp_scene *scene, const sp_node_record *node, double time);

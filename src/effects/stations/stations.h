// What the engine asks of roads and stations, besides the frame's nodes.
#pragma once

#include "scene/scene.h"

// How many wait at the node with this number, through time; NULL if there is no such node.
const sp_changes *sp_node_queue_lengths(const sp_scene *scene, size_t node);

#include "effects/stations/stations.h"

#include "effects/effect.h"

const sp_changes *sp_node_queue_lengths(const sp_scene *scene, size_t node) {
    (void)scene;
    (void)node;
    return NULL; // no statement declares a node yet
}

const sp_effect sp_stations_effect = {0};

// Shortest ways between nodes, by Dijkstra's method.
#pragma once

#include "effects/stations/record.h"

// The way from a node to a goal: its length, which is infinity for none, and its first link.
typedef struct sp_way_on {
    double distance;
    uint32_t link;
} sp_way_on;

typedef enum sp_network {
    SP_BY_ROAD,        // by the model's lengths, and with ONEWAY; a link is a road
    SP_EITHER_WAY,     // likewise, but without ONEWAY, and before roads are drawn
    SP_BY_CARRIAGEWAY, // as drawn; a link is a carriageway
} sp_network;

// Fills `ways`, which has an item for each node.
void sp_find_ways(const sp_scene *scene, sp_network network, uint32_t goal, sp_way_on *ways);

// The ways SP_BY_ROAD, which last until a node or a road is added.
const sp_way_on *sp_ways_to(sp_scene *scene, sp_node_record *goal);

// A road's length, or else how long to draw a road that has yet to be drawn.
double sp_length_to_draw(const sp_scene *scene, const sp_road_record *road);

static inline uint32_t sp_other_end(const uint32_t ends[2], uint32_t node) {
    return ends[ends[0] == node];
}

// Draws ROADs as carriageways, with rounded junctions and a sign at each node.
#pragma once

#include "effects/stations/network.h"

// Draws a road whose ends are placed, on a carriageway between those ends.
void sp_draw_road(sp_scene *scene, sp_road_record *road);

// Draws a carriageway that is no ROAD's own.
void sp_draw_trunk_road(sp_scene *scene, uint32_t from, uint32_t to);

// Sends a road along the carriageways that there are: `ways` lead to its second end.
void sp_draw_road_along(sp_scene *scene, sp_road_record *road, const sp_way_on *ways);

// Draws again the carriageways that a new yard at an earthwork has moved.
void sp_reroute_roads(sp_scene *scene);

// Widens the roads if they are too narrow for a vehicle.
void sp_admit_traffic(sp_scene *scene, sp_vehicle_size size);

// The width of a road with a lane each way.
static inline double sp_road_width_for(sp_vehicle_size size) {
    return 3 * size.width;
}

// How far from each end of a carriageway a vehicle turns into the junction.
double sp_junction_reach(const sp_scene *scene, const sp_carriageway *way, double radius);

// Brings up to date the junctions and the signs that sp_redraw_node has noted.
void sp_redraw_nodes(sp_scene *scene);

// Draws ROADs as carriageways, with rounded junctions and a sign at each node.
#pragma once

#include "effects/stations/record.h"

// Whether siteplay may draw a road along other roads' carriageways.
bool sp_road_may_share(const sp_scene *scene, const sp_road_record *road);

// Draws a road whose ends are placed, on a carriageway between those ends.
void sp_draw_road(sp_scene *scene, sp_road_record *road);

// Draws the roads that wait to be drawn, if their ends are placed. Where roads are so many that
// they would hide the plan, the longer roads share the carriageways of the shorter.
void sp_draw_roads(sp_scene *scene);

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

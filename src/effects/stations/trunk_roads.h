// Where ROADs are so many that they would hide the plan, they share a few trunk roads.
#pragma once

#include "effects/stations/record.h"

// Whether the trace has left siteplay free to draw a road along trunk roads.
bool sp_road_may_share(const sp_scene *scene, const sp_road_record *road);

// Draws the roads that wait to be drawn, if their ends are placed.
void sp_draw_roads(sp_scene *scene);

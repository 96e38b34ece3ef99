// The paths that roads and stations make for themselves. They are draped, and no statement names
// them.
#pragma once

#include "effects/stations/record.h"

typedef SP_ARRAY(sp_vec3) sp_point_list;

// Adds a path through points that lie close together wherever it bends, and gives its number; or
// SP_NOT_FOUND if the points are all the same.
uint32_t sp_add_path(sp_scene *scene, const sp_vec3 *points, uint32_t count);

// Draws a path as a road, from now on.
void sp_surface_path(sp_scene *scene, uint32_t path, const char *name, double width);

// The points of a polyline whose corners are rounded, from up to `reach` before each corner.
sp_point_list sp_round_corners(const sp_vec3 *corners, uint32_t count, double reach);

// A path that leaves one placement and arrives at another, and turns no tighter than `radius` if
// there is room. Equal requests share a path. SP_NOT_FOUND if the placements are the same.
uint32_t sp_curve_between(sp_scene *scene, sp_placement from, sp_placement to, double radius);

// Where a vehicle is in plan, at a distance along a path.
sp_placement sp_placement_along(const sp_scene *scene, uint32_t path, bool reversed,
                                double distance);

static inline double sp_path_length(const sp_scene *scene, uint32_t path) {
    return scene->paths.items[path]->line.length;
}

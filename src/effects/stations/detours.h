// Ways round ground that must not be crossed.
#pragma once

#include "effects/stations/curves.h"

// Adds to a list the corners by which its last point leads to a goal, clear of the obstacles by
// `margin` at each corner. The goal is not added. An obstacle under either end is ignored.
void sp_add_detour(sp_point_list *corners, sp_vec3 goal, const sp_plots *obstacles, double margin);

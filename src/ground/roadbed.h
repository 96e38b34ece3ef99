// The ground that lies directly under routes: the first step of fitting terrain to them.
#pragma once

#include "ground/route_fit.h"

// How far a route's bed reaches from the centreline: every cell that is touched, and a shoulder.
static inline double sp_bed_reach(const sp_route *route, double cell) {
    return route->width / 2 + fmax(1.5 * cell, route->width / 10);
}

// The radius of the level place at each end of a route, where machines load and turn.
static inline double sp_pad_radius(const sp_route *route) {
    return 1.5 * route->width;
}

// Sets the heights under the routes, level from side to side. False past SP_MOST_VISITS.
bool sp_lay_beds(sp_terrain_draft *site, const sp_routes *routes);

// The way that a wheeled machine drives over open ground: arcs and straights, forward or in
// reverse, that keep clear of one obstacle.
#pragma once

#include "base/angles.h"

// Where a machine stands. Routes leave the height alone.
typedef struct sp_placement {
    sp_vec3 position;
    double heading;
} sp_placement;

// A rectangle in plan, along its owner's x and z.
typedef struct sp_footprint {
    double rear, front, left, right;
} sp_footprint;

typedef struct sp_route_piece {
    sp_placement from;
    double length; // below 0 in reverse
    double turn;   // degrees; 0 for a straight
} sp_route_piece;

enum { SP_MAX_ROUTE_PIECES = 8 };

typedef struct sp_driving_route {
    sp_route_piece pieces[SP_MAX_ROUTE_PIECES];
    int count;
    double cost; // the length, plus a penalty for each awkwardness; infinite if there is no route
} sp_driving_route;

typedef struct sp_yard {
    sp_footprint machine, obstacle;
    sp_placement obstacle_at;
    sp_vec3 pile; // a point that the machine would rather not drive over
} sp_yard;

// The placement a distance straight ahead.
sp_placement sp_ahead_of(sp_placement from, double distance);

sp_placement sp_along_piece(const sp_route_piece *piece, double share);

bool sp_is_clear(const sp_yard *yard, sp_placement machine);

// A route that first reverses straight for `back_out`, and ends forward and straight for `run_in`.
// Those two straights are not checked against the obstacle.
sp_driving_route sp_find_route(const sp_yard *yard, sp_placement from, double back_out,
                               sp_placement to, double run_in);

// The shape of a path or a waiting line, measured by distance along it.
#pragma once

#include "base/angles.h"

#include <stdint.h>

typedef struct sp_polyline {
    sp_vec3 *points;
    double *distances; // to each point
    uint32_t count;
    double length;
    bool smooth;
    bool climbs_straight; // some leg has no horizontal part
} sp_polyline;

// Drops repeated points. A `smooth` line follows a curve through the rest. Returns false, with
// nothing to release, if fewer than two points remain.
bool sp_polyline_make(sp_polyline *line, const sp_vec3 *points, uint32_t count, bool smooth);
void sp_polyline_release(sp_polyline *line);

// A polyline with a direction of travel and a sideways offset. Distances count from where the
// travel starts, and past either end the way runs on straight.
typedef struct sp_way {
    const sp_polyline *line;
    bool reversed;
    double offset; // to the right
} sp_way;

sp_vec3 sp_way_point(const sp_way *way, double distance);

// The heading and pitch of the way. A vertical leg has the last heading before it, or NAN.
sp_angles sp_way_angles(const sp_way *way, double distance);

// The distance at which the way comes nearest to a point.
double sp_way_nearest(const sp_way *way, sp_vec3 point);

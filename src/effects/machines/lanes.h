// The lanes in which a machine runs along a cut or an embankment, and the choice of the next few.
#pragma once

#include "ground/shape_work.h"

// The line along an earthwork's length. The line runs on past the floor, over the sides.
typedef struct sp_centre_line {
    const sp_lifted_shape *work;
    sp_polyline line;
    double width; // of the floor
    double sides; // how far the sides reach beyond the floor
} sp_centre_line;

// Release the result's `line`.
sp_centre_line sp_centre_line_of(const sp_lifted_shape *work);

// A place as roads are set out: the distance along the centre line, and to its right.
typedef struct sp_chainage {
    double along, across;
} sp_chainage;

sp_vec3 sp_point_at_chainage(const sp_centre_line *centre, sp_chainage place);
sp_chainage sp_chainage_of(const sp_centre_line *centre, sp_vec3 point);

typedef struct sp_patch {
    sp_chainage low, high;
} sp_patch;

typedef SP_ARRAY(sp_patch) sp_patches;

typedef struct sp_lane_request {
    const sp_centre_line *centre;
    const sp_terrain *terrain;
    double length, width; // of the machine
    sp_chainage place;    // of the machine
    double longest;       // of a lane
    bool is_first;        // the machine has yet to find the work, and looks everywhere
    bool is_unchanged;    // the ground is as at the last choice
    uint64_t seed;        // chooses among places that are as good as each other
    sp_patches taken;     // by other machines
    sp_patches hauled;    // by trucks that bring fill
} sp_lane_request;

typedef struct sp_work_lane {
    double low, high, across;
} sp_work_lane;

enum { SP_MOST_LANES = 3 };

// Lanes side by side; there is at least one.
typedef struct sp_work_lanes {
    sp_work_lane items[SP_MOST_LANES];
    int count;
    bool is_loose; // some of their fill has not been worked
} sp_work_lanes;

// Chooses level ground that has been placed or dug, if there is any. Of that, prefers what is not
// taken, then what is not hauled over, then loose fill, and then the lift in hand.
sp_work_lanes sp_choose_lanes(const sp_lane_request *request);

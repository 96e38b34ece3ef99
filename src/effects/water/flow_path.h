// The path that a stream takes downhill, where the path splits, and how fast water runs along it.
#pragma once

#include "effects/water/drainage.h"
#include "effects/water/liquid.h"

// Speed is unit_speed·∛slope, where unit_speed depends on the flow alone. A node's `travel_time` is
// ∫ ds/∛slope from the start, the time taken at a unit_speed of 1, so one path serves every flow.
typedef struct sp_path_node {
    double travel_time;
    double along;  // metres from the start
    sp_vec3 point; // smoothed in plan, at a height that never rises
    uint32_t cell; // SP_NO_CELL between a split and the branch's cell
} sp_path_node;

// The flow after a split or a waterfall. A branch starts below its split, so water never circles.
typedef struct sp_path_branch {
    double share;
    sp_vec3 via[3]; // waypoints that lead to `cell`
    uint32_t via_count, cell;
} sp_path_branch;

// A path ends in a hollow, on level ground, or with branches.
typedef struct sp_flow_path {
    SP_ARRAY(sp_path_node) nodes; // at least one
    uint64_t key;                 // identifies the branch that the path follows, or 0
    double traced;                // the time when the path was traced
    uint32_t references, hollow;
    sp_path_branch branches[2];
    uint32_t branch_count;
    bool falls; // the path ends in a waterfall, whose foot is the only branch
} sp_flow_path;

// An object's base rectangle and range of heights.
typedef struct sp_object_footprint {
    sp_id object;
    sp_vec3 corners[4]; // in order round the rectangle
    double bottom, top;
    bool placed;
} sp_object_footprint;

typedef SP_ARRAY(sp_object_footprint) sp_object_footprints;

// Whether a point is within a margin of the footprint, in plan.
bool sp_footprint_contains(const sp_object_footprint *footprint, sp_vec3 point, double margin);

typedef struct sp_channel_flow {
    double width, unit_speed; // `unit_speed` is the speed on a slope of 1
} sp_channel_flow;

sp_channel_flow sp_channel_for(double flow, const sp_liquid *liquid);

// Traces the steepest descent from `start`. With NULL for `obstacles`, the path never splits.
sp_flow_path *sp_flow_path_trace(const sp_drainage *map, const sp_path_branch *start,
                                 sp_channel_flow channel, double flow,
                                 const sp_object_footprints *obstacles);
void sp_flow_path_unref(sp_flow_path *path);

// A copy of a path on another map, or NULL if water would no longer take that path. `to` may be
// NULL.
sp_flow_path *sp_flow_path_moved(const sp_flow_path *path, const sp_drainage *from,
                                 const sp_drainage *to);

// A place on a path, with the horizontal direction and the slope's cube root there.
typedef struct sp_path_station {
    sp_vec3 point, direction;
    double along, slope_root;
} sp_path_station;

sp_path_station sp_station_at(const sp_flow_path *path, double travel_time);

static inline double sp_path_length(const sp_flow_path *path, double from, double to) {
    return sp_station_at(path, to).along - sp_station_at(path, from).along;
}

// The way that a stream takes downhill, and how fast a flow runs along it.
#pragma once

#include "effects/water/drainage.h"
#include "effects/water/liquid.h"

// Speed is pace·∛slope, where the pace depends on the flow alone. So the time between two nodes is
// the difference of their efforts, ∫ ds/∛slope, over the pace.
typedef struct sp_node {
    double effort;
    double along;  // metres from the start
    sp_vec3 point; // the moving average of the way, at a height that never rises
    uint32_t cell; // SP_NO_CELL on the way from a split
} sp_node;

// What follows a split or a fall.
typedef struct sp_branch {
    double share;
    sp_vec3 via[3]; // that lead to `cell`
    uint32_t via_count, cell;
} sp_branch;

// It ends in a hollow, on level ground, or with branches.
typedef struct sp_course {
    SP_ARRAY(sp_node) nodes; // at least one
    uint64_t key;            // of the branch that it follows, or 0
    double traced;           // when
    uint32_t references, hollow;
    sp_branch branches[2];
    uint32_t branch_count;
    bool falls; // through the air, to its one branch
} sp_course;

// An object where it meets the ground.
typedef struct sp_footprint {
    sp_vec3 corners[4]; // in order round it
    double bottom, top;
} sp_footprint;

typedef SP_ARRAY(sp_footprint) sp_footprints;

// Whether a point is over it, or within a margin of that.
bool sp_footprint_holds(const sp_footprint *footprint, sp_vec3 point, double margin);

typedef struct sp_channel_flow {
    double width, pace;
} sp_channel_flow;

sp_channel_flow sp_channel_for(double flow, const sp_liquid *liquid);

// From `start`, for a stream of this flow. `obstacles` is NULL for one that must not split.
sp_course *sp_course_trace(const sp_drainage *map, const sp_branch *start, sp_channel_flow channel,
                           double flow, const sp_footprints *obstacles);
void sp_course_keep(sp_course *course);
void sp_course_drop(sp_course *course);

// The place with this effort, and the slope's cube root and the level direction there.
typedef struct sp_station {
    sp_vec3 point, direction;
    double along, ease;
} sp_station;

sp_station sp_station_at(const sp_course *course, double effort);

// For course.c: these end the course at its last node if it splits or falls there, and say so.
bool sp_meets_obstacle(sp_course *course, const sp_drainage *map, sp_vec3 next, double width,
                       double depth, const sp_footprints *obstacles);
bool sp_meets_fork(sp_course *course, const sp_drainage *map, double width, double depth);
bool sp_meets_drop(sp_course *course, const sp_drainage *map);

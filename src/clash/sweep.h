// Bounds on motion. Over an interval, each point of a part is taken to go steadily along the
// straight line between its two ends, and a bound is kept on how far the point strays from that.
// The bound shrinks with the square of the interval.
#pragma once

#include "scene/pose.h"

// Where a part's meshes are in the world.
typedef struct sp_part_frame {
    sp_vec3 origin;
    sp_mat3 axes;
} sp_part_frame;

static inline sp_vec3 sp_point_in_world(const sp_part_frame *place, sp_vec3 point) {
    return sp_add(place->origin, sp_apply(&place->axes, point));
}

// In metres.
typedef struct sp_stray {
    double level, vertical;
} sp_stray;

typedef struct sp_sweep {
    sp_part_frame ends[2];
    sp_mat3 rotation; // at the first end
    sp_stray stray;
    bool visible; // known only in the sweep of an instant
} sp_sweep;

// How much a path has turned, in radians, by each of its points.
typedef struct sp_path_turning {
    double *by_point; // NULL until the path is first travelled
    bool level;
} sp_path_turning;

// A recording, and what has been measured of its paths.
typedef struct sp_sweeper {
    const sp_scene *scene;
    SP_ARRAY(sp_path_turning) paths;
} sp_sweeper;

void sp_sweeper_release(sp_sweeper *sweeper);

// Part number `node` of an object's model; 0 is the object itself.
typedef struct sp_object_node {
    const sp_entity *object;
    int node;
} sp_object_node;

// The node that an entity names. A part that the model lacks stands for the whole object.
sp_object_node sp_node_of(const sp_scene *scene, const sp_entity *entity, double time);

// The sweep of the points within `extent` of a part's pivot, along each of its axes. The motions
// that are in force at `since` must last until the interval's end.
sp_sweep sp_sweep_of(sp_sweeper *sweeper, sp_object_node part, sp_vec3 extent, double since,
                     sp_interval during);

static inline sp_vec3 sp_absolute(sp_vec3 v) {
    return (sp_vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

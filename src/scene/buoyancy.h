// FLOAT, as far as the recording decides it: the shape and the mass of an empty hull, and the
// height at which the sea holds the hull. The water effect adds cargo, ponds, drift and falling.
#pragma once

#include "scene/pose.h"

#define SP_WATER_DENSITY 1000.0

// Minus infinity while there is no sea.
static inline double sp_sea_level_at(const sp_scene *scene, double time) {
    return sp_number_at(&scene->sea_levels, time, -INFINITY);
}

// An object taken as its bounding box.
typedef struct sp_hull {
    sp_vec3 base;       // the middle of the underside
    sp_vec3 corners[4]; // on which the object rests, relative to `base`
    double height, volume;
    double density;    // the empty mass over `volume`
    double watertight; // the share of the height that keeps water out
} sp_hull;

// With `by_model`, a model's `waterline` takes the place of `density`.
sp_hull sp_hull_of(const sp_class *class, const sp_pose *pose, double density, bool by_model);

// The highest ground under a hull whose base is at `base`.
double sp_ground_under(const sp_terrain *terrain, const sp_hull *hull, sp_vec3 base);

// Whether an entity is free to float on this segment of its position, while there is a sea.
bool sp_follows_sea(const sp_scene *scene, const sp_entity *entity, const sp_segment *position,
                    double time);

// The height of an entity that follows the sea: at its empty draught, or on the bed. On land, the
// height is `local`'s own.
double sp_height_at_sea(const sp_scene *scene, const sp_entity *entity, const sp_local *local,
                        double time);

// The first time after `time` at which the tide, the bed or FLOAT may move the entity, or infinity.
double sp_buoyancy_until(const sp_scene *scene, const sp_entity *entity, const sp_segment *position,
                         double time);

// Whether a change of the tide, the bed or FLOAT has made the entity jump between two times.
bool sp_buoyancy_jumped(const sp_scene *scene, const sp_entity *entity, double from, double to);

// How an object is getting along, which is what its wheels steer by and its legs swing to. Like a
// pose, each answer is a pure function of the recording up to that time.
#pragma once

#include "scene/pose.h"

// The radians that the object turns left for each metre that it goes ahead. On a path this is the
// path's curvature within `reach` of the object.
double sp_curvature_at(const sp_scene *scene, const sp_entity *object, double time, double reach);

// The object's mean velocity over the last moment, along its own x and z. It dies away after a
// stop, where the true velocity would jump.
sp_vec3 sp_recent_velocity(const sp_scene *scene, const sp_entity *object, double time);

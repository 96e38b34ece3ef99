// The vehicle that a dust object is attached to, as the air and the ground feel it.
#pragma once

#include "scene/pose.h"

// Its box is squared to the way that it travels, so the wake trails one that backs or slides too.
typedef struct sp_vehicle {
    double speed;   // over the surface that it stands on; if this is 0 the rest are not set
    sp_vec3 tail;   // the middle of the bottom edge of the face that trails, or the ground above it
    sp_mat3 axes;   // forward, up and to the right
    sp_vec3 extent; // length, height and width
} sp_vehicle;

sp_vehicle sp_vehicle_at(const sp_scene *scene, const sp_entity *dust, double time);

// In tonnes, guessed from its size.
double sp_usual_weight(const sp_vehicle *vehicle);

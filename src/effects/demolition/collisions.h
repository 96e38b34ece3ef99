// Finds where fragments run into each other, by their bounding spheres.
#pragma once

#include "effects/demolition/flight.h"

typedef struct sp_collision {
    double time;
    sp_vec3 position;
    double radius; // of the smaller fragment
    uint64_t key;
} sp_collision;

typedef SP_ARRAY(sp_collision) sp_collisions;

typedef struct sp_bounding_sphere {
    sp_vec3 centre, velocity;
    double radius;
    bool armed; // it is flying, and has not yet hit anything
} sp_bounding_sphere;

// A pair collides if the spheres overlap, and close faster than `speed`.
bool sp_spheres_collide(const sp_bounding_sphere *a, const sp_bounding_sphere *b, double speed);

// Gives each armed sphere the number of one that it collides with, and any other UINT32_MAX.
// No radius may be above `largest`.
void sp_find_collisions(const sp_bounding_sphere *spheres, uint32_t count, double largest,
                        double speed, uint32_t *partners);

enum { SP_COLLISION_ROUNDS = 48 };

// Looks at the fragments at one instant after another. Each raises one puff at most.
typedef struct sp_collision_search {
    const sp_rubble *fragments;
    uint32_t count;
    const sp_fall *fall;
    const sp_pile *pile;
    double end;
    int round;
    sp_bounding_sphere *spheres; // NULL until the first round
    bool *spent;
} sp_collision_search;

// Adds those of the next instant. False once there are no more instants.
bool sp_collision_search_step(sp_collision_search *search, sp_collisions *found);
void sp_collision_search_release(sp_collision_search *search);

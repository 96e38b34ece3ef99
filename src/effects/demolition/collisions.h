// Finds where fragments run into each other, by their bounding spheres.
#pragma once

#include "effects/demolition/fall.h"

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
    bool can_hit; // the fragment is in flight, and has not yet hit anything
    bool has_hit;
} sp_bounding_sphere;

// Sets `partners[i]` to a sphere that sphere i hits, or to UINT32_MAX if there is none or `can_hit`
// is false. No radius may be above `largest`.
void sp_find_collisions(const sp_bounding_sphere *spheres, uint32_t count, double largest,
                        double speed, uint32_t *partners);

enum { SP_COLLISION_ROUNDS = 48 };

// Tests the fragments at one instant after another. A fragment raises one puff at most.
typedef struct sp_collision_search {
    const sp_rubble_piece *fragments;
    uint32_t count;
    const sp_fall *fall;
    double end;
    int round;
    sp_bounding_sphere *spheres; // NULL until the first round; the caller frees them
} sp_collision_search;

// Adds the collisions of the next instant. Returns false once there are no more instants.
bool sp_collision_search_step(sp_collision_search *search, sp_collisions *found);

#include "effects/demolition/collisions.h"

#define NONE UINT32_MAX

// A fragment fills little of its bounding sphere, so the radius is scaled by this factor.
#define RADIUS_FACTOR 0.7

// A pair collides if the spheres overlap, and close faster than `speed`.
static bool spheres_collide(const sp_bounding_sphere *a, const sp_bounding_sphere *b,
                            double speed) {
    const sp_vec3 apart = sp_subtract(b->centre, a->centre);
    const double reach = a->radius + b->radius;
    const double squared = sp_dot(apart, apart);
    const double closing = sp_dot(sp_subtract(a->velocity, b->velocity), apart);
    return squared < reach * reach && closing > 0 && closing * closing > speed * speed * squared;
}

// The hash bucket of one of the 27 cells around a place. Neighbour 0 is the place's own cell.
static uint32_t bucket_of(sp_vec3 place, double cell, int neighbour, uint32_t buckets) {
    const int steps[3] = {neighbour % 3, neighbour / 3 % 3, neighbour / 9};
    const double coords[3] = {place.x, place.y, place.z};
    uint64_t key = 0;
    for (int i = 0; i < 3; i++) {
        const double index = floor(coords[i] / cell);
        key = (key << 21) + (uint64_t)((int64_t)CLAMP(index, -1e15, 1e15) + (steps[i] + 1) % 3);
    }
    return (uint32_t)(sp_hash_word(key, 0) % buckets);
}

// The paper tests every pair, some less often. A hashed grid tests only neighbours.
void sp_find_collisions(const sp_bounding_sphere *spheres, uint32_t count, double largest,
                        double speed, uint32_t *partners) {
    const uint32_t buckets = 2 * count + 1;
    SP_AUTOFREE uint32_t *heads = sp_new(uint32_t, buckets);
    SP_AUTOFREE uint32_t *next = sp_new(uint32_t, count);
    memset(heads, 0xFF, buckets * sizeof *heads);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *head = &heads[bucket_of(spheres[i].centre, 2 * largest, 0, buckets)];
        next[i] = *head;
        *head = i;
    }
    for (uint32_t i = 0; i < count; i++) {
        partners[i] = NONE;
        for (int near = 0; near < 27 && spheres[i].can_hit && partners[i] == NONE; near++) {
            uint32_t other = heads[bucket_of(spheres[i].centre, 2 * largest, near, buckets)];
            while (other != NONE && !spheres_collide(&spheres[i], &spheres[other], speed))
                other = next[other];
            partners[i] = other;
        }
    }
}

static void init_spheres(sp_collision_search *search) {
    search->spheres = sp_new_zeroed(sp_bounding_sphere, search->count);
    double mean = 0;
    for (uint32_t i = 0; i < search->count; i++)
        mean += sp_rubble_radius(&search->fragments[i]) / search->count;
    for (uint32_t i = 0; i < search->count; i++) {
        search->spheres[i].centre = search->fragments[i].home;
        search->spheres[i].radius =
            RADIUS_FACTOR * MIN(sp_rubble_radius(&search->fragments[i]), 1.5 * mean);
    }
}

bool sp_collision_search_step(sp_collision_search *search, sp_collisions *found) {
    if (search->round == SP_COLLISION_ROUNDS || search->end == 0)
        return false;
    if (!search->spheres)
        init_spheres(search);
    const double step = search->end / SP_COLLISION_ROUNDS;
    const double time = ++search->round * step;
    double largest = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        const sp_rubble_piece *fragment = &search->fragments[i];
        sp_bounding_sphere *sphere = &search->spheres[i];
        const sp_vec3 centre = sp_rubble_pose(fragment, search->fall, time).position;
        sphere->velocity = sp_times(sp_subtract(centre, sphere->centre), 1 / step);
        sphere->centre = centre;
        sphere->can_hit =
            !sphere->has_hit && fragment->released < time && time - step < fragment->landed;
        largest = MAX(largest, sphere->radius);
    }
    SP_AUTOFREE uint32_t *partners = sp_new(uint32_t, search->count);
    sp_find_collisions(search->spheres, search->count, largest,
                       0.12 * sqrt(GRAVITY * search->fall->height), partners);
    for (uint32_t i = 0; i < search->count; i++) {
        if (partners[i] == NONE || search->spheres[i].has_hit)
            continue;
        sp_bounding_sphere *a = &search->spheres[i];
        sp_bounding_sphere *b = &search->spheres[partners[i]];
        a->has_hit = b->has_hit = true;
        *sp_push(found) = (sp_collision){
            time, sp_vec3_mix(a->centre, b->centre, a->radius / (a->radius + b->radius)),
            MIN(a->radius, b->radius), search->fragments[i].key};
    }
    return true;
}

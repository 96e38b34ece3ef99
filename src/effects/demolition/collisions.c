#include "effects/demolition/collisions.h"

#define NONE UINT32_MAX

// A fragment fills little of its bounding sphere, which is shrunk to this.
#define TIGHTNESS 0.7

bool sp_spheres_collide(const sp_bounding_sphere *a, const sp_bounding_sphere *b, double speed) {
    const sp_vec3 apart = sp_subtract(b->centre, a->centre);
    const double reach = a->radius + b->radius;
    const double squared = sp_dot(apart, apart);
    const double closing = sp_dot(sp_subtract(a->velocity, b->velocity), apart);
    return squared < reach * reach && closing > 0 && closing * closing > speed * speed * squared;
}

// The bucket of the cell that is `neighbour`, from 0 to 26, of the one that holds a place.
static uint32_t bucket_of(sp_vec3 place, double cell, int neighbour, uint32_t buckets) {
    const int steps[3] = {neighbour % 3, neighbour / 3 % 3, neighbour / 9};
    const double own[3] = {place.x, place.y, place.z};
    uint64_t key = 0;
    for (int i = 0; i < 3; i++) {
        const double index = floor(own[i] / cell);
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
        for (int near = 0; near < 27 && spheres[i].armed && partners[i] == NONE; near++) {
            uint32_t other = heads[bucket_of(spheres[i].centre, 2 * largest, near, buckets)];
            while (other != NONE && !sp_spheres_collide(&spheres[i], &spheres[other], speed))
                other = next[other];
            partners[i] = other;
        }
    }
}

static void begin(sp_collision_search *search) {
    search->spheres = sp_new_zeroed(sp_bounding_sphere, search->count);
    search->spent = sp_new_zeroed(bool, search->count);
    double mean = 0;
    for (uint32_t i = 0; i < search->count; i++)
        mean += sp_rubble_radius(&search->fragments[i]) / search->count;
    for (uint32_t i = 0; i < search->count; i++) {
        search->spheres[i].centre = search->fragments[i].home;
        search->spheres[i].radius =
            TIGHTNESS * MIN(sp_rubble_radius(&search->fragments[i]), 1.5 * mean);
    }
}

bool sp_collision_search_step(sp_collision_search *search, sp_collisions *found) {
    if (search->round == SP_COLLISION_ROUNDS || search->end == 0)
        return false;
    if (!search->spheres)
        begin(search);
    const double step = search->end / SP_COLLISION_ROUNDS;
    const double time = ++search->round * step;
    double largest = 0;
    for (uint32_t i = 0; i < search->count; i++) {
        const sp_rubble *fragment = &search->fragments[i];
        sp_bounding_sphere *sphere = &search->spheres[i];
        const sp_vec3 centre =
            sp_rubble_stance(fragment, search->fall, search->pile, time).position;
        sphere->velocity = sp_times(sp_subtract(centre, sphere->centre), 1 / step);
        sphere->centre = centre;
        sphere->armed =
            !search->spent[i] && fragment->released < time && time - step < fragment->landed;
        largest = MAX(largest, sphere->radius);
    }
    SP_AUTOFREE uint32_t *partners = sp_new(uint32_t, search->count);
    sp_find_collisions(search->spheres, search->count, largest,
                       0.12 * sqrt(SP_FALL_GRAVITY * search->fall->height), partners);
    for (uint32_t i = 0; i < search->count; i++) {
        if (partners[i] == NONE || search->spent[i])
            continue;
        const sp_bounding_sphere *a = &search->spheres[i];
        const sp_bounding_sphere *b = &search->spheres[partners[i]];
        search->spent[i] = search->spent[partners[i]] = true;
        *sp_push(found) = (sp_collision){
            time, sp_vec3_mix(a->centre, b->centre, a->radius / (a->radius + b->radius)),
            MIN(a->radius, b->radius), search->fragments[i].key};
    }
    return true;
}

void sp_collision_search_release(sp_collision_search *search) {
    sp_dispose(&search->spheres, free);
    sp_dispose(&search->spent, free);
}

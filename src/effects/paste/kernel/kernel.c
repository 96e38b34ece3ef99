// The paste kernel's entry points.
#include "effects/paste/kernel/links.h"
#include "effects/paste/kernel/motion.h"

INLINE search_box box_of(const sp_bucket *bucket, uint32_t first, uint32_t end) {
    search_box bounds;
    for (int axis = 0; axis < 3; axis++) {
        const float *places = bucket->position[axis];
        float low = places[first];
        float high = low;
        for (uint32_t lane = first + 1; lane < end; lane++) {
            low = MIN(low, places[lane]);
            high = MAX(high, places[lane]);
        }
        bounds.low[axis] = low;
        bounds.high[axis] = high;
    }
    return bounds;
}

INLINE void store_lane(sp_mass *mass, const particle_path *path, mask sunk, uint32_t lane) {
    mass->position[0] = path->to.x[lane];
    mass->position[1] = path->to.y[lane];
    mass->position[2] = path->to.z[lane];
    mass->velocity[0] = path->velocity.x[lane];
    mass->velocity[1] = path->velocity.y[lane];
    mass->velocity[2] = path->velocity.z[lane];
    mass->sunk = sunk[lane] & 1;
}

// Spare lanes take the first lane's position, so that they add no neighbours.
INLINE mass_group group_at(const sp_bucket *bucket, uint32_t first) {
    const triple places = triple_at(bucket->position, first);
    const triple spare = {splat(places.x[0]), splat(places.y[0]), splat(places.z[0])};
    return (mass_group){blend3(within(first, first, bucket->count), places, spare),
                        triple_at(bucket->velocity, first), lanes_at(bucket->radius, first),
                        lanes_at(bucket->link_damping, first)};
}

// Two awake masses may both use their leeway to close on each other, but a sleeper stays put.
static void list_bucket(const sp_paste_step_input *input, const sp_bucket *bucket, float leeway,
                        sp_grid_slots *slots, sp_grid_slots *list) {
    const sp_paste_link link = input->link;
    for (uint32_t first = 0; first < bucket->count; first += LANES) {
        const mass_group own = group_at(bucket, first);
        const search_box bounds = box_of(bucket, first, MIN(first + LANES, bucket->count));
        search(input->awake, bounds, link.range + 2 * leeway, slots);
        list_links(&own, input->awake, slots, link, 2 * leeway, list);
        search(input->asleep, bounds, link.range + leeway, slots);
        list_links(&own, input->asleep, slots, link, leeway, list);
    }
}

INLINE const uint32_t *step_lanes(const sp_paste_step_input *input, const sp_bucket *bucket,
                                  uint32_t first, const uint32_t *list) {
    const uint32_t end = MIN(first + LANES, bucket->count);
    const sp_paste_link link = input->link;
    const mask active = within(first, first, end);
    const mass_group own = group_at(bucket, first);
    impulse_sum sum = {0};
    list = add_links(&sum, &own, input->awake, list, link, false);
    list = add_links(&sum, &own, input->asleep, list, link, true);

    particle_path path = {
        .from = own.position, .velocity = plus(own.velocity, velocity_of(&sum)), .active = active};
    const mask sunk = move(input->environment, own.radius * link.elastic_reach,
                           lanes_at(bucket->inverse_mass, first), &path);
    const particle_path moved = path;
    const ints links = sum.links;
    for (uint32_t lane = 0; lane < end - first; lane++) {
        sp_mass *mass = &input->masses[bucket->number[first + lane]];
        if (mass->mount)
            continue;
        store_lane(mass, &moved, sunk, lane);
        mass->links = (uint16_t)links[lane];
    }
    return list;
}

static const uint32_t *step_bucket(const sp_paste_step_input *input, const sp_bucket *bucket,
                                   const uint32_t *list) {
    for (uint32_t first = 0; first < bucket->count; first += LANES)
        list = step_lanes(input, bucket, first, list);
    return list;
}

static void drift(const sp_paste_environment *environment, sp_paste_link link, sp_mass *mass) {
    particle_path path = path_between(mass->position, mass->position);
    path.velocity = triple_of(mass->velocity);
    const mask sunk = move(environment, splat(mass->radius * link.elastic_reach),
                           splat(mass->inverse_mass), &path);
    store_lane(mass, &path, sunk, 0);
}

static void find(const sp_hash_grid *grid, const float place[3], float range,
                 sp_grid_slots *slots) {
    search(grid, (search_box){{place[0], place[1], place[2]}, {place[0], place[1], place[2]}},
           range, slots);
}

static bool sinks(const sp_paste_environment *environment, const float from[3], const float to[3]) {
    const particle_path path = path_between(from, to);
    return sink(&environment->conditions, &path, GENERAL_LOOP)[0];
}

static bool separated(const sp_paste_environment *environment, const float from[3],
                      const float to[3]) {
    const particle_path path = path_between(from, to);
    return first_hit(&environment->conditions, &path, false)[0] >= 0;
}

const sp_paste_kernel SP_KERNEL_NAME(sp_paste_kernel) = {list_bucket, step_bucket, drift,    find,
                                                         contact,     sinks,       separated};

// The kernel's entry points, compiled once for each vector width.
#include "effects/paste/kernel/links.h"
#include "effects/paste/kernel/motion.h"

INLINE box box_of(const sp_bunch *bunch, uint32_t first, uint32_t end) {
    box around;
    for (int axis = 0; axis < 3; axis++) {
        const float *places = bunch->position[axis];
        float low = places[first];
        float high = low;
        for (uint32_t lane = first + 1; lane < end; lane++) {
            low = MIN(low, places[lane]);
            high = MAX(high, places[lane]);
        }
        around.low[axis] = low;
        around.high[axis] = high;
    }
    return around;
}

INLINE void store_lane(sp_mass *mass, const flight *path, mask sunk, uint32_t lane) {
    mass->position[0] = path->to.x[lane];
    mass->position[1] = path->to.y[lane];
    mass->position[2] = path->to.z[lane];
    mass->velocity[0] = path->velocity.x[lane];
    mass->velocity[1] = path->velocity.y[lane];
    mass->velocity[2] = path->velocity.z[lane];
    mass->sunk = sunk[lane] & 1;
}

INLINE void step_lanes(const sp_stepping *stepping, const sp_bunch *bunch, uint32_t first,
                       sp_spots *spots) {
    const uint32_t end = MIN(first + LANES, bunch->count);
    const sp_link link = stepping->link;
    const mask active = within(first, first, end);
    // Spare lanes stand where the first does, so that they draw in no more neighbours.
    const triple places = triple_at(bunch->position, first);
    const triple spare = {all(places.x[0]), all(places.y[0]), all(places.z[0])};
    const linked own = {pick3(active, places, spare), triple_at(bunch->velocity, first),
                        lanes_at(bunch->radius, first), lanes_at(bunch->grip, first)};
    const box around = box_of(bunch, first, end);
    kicks sum = {0};
    search(stepping->awake, around, link.range, spots);
    add_links(&sum, &own, stepping->awake, spots, link, false);
    search(stepping->asleep, around, link.range, spots);
    add_links(&sum, &own, stepping->asleep, spots, link, true);

    flight path = {
        .from = own.position, .velocity = plus(own.velocity, velocity_of(&sum)), .active = active};
    const mask sunk = move(stepping->around, own.radius * link.elastic_reach,
                           lanes_at(bunch->lightness, first), &path);
    const flight moved = path;
    const ints links = sum.links;
    for (uint32_t lane = 0; lane < end - first; lane++) {
        sp_mass *mass = &stepping->masses[bunch->number[first + lane]];
        if (mass->mount)
            continue;
        store_lane(mass, &moved, sunk, lane);
        mass->links = (uint16_t)links[lane];
    }
}

static void step(const sp_stepping *stepping, const sp_bunch *bunch, sp_spots *spots) {
    for (uint32_t first = 0; first < bunch->count; first += LANES)
        step_lanes(stepping, bunch, first, spots);
}

static void drift(const sp_surroundings *around, sp_link link, sp_mass *mass) {
    flight path = flight_between(mass->position, mass->position);
    path.velocity = triple_of(mass->velocity);
    const mask sunk =
        move(around, all(mass->radius * link.elastic_reach), all(mass->lightness), &path);
    store_lane(mass, &path, sunk, 0);
}

static void find(const sp_neighbours *grid, const float place[3], float range, sp_spots *spots) {
    search(grid, (box){{place[0], place[1], place[2]}, {place[0], place[1], place[2]}}, range,
           spots);
}

static bool sinks(const sp_surroundings *around, const float from[3], const float to[3]) {
    const flight path = flight_between(from, to);
    return sink(&around->conditions, &path, ANY_FORM)[0];
}

static bool parted(const sp_surroundings *around, const float from[3], const float to[3]) {
    const flight path = flight_between(from, to);
    return first_met(&around->conditions, &path, false)[0] >= 0;
}

const sp_paste_kernel SP_KERNEL_NAME(sp_paste_kernel) = {step, drift, find, feel, sinks, parted};

// Steps a block of many groups a step at a time, where the conditions are plain. One group's step
// waits for its last step, and its bounces are branches that cannot be predicted. A sweep over the
// groups has neither cost, and gives the same bits as take_step.
#pragma once

#include "fluid/kernel/euler.h"

// A bit for each group.
typedef uint64_t group_set;
enum { MOST_GROUPS = 64 };

INLINE size_t first_group(group_set groups) {
    return (unsigned)__builtin_ctzll(groups);
}

INLINE group_set other_groups(group_set groups) {
    return groups & (groups - 1);
}

// The lanes from `first` on, as many as a group_set holds.
INLINE sp_lanes part_of(const sp_lanes *lanes, uint32_t first) {
    return (sp_lanes){
        {lanes->position[0] + first, lanes->position[1] + first, lanes->position[2] + first},
        {lanes->velocity[0] + first, lanes->velocity[1] + first, lanes->velocity[2] + first},
        .status = lanes->status + first,
        .count = MIN(lanes->count - first, MOST_GROUPS * LANES),
        .upcoming = lanes->upcoming};
}

INLINE group_set awake_groups(const sp_lanes *lanes) {
    group_set groups = 0;
    for (uint32_t i = (lanes->count + LANES - 1) / LANES; i-- > 0;)
        groups = 2 * groups + any(((const ints *)lanes->status)[i] > SP_ALIVE);
    return groups;
}

INLINE void flush_groups(const sp_lanes *lanes, group_set groups) {
    for (; groups; groups = other_groups(groups)) {
        const size_t at = first_group(groups) * LANES;
        store3(lanes->velocity, at, flush_tiny(load3(lanes->velocity, at)));
    }
}

// Moves every particle as if there were no surface. Sets `crossed` to each group's particles that
// went through the surface, and returns the groups that have any.
INLINE group_set move_groups(const sp_lanes *lanes, const sp_conditions *conditions,
                             const euler_step *step, group_set groups, mask *crossed,
                             loop_variant variant) {
    sp_prefetch upcoming = upcoming_of(lanes);
    group_set bouncing = 0;
    for (; groups; groups = other_groups(groups)) {
        prefetch(&upcoming, LANES / 8);
        const size_t group = first_group(groups);
        const size_t at = group * LANES;
        // Only the awake take a kick, as where the dead go is of no account.
        const mask moves = -(*(const ints *)(lanes->status + at) >> 1);
        const particle_group particles = {load3(lanes->position, at), load3(lanes->velocity, at),
                                          .alive = moves, .resting = ~moves};
        const particle_path path = free_path(&particles, step);
        store3(lanes->position, at, path.to);
        store3(lanes->velocity, at, path.velocity);
        if (variant.surface) {
            const mask crosses = cross_plain(conditions, &path, variant).crosses;
            crossed[group] = crosses;
            bouncing |= (group_set)any(crosses) << group;
        }
    }
    if (lanes->upcoming)
        *lanes->upcoming = upcoming;
    return bouncing;
}

// A particle that has just crossed the surface came from the side that it is not on.
INLINE void bounce_groups(const sp_lanes *lanes, const sp_conditions *conditions, group_set groups,
                          mask *crossed, loop_variant variant) {
    for (; groups; groups = other_groups(groups)) {
        const size_t group = first_group(groups);
        const size_t at = group * LANES;
        particle_path path = {.to = load3(lanes->position, at),
                              .velocity = load3(lanes->velocity, at)};
        plane_crossing crossing = cross_plain(conditions, &path, variant);
        crossing.crosses = crossed[group];
        crossing.from_behind = ~(crossing.depth < 0);
        rebound_still(conditions, &crossing, &path, variant);
        if (variant.level)
            *(floats *)(lanes->position[1] + at) = path.to.y;
        else
            store3(lanes->position, at, path.to);
        store3(lanes->velocity, at, path.velocity);
        crossed[group] = ground_deposit(conditions->surfaces, &crossing);
    }
}

INLINE void settle_groups(const sp_lanes *lanes, const sp_conditions *conditions, group_set groups,
                          const mask *landed) {
    for (; groups; groups = other_groups(groups)) {
        const size_t group = first_group(groups);
        const size_t at = group * LANES;
        const triple velocity = load3(lanes->velocity, at);
        const mask rests = comes_to_rest(velocity, conditions, landed[group]);
        if (__builtin_expect(any(rests), 0)) {
            store3(lanes->velocity, at, masked3(~rests, velocity));
            *(ints *)(lanes->status + at) &= ~(rests & SP_AWAKE);
        }
    }
}

INLINE void sink_groups(const sp_lanes *lanes, const sp_conditions *conditions, group_set groups,
                        loop_variant variant) {
    for (; groups; groups = other_groups(groups)) {
        const size_t at = first_group(groups) * LANES;
        const particle_path path = {.to = load3(lanes->position, at)};
        *(ints *)(lanes->status + at) &= ~sink(conditions, &path, variant);
    }
}

// Takes one step. Each pass is short, so that the processor overlaps several groups.
INLINE void sweep(const sp_lanes *lanes, const sp_conditions *conditions, const euler_step *step,
                  group_set groups, loop_variant variant) {
    mask contacts[MOST_GROUPS];
    const group_set bouncing = move_groups(lanes, conditions, step, groups, contacts, variant);
    bounce_groups(lanes, conditions, bouncing, contacts, variant);
    settle_groups(lanes, conditions, bouncing, contacts);
    sink_groups(lanes, conditions, groups, variant);
}

// The least and the greatest position and velocity of the awake particles, in every lane.
typedef struct envelope {
    particle_group low, high;
} envelope;

INLINE envelope envelope_of(const sp_lanes *lanes, group_set groups) {
    bounding_box places = EMPTY_BOX;
    bounding_box velocities = EMPTY_BOX;
    for (; groups; groups = other_groups(groups)) {
        const particle_group particles = load_group(lanes, first_group(groups) * LANES);
        enclose(&places, particles.position, awake(&particles));
        enclose(&velocities, particles.velocity, awake(&particles));
    }
    places = across_lanes(places);
    velocities = across_lanes(velocities);
    return (envelope){{.position = places.low, .velocity = velocities.low},
                      {.position = places.high, .velocity = velocities.high}};
}

// How far in front of a plane a box's corner is: the corner that takes `rising` along the axes
// where the normal is positive, and `falling` along the others.
INLINE float corner_height(const sp_collider *plane, triple rising, triple falling) {
    const float *row = plane->end.rows[2];
    return apply_row(row,
                     (triple){row[0] > 0 ? rising.x : falling.x, row[1] > 0 ? rising.y : falling.y,
                              row[2] > 0 ? rising.z : falling.z})[0];
}

// Whether the envelope is out of the sinks, and wholly on the given side of the surface.
INLINE bool is_clear(const envelope *all, const sp_conditions *conditions, bool behind) {
    const triple low = all->low.position;
    const triple high = all->high.position;
    return low.y[0] >= conditions->floor &&
           (conditions->sink_count == 0 || corner_height(conditions->sinks, high, low) <= 0) &&
           (conditions->surface_count == 0 ||
            (behind ? corner_height(conditions->surfaces, high, low) < 0
                    : corner_height(conditions->surfaces, low, high) >= 0));
}

INLINE void fly(particle_group *particles, const euler_step *step) {
    const particle_path path = free_path(particles, step);
    particles->position = path.to;
    particles->velocity = path.velocity;
}

// How many steps, up to `most`, all particles take before any can meet anything. Rounding keeps
// numbers in order, so an envelope that takes the same steps holds every particle, with no margin.
static int32_t clear_steps(const sp_lanes *lanes, const sp_conditions *conditions, group_set groups,
                           int32_t most) {
    const euler_step whole = euler_step_of(conditions, splat(conditions->duration));
    envelope all = envelope_of(lanes, groups);
    const bool behind = !is_clear(&all, conditions, false);
    int32_t steps = 0;
    for (; steps <= most && is_clear(&all, conditions, behind); steps++) {
        fly(&all.low, &whole);
        fly(&all.high, &whole);
    }
    return MAX(steps - 1, 0);
}

// Takes steps in which nothing is met. Two groups at a time hide the latency of each step.
static void fly_groups(const sp_lanes *lanes, const sp_conditions *conditions, group_set groups,
                       int32_t steps) {
    const euler_step whole = euler_step_of(conditions, splat(conditions->duration));
    for (; groups && steps > 0; groups = other_groups(other_groups(groups))) {
        const group_set second = other_groups(groups) ? other_groups(groups) : groups;
        const size_t at[] = {first_group(groups) * LANES, first_group(second) * LANES};
        particle_group one = load_group(lanes, at[0]);
        particle_group other = load_group(lanes, at[1]);
        for (int32_t step = 0; step < steps; step++) {
            fly(&one, &whole);
            fly(&other, &whole);
        }
        store_group(lanes, at[0], &one);
        store_group(lanes, at[1], &other);
    }
}

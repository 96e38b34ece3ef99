// Forward Euler: x' = x + h·v, and v' = v + h·(G - (k/m)(v - w)).
#pragma once

#include "fluid/kernel/colliders.h"
#include "fluid/kernel/heightfield.h"

typedef struct particle_group {
    triple position, velocity;
    mask alive;
    // A resting particle has no velocity, and takes no kick. Dead particles fly on unseen, so that
    // a step's arithmetic never waits for the previous step's sinks.
    mask resting;
} particle_group;

// One step for each lane, as v' = v·keep + kick.
typedef struct euler_step {
    floats duration, late, keep;
    triple kick;
    mask begun; // lanes that are born by the step's end
    mask whole; // lanes that take the whole step
} euler_step;

// What is known of the conditions at compile time, so that each common case gets its own loop.
typedef struct loop_variant {
    bool plain; // nothing moves, no terrain, and at most one surface and one sink, both planes
    bool surface, sink;
    bool level; // the surface is level
} loop_variant;

#define GENERAL_LOOP ((loop_variant){0})

// A copy of conditions, and of plain conditions' colliders, which stores to the lanes cannot alias.
typedef struct own_conditions {
    sp_conditions conditions;
    sp_collider surface, sink;
} own_conditions;

INLINE const sp_conditions *copy_if_plain(own_conditions *own, const sp_conditions *given,
                                          loop_variant variant) {
    if (!variant.plain)
        return given;
    own->conditions = *given;
    own->conditions.surfaces = &own->surface;
    own->conditions.sinks = &own->sink;
    if (variant.surface)
        own->surface = *given->surfaces;
    if (variant.sink)
        own->sink = *given->sinks;
    return &own->conditions;
}

INLINE mask awake(const particle_group *particles) {
    return particles->alive & ~particles->resting;
}

INLINE particle_group load_group(const sp_lanes *lanes, size_t first) {
    const ints status = *(const ints *)(lanes->status + first);
    return (particle_group){load3(lanes->position, first), load3(lanes->velocity, first),
                            status > SP_DEAD, status == SP_ALIVE};
}

enum { CACHE_LINE = 64 };

INLINE sp_prefetch upcoming_of(const sp_lanes *lanes) {
    return lanes->upcoming ? *lanes->upcoming : (sp_prefetch){0};
}

// In play a group takes only a step or two, and would spend half its time waiting for memory. So
// every pass over a block fetches a few lines of the next block for each group.
INLINE void prefetch(sp_prefetch *upcoming, uint32_t lines) {
    for (uint32_t i = 0; i < lines && upcoming->next != upcoming->end; i++) {
        __builtin_prefetch(upcoming->next, 1, 2);
        upcoming->next += CACHE_LINE;
    }
}

INLINE void store_group(const sp_lanes *lanes, size_t first, const particle_group *particles) {
    store3(lanes->position, first, particles->position);
    store3(lanes->velocity, first, particles->velocity);
    *(ints *)(lanes->status + first) =
        (particles->alive & SP_ALIVE) | (awake(particles) & SP_AWAKE);
}

// Where h·k/m > 1, Euler would overshoot, and v' is the terminal velocity.
INLINE euler_step euler_step_of(const sp_conditions *conditions, floats duration) {
    const floats damped = duration * conditions->damping;
    const mask stable = damped <= 1;
    const mask every = (mask){0} - 1;
    return (euler_step){.duration = duration,
                        .keep = masked(stable, 1 - damped),
                        .kick = blend3(stable, scaled(triple_of(conditions->pull), duration),
                                       triple_of(conditions->terminal)),
                        .begun = every,
                        .whole = every};
}

// The step of a group in which some particles are born during this step, or later.
INLINE euler_step newborn_step(const sp_conditions *conditions, const sp_lanes *lanes,
                               uint32_t first, int32_t step) {
    const ints born = *(const ints *)(lanes->birth_step + first);
    const floats lag = minimum(masked(born == step, *(const floats *)(lanes->birth_lag + first)),
                               splat(conditions->duration));
    euler_step partial =
        euler_step_of(conditions, masked(born <= step, conditions->duration - lag));
    partial.late = masked(lag > 0, lag / conditions->duration);
    partial.begun = born <= step;
    partial.whole = born < step;
    return partial;
}

// A particle comes to rest if its landing leaves hardly any speed, and next to none sideways.
INLINE mask comes_to_rest(triple velocity, const sp_conditions *conditions, mask landed) {
    const floats squared = dot(velocity, velocity);
    const floats vertical = dot(velocity, triple_of(conditions->down));
    return landed & (squared < conditions->rest_speed * conditions->rest_speed) &
           (squared - vertical * vertical <= conditions->rest_creep * conditions->rest_creep);
}

INLINE void settle(particle_group *particles, const sp_conditions *conditions, mask landed) {
    const mask rests = comes_to_rest(particles->velocity, conditions, landed);
    if (__builtin_expect(any(rests), 0)) {
        particles->resting |= rests;
        particles->velocity = masked3(~rests, particles->velocity);
    }
}

INLINE plane_crossing cross_plain(const sp_conditions *conditions, const particle_path *path,
                                  loop_variant variant) {
    return variant.level ? cross_level(conditions->surfaces, path)
                         : cross_plane(conditions->surfaces, path, false);
}

INLINE void rebound_still(const sp_conditions *conditions, const plane_crossing *at,
                          particle_path *path, loop_variant variant) {
    if (variant.level)
        rebound_level(conditions, at, path);
    else
        rebound(conditions->surfaces, conditions, at, path, false);
}

// Returns whether any particle may have bounced, and sets the lanes that landed. Functions that are
// not inlined work on a copy, so that `path` can stay in registers.
INLINE bool bounce(const sp_conditions *conditions, particle_path *path, loop_variant variant,
                   mask *landed) {
    const bool moving = !variant.plain && conditions->moving;
    if (variant.plain || (conditions->surface_count == 1 && !moving)) {
        if (variant.plain && !variant.surface)
            return false;
        const plane_crossing at = variant.plain ? cross_plain(conditions, path, variant)
                                                : cross(conditions->surfaces, path, false, false);
        if (!any(at.crosses))
            return false;
        rebound_still(conditions, &at, path, variant);
        *landed = ground_deposit(conditions->surfaces, &at);
        return true;
    }
    mask suspect = {0};
    for (uint32_t i = 0; i < conditions->surface_count; i++)
        suspect |= cross_plane(&conditions->surfaces[i], path, moving).crosses;
    if (!any(suspect))
        return false;
    particle_path copy = *path;
    *landed = bounce_among(conditions, &copy);
    *path = copy;
    return true;
}

// Returns the lanes that die. The normal of a sink's plane points to the side where particles die.
INLINE mask sink(const sp_conditions *conditions, const particle_path *path, loop_variant variant) {
    mask sunk = path->to.y < conditions->floor;
    if (!variant.plain && (conditions->ground.heights || conditions->ground.tiled))
        sunk |=
            path->active & (path->to.y < ground_under(&conditions->ground, path->to, path->active));
    if (!variant.plain && conditions->deposit_count > 0 &&
        any(path->active & (path->to.y <= conditions->deposit_top))) {
        const particle_path copy = *path;
        sunk |= hits_deposit_sink(conditions, &copy) & (path->to.y <= conditions->deposit_top);
    }
    const uint32_t count =
        variant.plain ? variant.sink : conditions->sink_count - conditions->deposit_count;
    for (uint32_t i = 0; i < count; i++) {
        const sp_collider *collider = &conditions->sinks[i];
        if (variant.plain || collider->kind == SP_PLANE) {
            sunk |= at_end(collider, 2, path) > 0;
        } else {
            const particle_path copy = *path;
            sunk |= sinks_in_shape(collider, &copy, conditions->moving);
        }
    }
    return sunk;
}

INLINE particle_path free_path(const particle_group *particles, const euler_step *step) {
    return (particle_path){
        .from = particles->position,
        .to = plus(particles->position, scaled(particles->velocity, step->duration)),
        .velocity =
            plus(scaled(particles->velocity, step->keep), masked3(~particles->resting, step->kick)),
        .duration = step->duration,
        .late = step->late,
        .active = awake(particles) & step->begun};
}

INLINE void take_step(particle_group *particles, const sp_conditions *conditions,
                      const euler_step *step, loop_variant variant) {
    particle_path path = free_path(particles, step);
    mask landed = {0};
    const bool bounced = bounce(conditions, &path, variant, &landed);
    const mask sunk = sink(conditions, &path, variant) & step->begun;
    particles->position = path.to;
    particles->velocity = path.velocity;
    particles->alive &= ~sunk;
    if (bounced)
        settle(particles, conditions, landed & step->whole);
}

// Symplectic Euler among surfaces and sinks: the velocity changes first, and then moves the mass.
#pragma once

#include "effects/paste/kernel/search.h"
#include "fluid/kernel/euler.h"

#define FASTEST 300.F      // metres a second along an axis; keeps sums of impulses within 32 bits
#define SEPARATION_RATE 48 // reaches a second, at which a mass leaves too near a surface
#define TOUCHING 1.2F      // in reaches: a mass this near a surface touches the surface
#define WAKING 3.F         // in reaches: a moving surface this near keeps a mass awake

INLINE triple limit_speed(triple velocity) {
    return maximum3(minimum3(velocity, splat3(FASTEST)), splat3(-FASTEST));
}

// Where h·k/m > 1, v' is the terminal velocity.
INLINE triple accelerated(const sp_paste_environment *environment, triple velocity,
                          floats inverse_mass) {
    const float duration = environment->conditions.duration;
    floats falling = splat(duration);
    if (environment->drag > 0) {
        const floats damping = inverse_mass * environment->drag;
        falling = minimum(falling, 1 / damping);
        velocity = plus(velocity, scaled(minus(triple_of(environment->wind), velocity),
                                         minimum(damping * duration, splat(1))));
    }
    velocity = plus(velocity, scaled(triple_of(environment->gravity), falling));
    return limit_speed(velocity);
}

INLINE mask covers(const sp_collider *surface, triple unit) {
    if (surface->kind == SP_PLANE)
        return (mask){0} - 1;
    return in_patch(surface, unit.x, unit.y);
}

// A mass bounces when its skin meets a surface, where a free particle bounces at its centre.
INLINE void collide_skin(const sp_collider *surface, const sp_conditions *conditions, floats reach,
                         particle_path *path) {
    const mask behind = apply_row(surface->start.rows[2], path->from) < 0;
    const mask near = negate_where(behind, at_end(surface, 2, path)) < reach;
    if (!any(near))
        return;
    const triple unit = apply(&surface->end, path->to);
    const mask meets = near & covers(surface, unit);
    const triple normal = scaled(triple_of(surface->end.rows[2]), negate_where(behind, splat(1)));
    const triple carried = apply(&surface->motion, unit);
    const triple relative = minus(path->velocity, carried);
    const floats speed = dot(relative, normal);
    const triple turned =
        minus(scaled(relative, splat(conditions->slip)),
              scaled(normal, speed * (conditions->slip + conditions->restitution)));
    const triple change = minus(turned, relative);
    const mask closing = meets & (speed < 0);
    path->velocity = blend3(closing, plus(path->velocity, change), path->velocity);
    path->to = blend3(closing, plus(path->to, scaled(change, path->duration)), path->to);

    const floats depth = reach - negate_where(behind, at_end(surface, 2, path));
    const floats out = minimum(depth, reach * (SEPARATION_RATE * conditions->duration));
    path->to = blend3(meets & (depth > 0), plus(path->to, scaled(normal, out)), path->to);
}

// Takes `path` from its start and velocity to the step's end. Returns the lanes that sank.
INLINE mask move(const sp_paste_environment *environment, floats reach, floats inverse_mass,
                 particle_path *path) {
    const sp_conditions *conditions = &environment->conditions;
    path->duration = splat(conditions->duration);
    path->velocity = accelerated(environment, path->velocity, inverse_mass);
    path->to = plus(path->from, scaled(path->velocity, path->duration));
    for (uint32_t i = 0; i < conditions->surface_count; i++)
        collide_skin(&conditions->surfaces[i], conditions, reach, path);
    mask landed = {0};
    bounce(conditions, path, GENERAL_LOOP, &landed);
    path->velocity = flush_tiny(limit_speed(path->velocity));
    return sink(conditions, path, GENERAL_LOOP);
}

INLINE particle_path path_between(const float from[3], const float to[3]) {
    return (particle_path){.from = triple_of(from), .to = triple_of(to), .active = (mask){0} - 1};
}

static unsigned contact(const sp_collider *surface, const float up[3], const float place[3],
                        float reach) {
    const triple unit = apply(&surface->end, triple_of(place));
    const float before = apply_row(surface->start.rows[2], triple_of(place))[0];
    const float gap = (before < 0) != (unit.z[0] < 0) ? 0 : MIN(fabsf(before), fabsf(unit.z[0]));
    if (gap > WAKING * reach || !covers(surface, unit)[0])
        return 0;
    const float level = dot(triple_of(surface->end.rows[2]), triple_of(up))[0];
    const bool touches = gap <= TOUCHING * reach;
    const bool rests = touches && (before < 0 ? -level : level) > SP_STEEPEST_REST;
    if (sp_collider_moves(surface))
        return SP_CONTACT_NEAR_MOTION | (rests ? SP_CONTACT_CARRIED : 0);
    return (touches ? SP_CONTACT_TOUCHING : 0) | (rests ? SP_CONTACT_RESTING : 0);
}

// Collision of particles with bounce surfaces, sinks and containers.
#pragma once

#include "fluid/kernel/vectors.h"

// A particle that still crosses a surface after this many bounces in a step stays where it was.
enum { MOST_BOUNCES = 4 };

// One step of a group of particles, as it would be with nothing in the way.
typedef struct particle_path {
    triple from, to, velocity;
    floats duration;
    floats late; // the share of the step that had passed when the path began
    mask active;
} particle_path;

// A unit coordinate of the path's start, with the collider as it was at that time.
INLINE floats at_start(const sp_collider *collider, int axis, const particle_path *path,
                       bool moving) {
    const floats early = apply_row(collider->start.rows[axis], path->from);
    if (!moving)
        return early;
    return early + (apply_row(collider->end.rows[axis], path->from) - early) * path->late;
}

INLINE floats at_end(const sp_collider *collider, int axis, const particle_path *path) {
    return apply_row(collider->end.rows[axis], path->to);
}

INLINE mask in_patch(const sp_collider *collider, floats a, floats b) {
    const float across = collider->margin[0];
    const float along = collider->margin[1];
    if (collider->kind == SP_DISC) {
        const float outer = 1 + across;
        const float inner = collider->inner > across ? collider->inner - across : 0;
        return (a * a + b * b <= outer * outer) & (a * a + b * b >= inner * inner);
    }
    const mask in_corner = (a >= -across) & (b >= -along);
    return in_corner & (collider->kind == SP_TRIANGLE ? a + b <= 1 + across + along
                                                      : (a <= 1 + across) & (b <= 1 + along));
}

// Where a path crosses a flat collider.
typedef struct plane_crossing {
    mask crosses;
    mask from_behind;
    floats height, depth; // of the path's start and end, along the normal
    floats share;         // of the path; `share` and `unit` are computed only where needed
    triple unit;
} plane_crossing;

// The crossing of the whole plane that the collider lies in.
INLINE plane_crossing cross_plane(const sp_collider *collider, const particle_path *path,
                                  bool moving) {
    plane_crossing at = {.height = at_start(collider, 2, path, moving),
                         .depth = at_end(collider, 2, path)};
    at.from_behind = at.height < 0;
    at.crosses = (at.from_behind ^ (at.depth < 0)) & path->active;
    return at;
}

INLINE plane_crossing cross(const sp_collider *collider, const particle_path *path, bool moving,
                            bool locate) {
    plane_crossing at = cross_plane(collider, path, moving);
    if (!(locate || moving || collider->kind != SP_PLANE) || !any(at.crosses))
        return at;
    at.share = at.height / (at.height - at.depth);
    if (collider->kind == SP_PLANE && !moving)
        return at;
    const floats a = at_start(collider, 0, path, moving);
    const floats b = at_start(collider, 1, path, moving);
    at.unit.x = a + (at_end(collider, 0, path) - a) * at.share;
    at.unit.y = b + (at_end(collider, 1, path) - b) * at.share;
    if (collider->kind != SP_PLANE)
        at.crosses &= in_patch(collider, at.unit.x, at.unit.y);
    return at;
}

// The lanes that cross a level floor from above. Only these particles can come to rest.
INLINE mask ground_deposit(const sp_collider *surface, const plane_crossing *at) {
    return at->crosses &
           ((at->from_behind & surface->floor_for[1]) | (~at->from_behind & surface->floor_for[0]));
}

// How far short of the surface a bounce leaves a particle: so far that rounding cannot put it on
// the other side.
INLINE floats gap_for(const plane_crossing *at, const particle_path *path) {
    const floats size = absolute(path->to.x) + absolute(path->to.y) + absolute(path->to.z);
    return negate_where(at->from_behind, 1e-5F + 5e-7F * size);
}

// Leaves each crossing particle just short of the surface, with the velocity (1 - kf)·vt - kr·vn
// relative to the surface.
INLINE void rebound(const sp_collider *surface, const sp_conditions *conditions,
                    const plane_crossing *at, particle_path *path, bool moving) {
    const triple normal = triple_of(surface->end.rows[2]);
    const floats out = gap_for(at, path) - at->depth;
    path->to = blend3(at->crosses, plus(path->to, scaled(normal, out)), path->to);

    const triple carried = moving ? apply(&surface->motion, at->unit) : (triple){0};
    const triple relative = moving ? minus(path->velocity, carried) : path->velocity;
    const floats speed = dot(relative, normal);
    const mask closing = at->crosses & (negate_where(at->from_behind, speed) < 0);
    triple turned = minus(scaled(relative, splat(conditions->slip)),
                          scaled(normal, speed * (conditions->slip + conditions->restitution)));
    if (moving)
        turned = plus(turned, carried);
    path->velocity = blend3(closing, turned, path->velocity);
}

// Whether a flat collider's normal is exactly +y.
INLINE bool is_level(const sp_collider *surface) {
    const float *normal = surface->end.rows[2];
    return normal[0] == 0 && normal[1] == 1 && normal[2] == 0;
}

// cross_plane and rebound for a still, level plane, without the terms that are zero. The numbers
// are the same but for the sign of a zero, which no result depends on.
INLINE plane_crossing cross_level(const sp_collider *surface, const particle_path *path) {
    const float offset = surface->end.rows[2][3];
    const mask from_behind = path->from.y < -offset;
    return (plane_crossing){(from_behind ^ (path->to.y < -offset)) & path->active, from_behind,
                            .depth = path->to.y + offset};
}

INLINE void rebound_level(const sp_conditions *conditions, const plane_crossing *at,
                          particle_path *path) {
    path->to.y += masked(at->crosses, gap_for(at, path) - at->depth);
    const floats speed = path->velocity.y;
    const mask closing = at->crosses & (negate_where(at->from_behind, speed) < 0);
    path->velocity = scaled(path->velocity, blend(closing, splat(conditions->slip), splat(1)));
    path->velocity.y -= masked(closing, speed * (conditions->slip + conditions->restitution));
}

INLINE void hold_back(const sp_collider *surface, mask held, particle_path *path, bool moving) {
    triple place = path->from;
    if (moving) {
        const triple unit = {at_start(surface, 0, path, true), at_start(surface, 1, path, true),
                             at_start(surface, 2, path, true)};
        place = plus(place, scaled(apply(&surface->motion, unit), path->duration));
    }
    path->to = blend3(held, place, path->to);
}

// The number of the first surface that each path hits, or -1.
INLINE ints first_hit(const sp_conditions *conditions, const particle_path *path, bool moving) {
    ints first = (ints){0} - 1;
    floats soonest = splat(2);
    for (uint32_t i = 0; i < conditions->surface_count; i++) {
        const plane_crossing at = cross(&conditions->surfaces[i], path, moving, true);
        const mask sooner = at.crosses & (at.share < soonest);
        soonest = blend(sooner, at.share, soonest);
        first = (sooner & (int32_t)i) | (~sooner & first);
    }
    return first;
}

// Bounces until the straight line from start to end crosses nothing, so no corner can leak.
// Returns the lanes that landed.
static mask bounce_among(const sp_conditions *conditions, particle_path *path) {
    const bool moving = conditions->moving;
    mask landed = {0};
    for (int round = 0; round <= MOST_BOUNCES; round++) {
        const ints first = first_hit(conditions, path, moving);
        if (!any(first >= 0))
            break;

        for (uint32_t i = 0; i < conditions->surface_count; i++) {
            if (!any(first == (int32_t)i))
                continue;
            plane_crossing at = cross(&conditions->surfaces[i], path, moving, false);
            at.crosses = first == (int32_t)i;
            landed |= ground_deposit(&conditions->surfaces[i], &at);
            if (round < MOST_BOUNCES)
                rebound(&conditions->surfaces[i], conditions, &at, path, moving);
            else
                hold_back(&conditions->surfaces[i], at.crosses, path, moving);
        }
    }
    return landed;
}

INLINE mask in_volume(const sp_collider *sink, triple unit) {
    const floats across = unit.x * unit.x + unit.y * unit.y;
    const floats out = across + unit.z * unit.z;
    const mask along = (unit.z >= 0) & (unit.z <= 1);
    const float hollow = sink->inner * sink->inner;
    switch (sink->kind) {
    case SP_BOX: return along & (unit.x >= 0) & (unit.x <= 1) & (unit.y >= 0) & (unit.y <= 1);
    case SP_SPHERE: return (out <= 1) & (out >= hollow);
    case SP_CYLINDER: return along & (across <= 1) & (across >= hollow);
    case SP_CONE: return along & (across <= unit.z * unit.z) & (across >= hollow * unit.z * unit.z);
    default: return out <= 9; // a blob reaches three sigmas
    }
}

INLINE mask over_floor(const sp_collider *container, triple unit) {
    unit.z = splat(0);
    return in_volume(container, unit);
}

// The lanes that reach the container's contents from above, or a wall from either side.
INLINE mask hits_container(const sp_collider *container, const particle_path *path) {
    const triple from = apply(&container->start, path->from);
    const triple to = apply(&container->end, path->to);
    const mask inside = over_floor(container, to);
    const mask at_wall = (inside ^ over_floor(container, from)) & (from.z <= 1) & (to.z <= 1);
    return (from.z >= -container->skin) &
           (at_wall | (inside & (to.z <= container->level + container->skin)));
}

static mask sinks_in_shape(const sp_collider *sink, const particle_path *path, bool moving) {
    if (sp_is_flat(sink->kind))
        return cross(sink, path, moving, false).crosses;
    const mask inside = in_volume(sink, apply(&sink->end, path->to));
    return sink->outside ? ~inside : inside;
}

// Most deposit sinks are far from most paths, so their bounding boxes are tested first.
static mask hits_deposit_sink(const sp_conditions *conditions, const particle_path *path) {
    const triple low = minimum3(path->from, path->to);
    const triple high = maximum3(path->from, path->to);
    mask hit = {0};
    for (uint32_t i = conditions->sink_count - conditions->deposit_count;
         i < conditions->sink_count; i++) {
        const sp_collider *sink = &conditions->sinks[i];
        const mask near = path->active & (low.y <= sink->high[1]) & (high.x >= sink->low[0]) &
                          (low.x <= sink->high[0]) & (high.z >= sink->low[2]) &
                          (low.z <= sink->high[2]);
        if (any(near))
            hit |= near & (sink->container ? hits_container(sink, path)
                                           : in_volume(sink, apply(&sink->end, path->to)));
    }
    return hit;
}

// The link between two masses, r apart and of mean diameter d. Its force for each unit of mass is
// K·(Ks·d - r) within Ks·d, plus -3Z·dr/dt within Zs·d. As both terms act along the link, a rope
// of paste is free to turn, and so to buckle and coil.
#pragma once

#include "effects/paste/kernel/search.h"

// Changes of velocity are summed in these fractions of a metre a second.
#define FIXED_POINT_SCALE 262144.F

// The masses in the lanes.
typedef struct mass_group {
    triple position, velocity;
    floats radius, link_damping;
} mass_group;

typedef struct impulse_sum {
    words x, y, z;
    ints links;
} impulse_sum;

// A field of the grid's member at a slot.
#define FIELD(member, name) (member)[offsetof(sp_bucket, name) / sizeof(float)]

INLINE words truncated(floats v) {
    return (words) __builtin_convertvector(v, ints);
}

INLINE triple apart_from(const mass_group *own, const float *other) {
    return (triple){own->position.x - FIELD(other, position[0]),
                    own->position.y - FIELD(other, position[1]),
                    own->position.z - FIELD(other, position[2])};
}

// A link that cannot push gives the same bits without the square root.
INLINE void add_link(impulse_sum *sum, const mass_group *own, const float *other,
                     sp_paste_link link, bool asleep, bool may_push) {
    const triple apart = apart_from(own, other);
    triple relative = own->velocity;
    floats link_damping = own->link_damping;
    if (!asleep) {
        relative =
            (triple){relative.x - FIELD(other, velocity[0]), relative.y - FIELD(other, velocity[1]),
                     relative.z - FIELD(other, velocity[2])};
        link_damping = minimum(link_damping, splat(FIELD(other, link_damping)));
    }
    const floats diameter = own->radius + FIELD(other, radius);
    const floats squared = may_push ? maximum(dot(apart, apart), splat(1e-20F)) : dot(apart, apart);
    const floats reach = link.viscous_reach * diameter;
    const mask drags = squared < reach * reach;
    floats pull = masked(drags, link_damping * dot(relative, apart));
    if (may_push) {
        const floats distance = square_root(squared);
        pull -=
            maximum(link.elastic_reach * diameter - distance, splat(0)) * (link.push * distance);
    }
    const triple impulse = scaled(apart, pull * (-FIXED_POINT_SCALE / squared));
    sum->x += truncated(impulse.x);
    sum->y += truncated(impulse.y);
    sum->z += truncated(impulse.z);
    sum->links -= drags;
}

// Sorts the slots into members that may push some lane, members that can only drag, and the rest.
INLINE void add_links(impulse_sum *sum, const mass_group *own, const sp_hash_grid *grid,
                      sp_grid_slots *slots, sp_paste_link link, bool asleep) {
    const float *members = (const float *)grid->buckets;
    const uint32_t count = slots->count;
    if (count == 0)
        return;
    sp_reserve(slots, 2 * count);
    uint32_t *const far = slots->items;
    uint32_t *const near = far + count;
    const float touch = link.elastic_range * link.elastic_range * SEARCH_MARGIN;
    const float range = link.range * link.range * SEARCH_MARGIN;
    uint32_t linked_count = 0;
    uint32_t near_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = far[i];
        const triple apart = apart_from(own, members + slot);
        const floats squared = dot(apart, apart);
        near[near_count] = far[linked_count - near_count] = slot;
        near_count += any_below(squared, touch);
        linked_count += any_below(squared, range);
    }
    for (uint32_t i = 0; i < near_count; i++)
        add_link(sum, own, members + near[i], link, asleep, true);
    for (uint32_t i = 0; i < linked_count - near_count; i++)
        add_link(sum, own, members + far[i], link, asleep, false);
}

INLINE triple velocity_of(const impulse_sum *sum) {
    const triple whole = {to_floats((ints)sum->x), to_floats((ints)sum->y),
                          to_floats((ints)sum->z)};
    return scaled(whole, splat(1 / FIXED_POINT_SCALE));
}

// The link between two masses, r apart and of mean diameter d. For each unit of mass it pushes them
// apart by K·(Ks·d - r) within Ks·d, and by -3Z·dr/dt within Zs·d. As both act along the link, a
// rope is free to turn, and so to buckle and coil.
#pragma once

#include "effects/paste/kernel/search.h"

// Changes of velocity are summed in these fractions of a metre a second.
#define WHOLE_SPEED 262144.F

// The masses in the lanes.
typedef struct linked {
    triple position, velocity;
    floats radius, grip;
} linked;

typedef struct kicks {
    words x, y, z;
    ints links;
} kicks;

// A field of the member at a spot.
#define FIELD(member, name) (member)[offsetof(sp_bunch, name) / sizeof(float)]

INLINE words whole_part(floats v) {
    return (words) __builtin_convertvector(v, ints);
}

INLINE triple apart_from(const linked *own, const float *other) {
    return (triple){own->position.x - FIELD(other, position[0]),
                    own->position.y - FIELD(other, position[1]),
                    own->position.z - FIELD(other, position[2])};
}

// A link that cannot push gives the same bits without the root.
INLINE void add_link(kicks *sum, const linked *own, const float *other, sp_link link, bool asleep,
                     bool may_push) {
    const triple apart = apart_from(own, other);
    triple relative = own->velocity;
    floats grip = own->grip;
    if (!asleep) {
        relative =
            (triple){relative.x - FIELD(other, velocity[0]), relative.y - FIELD(other, velocity[1]),
                     relative.z - FIELD(other, velocity[2])};
        grip = least(grip, all(FIELD(other, grip)));
    }
    const floats diameter = own->radius + FIELD(other, radius);
    const floats squared = may_push ? most(dot(apart, apart), all(1e-20F)) : dot(apart, apart);
    const floats reach = link.viscous_reach * diameter;
    const mask drags = squared < reach * reach;
    floats pull = only(drags, grip * dot(relative, apart));
    if (may_push) {
        const floats distance = root(squared);
        pull -= most(link.elastic_reach * diameter - distance, all(0)) * (link.push * distance);
    }
    const triple kick = scaled(apart, pull * (-WHOLE_SPEED / squared));
    sum->x += whole_part(kick.x);
    sum->y += whole_part(kick.y);
    sum->z += whole_part(kick.z);
    sum->links -= drags;
}

// Sorts the spots into those that may push some lane, those that can only drag, and the rest.
INLINE void add_links(kicks *sum, const linked *own, const sp_neighbours *grid, sp_spots *spots,
                      sp_link link, bool asleep) {
    const float *members = (const float *)grid->bunches;
    const uint32_t count = spots->count;
    if (count == 0)
        return;
    sp_reserve(spots, 2 * count);
    uint32_t *const far = spots->items;
    uint32_t *const near = far + count;
    const float touch = link.elastic_range * link.elastic_range * SEARCH_MARGIN;
    const float range = link.range * link.range * SEARCH_MARGIN;
    uint32_t linked_count = 0;
    uint32_t near_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t spot = far[i];
        const triple apart = apart_from(own, members + spot);
        const floats squared = dot(apart, apart);
        near[near_count] = far[linked_count - near_count] = spot;
        near_count += any_below(squared, touch);
        linked_count += any_below(squared, range);
    }
    for (uint32_t i = 0; i < near_count; i++)
        add_link(sum, own, members + near[i], link, asleep, true);
    for (uint32_t i = 0; i < linked_count - near_count; i++)
        add_link(sum, own, members + far[i], link, asleep, false);
}

INLINE triple velocity_of(const kicks *sum) {
    const triple whole = {to_floats((ints)sum->x), to_floats((ints)sum->y),
                          to_floats((ints)sum->z)};
    return scaled(whole, all(1 / WHOLE_SPEED));
}

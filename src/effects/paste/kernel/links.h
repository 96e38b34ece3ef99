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

INLINE void add_link(kicks *sum, const linked *own, const float *other, sp_link link, bool asleep) {
    const triple apart = {own->position.x - FIELD(other, position[0]),
                          own->position.y - FIELD(other, position[1]),
                          own->position.z - FIELD(other, position[2])};
    triple relative = own->velocity;
    floats grip = own->grip;
    if (!asleep) {
        relative =
            minus(relative, (triple){all(FIELD(other, velocity[0])), all(FIELD(other, velocity[1])),
                                     all(FIELD(other, velocity[2]))});
        grip = lesser(grip, all(FIELD(other, grip)));
    }
    const floats diameter = own->radius + FIELD(other, radius);
    const floats squared = dot(apart, apart) + 1e-20F;
    const floats distance = root(squared);
    const mask drags = distance < link.viscous_reach * diameter;
    const floats push = greater(link.elastic_reach * diameter - distance, all(0)) * link.push;
    const floats drag = only(drags, grip * dot(relative, apart));
    const triple kick = scaled(apart, (push * distance - drag) * (WHOLE_SPEED / squared));
    sum->x += whole_part(kick.x);
    sum->y += whole_part(kick.y);
    sum->z += whole_part(kick.z);
    sum->links -= drags;
}

INLINE void add_links(kicks *sum, const linked *own, const sp_neighbours *grid,
                      const sp_spots *spots, sp_link link, bool asleep) {
    const float *members = (const float *)grid->bunches;
    for (uint32_t i = 0; i < spots->count; i++)
        add_link(sum, own, members + spots->items[i], link, asleep);
}

INLINE triple velocity_of(const kicks *sum) {
    const triple whole = {to_floats((ints)sum->x), to_floats((ints)sum->y),
                          to_floats((ints)sum->z)};
    return scaled(whole, all(1 / WHOLE_SPEED));
}

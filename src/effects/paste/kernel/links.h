// The link between two masses, r apart and of mean diameter d. Its force for each unit of mass is
// K·(Ks·d - r) within Ks·d, plus -3Z·dr/dt within Zs·d. As both terms act along the link, a rope
// of paste is free to turn, and so to buckle and coil.
#pragma once

#include "effects/paste/kernel/search.h"

// Changes of velocity are summed in these fractions of a metre a second.
#define FIXED_POINT_SCALE 262144.F

enum { LINKS_PER_BATCH = 64 };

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

// A link's length squared, and its change of velocity along the link times that length.
typedef struct link_load {
    floats squared, pull;
} link_load;

// Counts the link. A link that cannot push gives the same bits without the square root.
INLINE link_load load_of(impulse_sum *sum, const mass_group *own, const float *other,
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
    sum->links -= drags;
    return (link_load){squared, pull};
}

INLINE void add_impulse(impulse_sum *sum, triple apart, link_load load) {
    const triple impulse = scaled(apart, load.pull * (-FIXED_POINT_SCALE / load.squared));
    sum->x += truncated(impulse.x);
    sum->y += truncated(impulse.y);
    sum->z += truncated(impulse.z);
}

// A link is one long chain of operations. In two loops, the processor overlaps more links.
INLINE void add_batches(impulse_sum *sum, const mass_group *own, const float *members,
                        const uint32_t *slots, size_t count, sp_paste_link link, bool asleep,
                        bool may_push) {
    link_load loads[LINKS_PER_BATCH];
    for (size_t first = 0; first < count; first += LINKS_PER_BATCH) {
        const size_t batch = MIN(count - first, LINKS_PER_BATCH);
        for (size_t i = 0; i < batch; i++)
            loads[i] = load_of(sum, own, members + slots[first + i], link, asleep, may_push);
        for (size_t i = 0; i < batch; i++)
            add_impulse(sum, apart_from(own, members + slots[first + i]), loads[i]);
    }
}

// Appends two counts to `list`, and then that many of the slots: the members that may push some
// lane, and the members that can only drag. `closing` is how much nearer they may come meanwhile.
INLINE void list_links(const mass_group *own, const sp_hash_grid *grid, const sp_grid_slots *slots,
                       sp_paste_link link, float closing, sp_grid_slots *list) {
    const float *members = (const float *)grid->buckets;
    const uint32_t count = slots->count;
    sp_reserve(list, list->count + 2 + count);
    uint32_t *const counts = list->items + list->count;
    uint32_t *const near = counts + 2;
    uint32_t *const far = slots->items;
    const float touch = (link.elastic_range + closing) * (link.elastic_range + closing);
    const float range = (link.range + closing) * (link.range + closing);
    uint32_t linked_count = 0;
    uint32_t near_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t slot = far[i];
        const triple apart = apart_from(own, members + slot);
        const floats squared = dot(apart, apart);
        near[near_count] = far[linked_count - near_count] = slot;
        near_count += any_below(squared, touch * SEARCH_MARGIN);
        linked_count += any_below(squared, range * SEARCH_MARGIN);
    }
    counts[0] = near_count;
    counts[1] = linked_count - near_count;
    if (counts[1] > 0)
        memcpy(near + near_count, far, counts[1] * sizeof *far);
    list->count += 2 + linked_count;
}

// Returns the end of the part of the list that one call of list_links wrote.
INLINE const uint32_t *add_links(impulse_sum *sum, const mass_group *own, const sp_hash_grid *grid,
                                 const uint32_t *list, sp_paste_link link, bool asleep) {
    const float *members = (const float *)grid->buckets;
    const uint32_t *const far = list + 2 + list[0];
    add_batches(sum, own, members, list + 2, list[0], link, asleep, true);
    add_batches(sum, own, members, far, list[1], link, asleep, false);
    return far + list[1];
}

INLINE triple velocity_of(const impulse_sum *sum) {
    const triple whole = {to_floats((ints)sum->x), to_floats((ints)sum->y),
                          to_floats((ints)sum->z)};
    return scaled(whole, splat(1 / FIXED_POINT_SCALE));
}

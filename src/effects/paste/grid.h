// A spatial hash grid of masses, for finding neighbours. The grid is only a cache: no result
// depends on the size of the cells, or on the order of their members.
#pragma once

#include "fluid/kernel/kernel.h"

#define SP_NO_BUCKET UINT32_MAX

// The properties of a mass that its neighbours need.
typedef struct sp_grid_member {
    float position[3], radius;
    float velocity[3];
    float link_damping; // the largest share of a relative velocity that a link removes in a step
    float inverse_mass;
    uint32_t number; // chosen by the grid's owner
} sp_grid_member;

// Members of one cell, as arrays for the vector lanes. Only a cell's first bucket may have room.
typedef struct sp_bucket {
    _Alignas(64) float position[3][SP_WIDEST];
    float radius[SP_WIDEST];
    float velocity[3][SP_WIDEST];
    float link_damping[SP_WIDEST];
    float inverse_mass[SP_WIDEST];
    uint32_t number[SP_WIDEST];
    uint32_t count, next;
} sp_bucket;

typedef struct sp_cell {
    uint64_t key; // 0 where the table is empty
    uint32_t bucket;
} sp_cell;

// A grid of all zeros is ready for sp_hash_grid_clear.
typedef struct sp_hash_grid {
    float cells_per_metre;
    sp_cell *cells; // a hash table, whose capacity is a power of two
    uint32_t cell_capacity, cell_count;
    sp_bucket *buckets;
    uint32_t bucket_capacity, bucket_count;
    uint32_t spare; // the head of the list of free buckets
    float slack;    // how far members may have moved since they were put in their cells
    bool listed;    // set by a user who keeps slots, and cleared when members come or go
} sp_hash_grid;

void sp_hash_grid_release(sp_hash_grid *grid);
void sp_hash_grid_clear(sp_hash_grid *grid, float cells_per_metre);
void sp_hash_grid_add(sp_hash_grid *grid, const sp_grid_member *member);

// The member must be in the grid, at this position.
void sp_hash_grid_remove(sp_hash_grid *grid, const float position[3], uint32_t number);

// A cell's coordinates count from a corner, in 21 bits. The outermost cells extend without end.
enum { SP_CELL_BITS = 21 };

// A coordinate in quarters of a cell.
static inline uint32_t sp_place_along(const sp_hash_grid *grid, float coordinate) {
    const float half = 2 << SP_CELL_BITS;
    const float quarters = coordinate * (4 * grid->cells_per_metre) + half;
    return (uint32_t)(int32_t)MIN(MAX(quarters, 0), 2 * half - 1);
}

static inline uint32_t sp_cell_along(const sp_hash_grid *grid, float coordinate) {
    return sp_place_along(grid, coordinate) / 4;
}

static inline uint64_t sp_cell_key(uint64_t x, uint64_t y, uint64_t z) {
    return (((1 << SP_CELL_BITS | x) << SP_CELL_BITS | y) << SP_CELL_BITS) | z;
}

// The cell with this key, or else the empty entry for the key, which has no bucket.
static inline sp_cell *sp_cell_of(const sp_hash_grid *grid, uint64_t key) {
    const uint32_t last = grid->cell_capacity - 1;
    uint32_t place = (uint32_t)((key ^ key >> 29) * 0x9E3779B97F4A7C15U >> 37) & last;
    // The test is a single branch, seldom taken, whether or not the cell exists.
    while (MIN(grid->cells[place].key ^ key, grid->cells[place].key) != 0)
        place = (place + 1) & last;
    return &grid->cells[place];
}

// A slot is the offset of a member's first float, counted in floats from the first bucket.
enum { SP_SLOTS_PER_BUCKET = sizeof(sp_bucket) / sizeof(float) };

typedef SP_ARRAY(uint32_t) sp_grid_slots;

static inline sp_grid_member sp_member_of(const sp_bucket *bucket, uint32_t lane) {
    return (sp_grid_member){
        {bucket->position[0][lane], bucket->position[1][lane], bucket->position[2][lane]},
        bucket->radius[lane],
        {bucket->velocity[0][lane], bucket->velocity[1][lane], bucket->velocity[2][lane]},
        bucket->link_damping[lane],
        bucket->inverse_mass[lane],
        bucket->number[lane]};
}

static inline void sp_bucket_put(sp_bucket *bucket, uint32_t lane, const sp_grid_member *member) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        bucket->position[axis][lane] = member->position[axis];
        bucket->velocity[axis][lane] = member->velocity[axis];
    }
    bucket->radius[lane] = member->radius;
    bucket->link_damping[lane] = member->link_damping;
    bucket->inverse_mass[lane] = member->inverse_mass;
    bucket->number[lane] = member->number;
}

static inline sp_grid_member sp_member_at(const sp_hash_grid *grid, uint32_t slot) {
    return sp_member_of(&grid->buckets[slot / SP_SLOTS_PER_BUCKET], slot % SP_SLOTS_PER_BUCKET);
}

// A sparse grid of masses, for finding neighbours. It is only a cache: nothing simulated depends on
// its cells' size, or on the order of what they hold.
#pragma once

#include "fluid/kernel/kernel.h"

#define SP_NO_BUCKET UINT32_MAX

// A mass as its neighbours see it.
typedef struct sp_grid_member {
    float position[3], radius;
    float velocity[3];
    float link_damping; // the most of a difference in velocity that one link takes in a step
    float inverse_mass; // 1/m
    uint32_t number;    // its owner's
} sp_grid_member;

// Members of one cell, side by side. Only the first of a cell's bunches may have room.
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

// All zeros is one that is ready for sp_hash_grid_clear.
typedef struct sp_hash_grid {
    float cells_per_metre;
    sp_cell *cells; // a hash table, of a power of two
    uint32_t cell_capacity, cell_count;
    sp_bucket *buckets;
    uint32_t bucket_capacity, bucket_count;
    uint32_t spare; // the first of a list of empty bunches
} sp_hash_grid;

void sp_hash_grid_release(sp_hash_grid *grid);
void sp_hash_grid_clear(sp_hash_grid *grid, float cells_per_metre);
void sp_hash_grid_add(sp_hash_grid *grid, const sp_grid_member *member);

// The member must be there, at this position.
void sp_hash_grid_remove(sp_hash_grid *grid, const float position[3], uint32_t number);

// Cells count from a corner, in 21 bits. The outermost take in all that lies beyond.
enum { SP_CELL_BITS = 21 };

// In quarters of a cell.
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

// The cell with this key, or else the empty place for it, which has no bunch.
static inline sp_cell *sp_cell_of(const sp_hash_grid *grid, uint64_t key) {
    const uint32_t last = grid->cell_capacity - 1;
    uint32_t place = (uint32_t)((key ^ key >> 29) * 0x9E3779B97F4A7C15U >> 37) & last;
    // One branch, and seldom taken, whether or not the cell is there.
    while (MIN(grid->cells[place].key ^ key, grid->cells[place].key) != 0)
        place = (place + 1) & last;
    return &grid->cells[place];
}

// A spot is where a member's first float is, counted in floats from the first bunch.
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

static inline sp_grid_member sp_member_at(const sp_hash_grid *grid, uint32_t slot) {
    return sp_member_of(&grid->buckets[slot / SP_SLOTS_PER_BUCKET], slot % SP_SLOTS_PER_BUCKET);
}

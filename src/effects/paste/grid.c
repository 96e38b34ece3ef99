#include "effects/paste/grid.h"

// The table has this many entries for each cell in use, as most look-ups are of empty cells.
enum { SPARSENESS = 8, FEWEST_CELLS = 64 };

void sp_hash_grid_release(sp_hash_grid *grid) {
    free(grid->cells);
    free(grid->buckets);
    *grid = (sp_hash_grid){0};
}

static void empty_table(sp_hash_grid *grid, uint32_t expected) {
    uint32_t room = FEWEST_CELLS;
    while (room < SPARSENESS * 3 / 2 * expected)
        room *= 2;
    if (!grid->cells || room != grid->cell_capacity)
        grid->cells = sp_renew(sp_cell, grid->cells, room);
    for (uint32_t i = 0; i < room; i++)
        grid->cells[i] = (sp_cell){0, SP_NO_BUCKET};
    grid->cell_capacity = room;
    grid->cell_count = 0;
}

void sp_hash_grid_clear(sp_hash_grid *grid, float cells_per_metre) {
    empty_table(grid, grid->cell_count);
    grid->cells_per_metre = cells_per_metre;
    grid->bucket_count = 0;
    grid->spare = SP_NO_BUCKET;
    grid->slack = 0;
    grid->listed = false;
}

// Rebuilds the table without the cells that have become empty.
static void rehash(sp_hash_grid *grid) {
    SP_AUTOFREE sp_cell *old = sp_take(&grid->cells);
    const uint32_t old_room = grid->cell_capacity;
    uint32_t used = 0;
    for (uint32_t i = 0; i < old_room; i++)
        used += old[i].bucket != SP_NO_BUCKET;
    empty_table(grid, used);
    grid->cell_count = used;
    for (uint32_t i = 0; i < old_room; i++)
        if (old[i].bucket != SP_NO_BUCKET)
            *sp_cell_of(grid, old[i].key) = old[i];
}

static uint32_t new_bucket(sp_hash_grid *grid) {
    const uint32_t spare = grid->spare;
    if (spare != SP_NO_BUCKET) {
        grid->spare = grid->buckets[spare].next;
        return spare;
    }
    if (grid->bucket_count == grid->bucket_capacity) {
        grid->bucket_capacity += grid->bucket_capacity / 2 + 4;
        sp_bucket *roomier =
            sp_allocate_aligned(grid->bucket_capacity, sizeof *roomier, _Alignof(sp_bucket));
        memset(roomier, 0, grid->bucket_capacity * sizeof *roomier); // unused lanes are read too
        if (grid->buckets)
            memcpy(roomier, grid->buckets, grid->bucket_count * sizeof *roomier);
        free(grid->buckets);
        grid->buckets = roomier;
    }
    return grid->bucket_count++;
}

static inline uint64_t key_at(const sp_hash_grid *grid, const float position[3]) {
    return sp_cell_key(sp_cell_along(grid, position[0]), sp_cell_along(grid, position[1]),
                       sp_cell_along(grid, position[2]));
}

void sp_hash_grid_add(sp_hash_grid *grid, const sp_grid_member *member) {
    if (grid->cell_count * SPARSENESS > grid->cell_capacity)
        rehash(grid);
    const uint64_t key = key_at(grid, member->position);
    sp_cell *cell = sp_cell_of(grid, key);
    if (cell->bucket == SP_NO_BUCKET || grid->buckets[cell->bucket].count == SP_WIDEST) {
        const uint32_t added = new_bucket(grid);
        grid->buckets[added].count = 0;
        grid->buckets[added].next = cell->bucket;
        grid->cell_count += cell->key == 0;
        *cell = (sp_cell){key, added};
    }
    sp_bucket *bucket = &grid->buckets[cell->bucket];
    sp_bucket_put(bucket, bucket->count++, member);
    grid->listed = false;
}

void sp_hash_grid_remove(sp_hash_grid *grid, const float position[3], uint32_t number) {
    sp_cell *cell = sp_cell_of(grid, key_at(grid, position));
    const uint32_t first = cell->bucket;
    sp_bucket *head = &grid->buckets[first];
    sp_bucket *holder = head;
    uint32_t lane = 0;
    while (holder->number[lane] != number)
        if (++lane == holder->count) {
            holder = &grid->buckets[holder->next];
            lane = 0;
        }
    const sp_grid_member last = sp_member_of(head, --head->count);
    sp_bucket_put(holder, lane, &last);
    grid->listed = false;
    if (head->count == 0) {
        cell->bucket = head->next;
        head->next = grid->spare;
        grid->spare = first;
    }
}

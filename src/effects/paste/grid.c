#include "effects/paste/grid.h"

// The table is kept this many times emptier than full, as most look-ups are of empty cells.
enum { SPARSENESS = 8, FEWEST_CELLS = 64 };

void sp_neighbours_release(sp_neighbours *grid) {
    free(grid->cells);
    free(grid->bunches);
    *grid = (sp_neighbours){0};
}

static void empty_table(sp_neighbours *grid, uint32_t expected) {
    uint32_t room = FEWEST_CELLS;
    while (room < SPARSENESS * 3 / 2 * expected)
        room *= 2;
    if (!grid->cells || room != grid->cell_room)
        grid->cells = sp_renew(sp_cell, grid->cells, room);
    for (uint32_t i = 0; i < room; i++)
        grid->cells[i] = (sp_cell){0, SP_NO_BUNCH};
    grid->cell_room = room;
    grid->cell_count = 0;
}

void sp_neighbours_clear(sp_neighbours *grid, float cells_a_metre) {
    empty_table(grid, grid->cell_count);
    grid->cells_a_metre = cells_a_metre;
    grid->bunch_count = 0;
    grid->spare = SP_NO_BUNCH;
}

// Cells that have been emptied are left behind.
static void renew_table(sp_neighbours *grid) {
    SP_AUTOFREE sp_cell *old = sp_take(&grid->cells);
    const uint32_t old_room = grid->cell_room;
    uint32_t used = 0;
    for (uint32_t i = 0; i < old_room; i++)
        used += old[i].bunch != SP_NO_BUNCH;
    empty_table(grid, used);
    grid->cell_count = used;
    for (uint32_t i = 0; i < old_room; i++)
        if (old[i].bunch != SP_NO_BUNCH)
            *sp_cell_of(grid, old[i].key) = old[i];
}

static uint32_t new_bunch(sp_neighbours *grid) {
    const uint32_t spare = grid->spare;
    if (spare != SP_NO_BUNCH) {
        grid->spare = grid->bunches[spare].next;
        return spare;
    }
    if (grid->bunch_count == grid->bunch_room) {
        grid->bunch_room += grid->bunch_room / 2 + 4;
        sp_bunch *roomier =
            sp_allocate_aligned(grid->bunch_room, sizeof *roomier, _Alignof(sp_bunch));
        if (grid->bunches)
            memcpy(roomier, grid->bunches, grid->bunch_count * sizeof *roomier);
        free(grid->bunches);
        grid->bunches = roomier;
    }
    return grid->bunch_count++;
}

static inline uint64_t key_at(const sp_neighbours *grid, const float position[3]) {
    return sp_cell_key(sp_cell_along(grid, position[0]), sp_cell_along(grid, position[1]),
                       sp_cell_along(grid, position[2]));
}

static inline void put(sp_bunch *bunch, uint32_t lane, const sp_member *member) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        bunch->position[axis][lane] = member->position[axis];
        bunch->velocity[axis][lane] = member->velocity[axis];
    }
    bunch->radius[lane] = member->radius;
    bunch->grip[lane] = member->grip;
    bunch->lightness[lane] = member->lightness;
    bunch->number[lane] = member->number;
}

void sp_neighbours_add(sp_neighbours *grid, const sp_member *member) {
    if (grid->cell_count * SPARSENESS > grid->cell_room)
        renew_table(grid);
    const uint64_t key = key_at(grid, member->position);
    sp_cell *cell = sp_cell_of(grid, key);
    if (cell->bunch == SP_NO_BUNCH || grid->bunches[cell->bunch].count == SP_WIDEST) {
        const uint32_t added = new_bunch(grid);
        grid->bunches[added].count = 0;
        grid->bunches[added].next = cell->bunch;
        grid->cell_count += cell->key == 0;
        *cell = (sp_cell){key, added};
    }
    sp_bunch *bunch = &grid->bunches[cell->bunch];
    put(bunch, bunch->count++, member);
}

void sp_neighbours_remove(sp_neighbours *grid, const float position[3], uint32_t number) {
    sp_cell *cell = sp_cell_of(grid, key_at(grid, position));
    const uint32_t first = cell->bunch;
    sp_bunch *head = &grid->bunches[first];
    sp_bunch *holder = head;
    uint32_t lane = 0;
    while (holder->number[lane] != number)
        if (++lane == holder->count) {
            holder = &grid->bunches[holder->next];
            lane = 0;
        }
    const sp_member last = sp_member_of(head, --head->count);
    put(holder, lane, &last);
    if (head->count == 0) {
        cell->bunch = head->next;
        head->next = grid->spare;
        grid->spare = first;
    }
}

#include "effects/water/drainage.h"

#include "ground/draft.h"

#include <limits.h>
#include <stdlib.h>

enum {
    MOST_CELLS = 1 << 19, // a larger terrain is sampled more thinly
    MOST_HOLLOWS = 192,   // beyond these, the shallowest are filled
    SPECK_CELLS = 24,
    UNDECIDED = SP_NO_WAY + 1,
};

#define SPECK_VOLUME 0.02
#define UNLABELLED (SP_NO_BASIN - 1)

const int sp_neighbour_steps[SP_NEIGHBOURS][2] = {{1, 0},   {1, 1},  {0, 1},  {-1, 0},
                                                  {-1, -1}, {0, -1}, {1, -1}, {-1, 1}};

typedef SP_ARRAY(uint32_t) cells;

uint32_t sp_cell_at(const sp_drainage *map, double x, double z) {
    if (!map)
        return SP_NO_CELL;
    const double column = (x - map->terrain->origin[0]) / map->spacing[0] + 0.5;
    const double row = (z - map->terrain->origin[2]) / map->spacing[1] + 0.5;
    if (!(column >= 0 && column < map->columns && row >= 0 && row < map->rows))
        return SP_NO_CELL;
    return (uint32_t)((int)row * map->columns + (int)column);
}

sp_vec3 sp_cell_point(const sp_drainage *map, uint32_t cell) {
    const div_t place = div((int)cell, map->columns);
    return (sp_vec3){map->terrain->origin[0] + place.rem * map->spacing[0],
                     sp_cell_height(map, cell),
                     map->terrain->origin[2] + place.quot * map->spacing[1]};
}

// The sample whose height a cell takes. Where a wide stride steps over the site's edge on to the
// apron, that is the nearest sample of the edge, so that the apron neither dams nor drains a
// hollow.
static int sample_for(const sp_terrain *terrain, int column, int row, int stride) {
    int nearest = row * terrain->columns + column;
    if (terrain->kinds[nearest] != SP_GROUND_APRON)
        return nearest;
    int least = INT_MAX;
    for (int r = MAX(row - stride + 1, 0); r < MIN(row + stride, terrain->rows); r++)
        for (int c = MAX(column - stride + 1, 0); c < MIN(column + stride, terrain->columns); c++) {
            const int squared = (r - row) * (r - row) + (c - column) * (c - column);
            if (terrain->kinds[r * terrain->columns + c] == SP_GROUND_SITE && squared < least) {
                least = squared;
                nearest = r * terrain->columns + c;
            }
        }
    return nearest;
}

static bool is_exit(const sp_terrain *terrain, int column, int row) {
    const uint8_t kind = terrain->kinds[row * terrain->columns + column];
    return kind == SP_GROUND_APRON ||
           (kind == SP_GROUND_SITE &&
            sp_site_triangles(terrain, column, row) < SP_SAMPLE_TRIANGLES);
}

static void sample(sp_drainage *map, const sp_terrain *terrain) {
    int stride = 0;
    do {
        stride++;
        map->columns = (terrain->columns + stride - 2) / stride + 1;
        map->rows = (terrain->rows + stride - 2) / stride + 1;
    } while (sp_cell_count(map) > MOST_CELLS);
    map->stride = stride;
    map->spacing[0] = terrain->spacing[0] * stride;
    map->spacing[1] = terrain->spacing[1] * stride;
    map->cell_area = map->spacing[0] * map->spacing[1];
    map->heights = sp_new_zeroed(float, sp_cell_count(map));
    map->exits = sp_new_zeroed(bool, sp_cell_count(map));
    for (int row = 1; row < map->rows - 1; row++)
        for (int column = 1; column < map->columns - 1; column++) {
            const int cell = row * map->columns + column;
            map->heights[cell] =
                terrain->heights[sample_for(terrain, column * stride, row * stride, stride)];
            map->exits[cell] = is_exit(terrain, column * stride, row * stride);
        }
}

static void find_steepest_ways(sp_drainage *map) {
    float nearness[SP_EDGES];
    for (int way = 0; way < SP_EDGES; way++)
        nearness[way] =
            (float)(1 / sp_length((sp_vec3){sp_neighbour_steps[way][0] * map->spacing[0], 0,
                                            sp_neighbour_steps[way][1] * map->spacing[1]}));
    memset(map->ways, SP_NO_WAY, sp_cell_count(map));
    for (int row = 1; row < map->rows - 1; row++)
        for (int column = 1; column < map->columns - 1; column++) {
            const uint32_t cell = (uint32_t)(row * map->columns + column);
            double steepest = 0;
            map->ways[cell] = UNDECIDED;
            for (int way = 0; way < SP_EDGES; way++) {
                const double drop = map->heights[cell] - map->heights[sp_neighbour(map, cell, way)];
                if (drop * nearness[way] > steepest) {
                    steepest = drop * nearness[way];
                    map->ways[cell] = (uint8_t)way;
                }
            }
        }
}

// Spreads from the queue over undecided cells of the same height, which then drain back towards it
// or, if they lie `still`, nowhere. It empties the queue.
static void spread_over_flat(sp_drainage *map, cells *queue, bool still) {
    for (uint32_t next = 0; next < queue->count; next++) {
        const uint32_t cell = queue->items[next];
        for (int way = 0; way < SP_EDGES; way++) {
            // A step off the border leaves the grid, or comes to the far border, which is decided.
            const uint32_t beside = sp_neighbour(map, cell, way);
            if (beside >= sp_cell_count(map) || map->ways[beside] != UNDECIDED ||
                map->heights[beside] != map->heights[cell])
                continue;
            map->ways[beside] = still ? SP_NO_WAY : (uint8_t)((way + SP_EDGES / 2) % SP_EDGES);
            map->hollow[beside] = map->hollow[cell];
            *sp_push(queue) = beside;
        }
    }
    queue->count = 0;
}

// A flat drains to its nearest way down, or else to its nearest exit.
static void drain_flats(sp_drainage *map, cells *queue) {
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        if (map->exits[cell]) {
            map->ways[cell] = SP_NO_WAY;
            map->hollow[cell] = SP_NO_BASIN;
        }
        if (map->ways[cell] < SP_NO_WAY)
            *sp_push(queue) = cell;
    }
    spread_over_flat(map, queue, false);
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
        if (map->exits[cell])
            *sp_push(queue) = cell;
    spread_over_flat(map, queue, false);
}

// A flat is the level ground, or it drains, or it is a hollow's floor.
static void settle_flats(sp_drainage *map, cells *queue) {
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        map->hollow[cell] = map->ways[cell] == SP_NO_WAY ? SP_NO_BASIN : UNLABELLED;
        if (map->ways[cell] == SP_NO_WAY)
            *sp_push(queue) = cell;
    }
    spread_over_flat(map, queue, true);
    drain_flats(map, queue);
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        if (map->ways[cell] != UNDECIDED)
            continue;
        map->ways[cell] = SP_NO_WAY;
        map->hollow[cell] = map->basins.count;
        *sp_push(queue) = cell;
        spread_over_flat(map, queue, true);
        *sp_push(&map->basins) = (sp_basin){.whole = SP_NO_BASIN,
                                            .parts = {SP_NO_BASIN, SP_NO_BASIN},
                                            .bottom = cell,
                                            .base = sp_cell_height(map, cell)};
    }
}

static void find_hollows(sp_drainage *map) {
    cells trail = {0};
    map->basins.count = 0;
    find_steepest_ways(map);
    settle_flats(map, &trail);
    for (uint32_t start = 0; start < sp_cell_count(map); start++) {
        uint32_t cell = start;
        while (map->ways[cell] < SP_NO_WAY && map->hollow[cell] == UNLABELLED) {
            *sp_push(&trail) = cell;
            cell = sp_neighbour(map, cell, map->ways[cell]);
        }
        for (; trail.count > 0; trail.count--)
            map->hollow[*sp_last(&trail)] = map->hollow[cell];
    }
    sp_release(&trail);
    sp_join_basins(map);
}

static float lip_of(const sp_drainage *map, const sp_basin *basin) {
    return MAX(map->heights[basin->brim], map->heights[basin->outlet]);
}

// A few cells that hold a bucketful, as the grid leaves along a narrow trench.
static bool is_speck(const sp_drainage *map, const sp_basin *basin) {
    uint32_t wet[SPECK_CELLS + SP_EDGES] = {basin->bottom};
    uint32_t count = 1;
    double volume = 0;
    for (uint32_t next = 0; next < count && count <= SPECK_CELLS; next++) {
        volume += (lip_of(map, basin) - map->heights[wet[next]]) * map->cell_area;
        for (int way = 0; way < SP_EDGES; way++) {
            uint32_t known = 0;
            wet[count] = sp_neighbour(map, wet[next], way);
            while (wet[known] != wet[count])
                known++;
            count += known == count && map->heights[wet[count]] < lip_of(map, basin);
        }
    }
    return count <= SPECK_CELLS && volume < SPECK_VOLUME;
}

// How deep a basin is as a hollow of its own. The deeper part of a whole goes on as that whole.
static float prominence_of(const sp_drainage *map, const sp_basin *basin) {
    if (basin->whole != SP_NO_BASIN && map->basins.items[basin->whole].bottom == basin->bottom)
        return INFINITY;
    return is_speck(map, basin) ? 0 : lip_of(map, basin) - map->heights[basin->bottom];
}

static int by_falling_size(const void *a, const void *b) {
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

// Says whether there were specks, or too many hollows.
static bool fill_shallowest(sp_drainage *map) {
    SP_AUTOFREE float *numbers = sp_new(float, map->basins.count + 1);
    uint32_t count = 0;
    sp_each(basin, &map->basins) {
        numbers[count] = prominence_of(map, basin);
        count += isfinite(numbers[count]) != 0;
    }
    qsort(numbers, count, sizeof *numbers, by_falling_size);
    const float slight = count > MOST_HOLLOWS ? numbers[MOST_HOLLOWS] : 0;
    if (count == 0 || numbers[count - 1] > slight)
        return false;
    float *fills = numbers;
    for (uint32_t i = map->basins.count; i-- > 0;) {
        const sp_basin *basin = &map->basins.items[i];
        fills[i] = basin->whole == SP_NO_BASIN ? -INFINITY : fills[basin->whole];
        if (prominence_of(map, basin) <= slight)
            fills[i] = MAX(fills[i], lip_of(map, basin));
    }
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
        if (map->hollow[cell] != SP_NO_BASIN)
            map->heights[cell] = MAX(map->heights[cell], fills[map->hollow[cell]]);
    return true;
}

sp_drainage *sp_drainage_make(const sp_terrain *terrain) {
    sp_drainage *map = sp_new_zeroed(sp_drainage, 1);
    map->terrain = terrain;
    sample(map, terrain);
    map->ways = sp_new_zeroed(uint8_t, sp_cell_count(map));
    map->hollow = sp_new_zeroed(uint32_t, sp_cell_count(map));
    find_hollows(map);
    if (fill_shallowest(map))
        find_hollows(map);
    sp_find_springs(map);
    sp_measure_basins(map);
    return map;
}

void sp_drainage_free(sp_drainage *map) {
    sp_each(basin, &map->basins) {
        sp_release(&basin->stages);
    }
    sp_release(&map->basins);
    sp_release(&map->springs);
    free(map->heights);
    free(map->exits);
    free(map->ways);
    free(map->hollow);
    free(map);
}

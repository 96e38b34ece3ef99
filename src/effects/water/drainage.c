#include "effects/water/drainage.h"

#include "base/angles.h"
#include "base/lifetimes.h"
#include "ground/draft.h"

#include <limits.h>

enum {
    MOST_CELLS = 1 << 19, // a larger terrain is sampled more thinly
    MOST_HOLLOWS = 192,   // beyond this many, the shallowest hollows are filled
    SPURIOUS_CELLS = 24,
    MOST_CHANNEL_HEADS = 48,
    UNDECIDED = SP_NO_DIRECTION + 1,
};

#define SPURIOUS_VOLUME 0.02
#define LEAST_CATCHMENT 40.0 // square metres, for a channel head
#define UNLABELLED (SP_NO_BASIN - 1)

const int sp_neighbour_steps[SP_NEIGHBOURS][2] = {{1, 0},   {1, 1},  {0, 1},  {-1, 0},
                                                  {-1, -1}, {0, -1}, {1, -1}, {-1, 1}};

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

// The sample whose height a cell takes. Where a wide stride lands on the apron, the nearest sample
// of the site is used, so that the apron neither dams nor drains a hollow.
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

static bool is_outfall(const sp_terrain *terrain, int column, int row) {
    const uint8_t kind = terrain->kinds[row * terrain->columns + column];
    return kind == SP_GROUND_APRON ||
           (kind == SP_GROUND_SITE &&
            sp_site_triangles(terrain, column, row) < SP_SAMPLE_TRIANGLES);
}

static void sample_terrain(sp_drainage *map, const sp_terrain *terrain) {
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
    map->outfalls = sp_new_zeroed(bool, sp_cell_count(map));
    for (int row = 1; row < map->rows - 1; row++)
        for (int column = 1; column < map->columns - 1; column++) {
            const int cell = row * map->columns + column;
            map->heights[cell] =
                terrain->heights[sample_for(terrain, column * stride, row * stride, stride)];
            map->outfalls[cell] = is_outfall(terrain, column * stride, row * stride);
        }
}

static void find_flow_directions(sp_drainage *map) {
    float inverse_distance[SP_EDGES];
    for (int direction = 0; direction < SP_EDGES; direction++)
        inverse_distance[direction] =
            (float)(1 / sp_length((sp_vec3){sp_neighbour_steps[direction][0] * map->spacing[0], 0,
                                            sp_neighbour_steps[direction][1] * map->spacing[1]}));
    memset(map->directions, SP_NO_DIRECTION, sp_cell_count(map));
    for (int row = 1; row < map->rows - 1; row++)
        for (int column = 1; column < map->columns - 1; column++) {
            const uint32_t cell = (uint32_t)(row * map->columns + column);
            double steepest = 0;
            map->directions[cell] = UNDECIDED;
            for (int direction = 0; direction < SP_EDGES; direction++) {
                const uint32_t beside = sp_neighbour(map, cell, direction);
                const double drop = map->heights[cell] - map->heights[beside];
                if (drop * inverse_distance[direction] > steepest) {
                    steepest = drop * inverse_distance[direction];
                    map->directions[cell] = (uint8_t)direction;
                }
            }
        }
}

// Flood-fills from the queue over undecided cells of the same height, and empties the queue. The
// cells drain back towards the queued cells or, if `still`, nowhere.
static void spread_over_flat(sp_drainage *map, sp_indices *queue, bool still) {
    for (uint32_t next = 0; next < queue->count; next++) {
        const uint32_t cell = queue->items[next];
        for (int direction = 0; direction < SP_EDGES; direction++) {
            // A step off the border leaves the grid, or comes to the far border, which is decided.
            const uint32_t beside = sp_neighbour(map, cell, direction);
            if (beside >= sp_cell_count(map) || map->directions[beside] != UNDECIDED ||
                map->heights[beside] != map->heights[cell])
                continue;
            map->directions[beside] =
                still ? SP_NO_DIRECTION : (uint8_t)((direction + SP_EDGES / 2) % SP_EDGES);
            map->hollow[beside] = map->hollow[cell];
            *sp_push(queue) = beside;
        }
    }
    queue->count = 0;
}

// A flat drains to its nearest way down, or else to its nearest outfall.
static void drain_flats(sp_drainage *map, sp_indices *queue) {
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        if (map->outfalls[cell]) {
            map->directions[cell] = SP_NO_DIRECTION;
            map->hollow[cell] = SP_NO_BASIN;
        }
        if (map->directions[cell] < SP_NO_DIRECTION)
            *sp_push(queue) = cell;
    }
    spread_over_flat(map, queue, false);
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
        if (map->outfalls[cell])
            *sp_push(queue) = cell;
    spread_over_flat(map, queue, false);
}

// Classifies each flat as the level ground, a flat that drains, or a hollow's floor.
static void resolve_flats(sp_drainage *map, sp_indices *queue) {
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        map->hollow[cell] = map->directions[cell] == SP_NO_DIRECTION ? SP_NO_BASIN : UNLABELLED;
        if (map->directions[cell] == SP_NO_DIRECTION)
            *sp_push(queue) = cell;
    }
    spread_over_flat(map, queue, true);
    drain_flats(map, queue);
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        if (map->directions[cell] != UNDECIDED)
            continue;
        map->directions[cell] = SP_NO_DIRECTION;
        map->hollow[cell] = map->basins.count;
        *sp_push(queue) = cell;
        spread_over_flat(map, queue, true);
        *sp_push(&map->basins) = (sp_basin){.parent = SP_NO_BASIN,
                                            .children = {SP_NO_BASIN, SP_NO_BASIN},
                                            .bottom = cell,
                                            .base = sp_cell_height(map, cell)};
    }
}

// A cell, or the saddle between a cell and a neighbour, to be sorted by height.
typedef struct ranked_cell {
    float height;
    uint32_t cell, beside;
} ranked_cell;

typedef SP_ARRAY(ranked_cell) ranked_cells;

static int by_rising_height(const void *left, const void *right) {
    const ranked_cell *a = left;
    const ranked_cell *b = right;
    if (a->height != b->height)
        return a->height < b->height ? -1 : 1;
    if (a->cell != b->cell)
        return a->cell < b->cell ? -1 : 1;
    return (a->beside > b->beside) - (a->beside < b->beside);
}

static void sort_by_height(ranked_cells *list) {
    if (list->count > 0)
        qsort(list->items, list->count, sizeof *list->items, by_rising_height);
}

static ranked_cells saddles_of(const sp_drainage *map) {
    ranked_cells saddles = {0};
    for (int row = 0; row < map->rows - 1; row++)
        for (int column = 0; column < map->columns - 1; column++)
            for (int direction = 0; direction < SP_EDGES / 2; direction++) {
                const uint32_t cell = (uint32_t)(row * map->columns + column);
                const uint32_t beside = sp_neighbour(map, cell, direction);
                if (map->hollow[cell] != map->hollow[beside])
                    *sp_push(&saddles) =
                        (ranked_cell){MAX(map->heights[cell], map->heights[beside]), cell, beside};
            }
    sort_by_height(&saddles);
    return saddles;
}

// Union-find: `joined` leads to a basin's largest ancestor so far, or to none if that spills away.
static uint32_t find_root(uint32_t *joined, uint32_t basin) {
    while (basin != SP_NO_BASIN && joined[basin] != basin) {
        const uint32_t next = joined[basin];
        if (next != SP_NO_BASIN)
            joined[basin] = joined[next];
        basin = next;
    }
    return basin;
}

// Builds the tree of basins by Kruskal's method: a basin's lowest saddle is its spill point.
static void build_basin_tree(sp_drainage *map) {
    ranked_cells saddles = saddles_of(map);
    SP_AUTOFREE uint32_t *joined = sp_new(uint32_t, 2 * (size_t)map->basins.count + 1);
    for (uint32_t i = 0; i <= 2 * map->basins.count; i++)
        joined[i] = i;
    sp_each(saddle, &saddles) {
        const uint32_t ends[2] = {saddle->cell, saddle->beside};
        const uint32_t sides[2] = {find_root(joined, map->hollow[ends[0]]),
                                   find_root(joined, map->hollow[ends[1]])};
        if (sides[0] == sides[1])
            continue;
        const double spill_level = map->terrain->origin[1] + saddle->height;
        const bool meet = sides[0] != SP_NO_BASIN && sides[1] != SP_NO_BASIN;
        uint32_t bottom = SP_NO_CELL;
        for (int i = 0; i < 2; i++) {
            if (sides[i] == SP_NO_BASIN)
                continue;
            sp_basin *side = &map->basins.items[sides[i]];
            side->parent = joined[sides[i]] = meet ? map->basins.count : SP_NO_BASIN;
            side->spill_level = spill_level;
            side->rim = ends[i];
            side->outlet = ends[1 - i];
            if (bottom == SP_NO_CELL || map->heights[side->bottom] < map->heights[bottom])
                bottom = side->bottom;
        }
        if (meet)
            *sp_push(&map->basins) = (sp_basin){.parent = SP_NO_BASIN,
                                                .children = {sides[0], sides[1]},
                                                .bottom = bottom,
                                                .base = spill_level};
    }
    sp_release(&saddles);
}

static sp_cell_box box_union(sp_cell_box a, sp_cell_box b) {
    return (sp_cell_box){{MIN(a.low[0], b.low[0]), MIN(a.low[1], b.low[1])},
                         {MAX(a.high[0], b.high[0]), MAX(a.high[1], b.high[1])}};
}

static sp_cell_box box_of(const sp_drainage *map, uint32_t cell) {
    const div_t place = div((int)cell, map->columns);
    const uint16_t at[2] = {(uint16_t)place.rem, (uint16_t)place.quot};
    return (sp_cell_box){{at[0], at[1]}, {at[0], at[1]}};
}

// Lists each cell that can be flooded under the smallest basin that spills above the cell.
static void list_stages(sp_drainage *map) {
    sp_basin *basins = map->basins.items;
    SP_AUTOFREE double *highest = sp_new(double, map->basins.count + 1);
    SP_AUTOFREE uint32_t *owners = sp_new(uint32_t, map->basins.count + 1);
    for (uint32_t i = map->basins.count; i-- > 0;) {
        highest[i] =
            basins[i].parent == SP_NO_BASIN ? basins[i].spill_level : highest[basins[i].parent];
        owners[i] = i;
    }
    ranked_cells beds = {0};
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
        if (map->hollow[cell] != SP_NO_BASIN &&
            sp_cell_height(map, cell) < highest[map->hollow[cell]])
            *sp_push(&beds) = (ranked_cell){map->heights[cell], cell, 0};
    sort_by_height(&beds);
    sp_each(bed, &beds) {
        uint32_t *owner = &owners[map->hollow[bed->cell]];
        while (basins[*owner].spill_level <= sp_cell_height(map, bed->cell))
            *owner = basins[*owner].parent;
        *sp_push(&basins[*owner].stages) = (sp_stage){0, bed->height, box_of(map, bed->cell)};
    }
    sp_release(&beds);
}

static void build_stage_tables(sp_drainage *map) {
    list_stages(map);
    sp_each(basin, &map->basins) {
        basin->wet = box_of(map, basin->bottom);
        for (int i = 0; i < 2 && basin->children[i] != SP_NO_BASIN; i++) {
            const sp_basin *child = &map->basins.items[basin->children[i]];
            basin->base_volume += child->capacity;
            basin->covered += child->covered + child->stages.count;
            basin->sheet_area += child->sheet_area;
            basin->wet = box_union(basin->wet, sp_basin_at_volume(map, child, INFINITY).wet);
        }
        sp_stage last = {basin->base_volume, 0, basin->wet};
        double level = basin->base;
        double cells = basin->covered;
        sp_each(stage, &basin->stages) {
            const double next = map->terrain->origin[1] + stage->height;
            stage->volume = last.volume + (next - level) * cells++ * map->cell_area;
            stage->wet = box_union(stage->wet, last.wet);
            last = *stage;
            level = next;
        }
        basin->capacity = sp_basin_volume(map, basin, basin->spill_level);
    }
}

// The pond when the water has just reached this many of the basin's stages. Sets `volume` too.
static sp_pond_geometry geometry_at_stage(const sp_drainage *map, const sp_basin *basin,
                                          uint32_t stages, double *volume) {
    const sp_stage *stage = stages > 0 ? &basin->stages.items[stages - 1] : NULL;
    *volume = stage ? stage->volume : basin->base_volume;
    return (sp_pond_geometry){stage ? map->terrain->origin[1] + stage->height : basin->base,
                              MAX(basin->covered + stages, 1) * map->cell_area,
                              stage ? stage->wet : basin->wet};
}

sp_pond_geometry sp_basin_at_volume(const sp_drainage *map, const sp_basin *basin, double volume) {
    double held = 0;
    sp_pond_geometry pond =
        geometry_at_stage(map, basin, sp_count_until(&basin->stages, volume), &held);
    pond.level += (volume - held) / pond.area;
    return pond;
}

double sp_basin_volume(const sp_drainage *map, const sp_basin *basin, double level) {
    uint32_t low = 0;
    for (uint32_t high = basin->stages.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (map->terrain->origin[1] + basin->stages.items[middle].height <= level)
            low = middle + 1;
        else
            high = middle;
    }
    double held = 0;
    const sp_pond_geometry pond = geometry_at_stage(map, basin, low, &held);
    return held + fmax(level - pond.level, 0) * pond.area;
}

static void find_hollows(sp_drainage *map) {
    sp_indices trail = {0};
    map->basins.count = 0;
    find_flow_directions(map);
    resolve_flats(map, &trail);
    for (uint32_t start = 0; start < sp_cell_count(map); start++) {
        uint32_t cell = start;
        while (map->directions[cell] < SP_NO_DIRECTION && map->hollow[cell] == UNLABELLED) {
            *sp_push(&trail) = cell;
            cell = sp_neighbour(map, cell, map->directions[cell]);
        }
        for (; trail.count > 0; trail.count--)
            map->hollow[*sp_last(&trail)] = map->hollow[cell];
    }
    sp_release(&trail);
    build_basin_tree(map);
}

static float spill_height(const sp_drainage *map, const sp_basin *basin) {
    return MAX(map->heights[basin->rim], map->heights[basin->outlet]);
}

// Whether a basin is a few cells that hold a bucketful, as the grid leaves along a narrow trench.
static bool is_spurious(const sp_drainage *map, const sp_basin *basin) {
    uint32_t wet[SPURIOUS_CELLS + SP_EDGES] = {basin->bottom};
    uint32_t count = 1;
    double volume = 0;
    for (uint32_t next = 0; next < count && count <= SPURIOUS_CELLS; next++) {
        volume += (spill_height(map, basin) - map->heights[wet[next]]) * map->cell_area;
        for (int direction = 0; direction < SP_EDGES; direction++) {
            uint32_t known = 0;
            wet[count] = sp_neighbour(map, wet[next], direction);
            while (wet[known] != wet[count])
                known++;
            count += known == count && map->heights[wet[count]] < spill_height(map, basin);
        }
    }
    return count <= SPURIOUS_CELLS && volume < SPURIOUS_VOLUME;
}

// A basin's depth as a separate hollow. Infinite for the deeper child, which its parent continues.
static float prominence_of(const sp_drainage *map, const sp_basin *basin) {
    if (basin->parent != SP_NO_BASIN && map->basins.items[basin->parent].bottom == basin->bottom)
        return INFINITY;
    return is_spurious(map, basin) ? 0 : spill_height(map, basin) - map->heights[basin->bottom];
}

static int by_falling_size(const void *a, const void *b) {
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

// Fills spurious hollows, and the shallowest if there are too many. Returns whether any was filled.
static bool fill_shallowest(sp_drainage *map) {
    SP_AUTOFREE float *numbers = sp_new(float, map->basins.count + 1);
    uint32_t count = 0;
    sp_each(basin, &map->basins) {
        numbers[count] = prominence_of(map, basin);
        count += isfinite(numbers[count]) != 0;
    }
    qsort(numbers, count, sizeof *numbers, by_falling_size);
    const float threshold = count > MOST_HOLLOWS ? numbers[MOST_HOLLOWS] : 0;
    if (count == 0 || numbers[count - 1] > threshold)
        return false;
    float *fills = numbers;
    for (uint32_t i = map->basins.count; i-- > 0;) {
        const sp_basin *basin = &map->basins.items[i];
        fills[i] = basin->parent == SP_NO_BASIN ? -INFINITY : fills[basin->parent];
        if (prominence_of(map, basin) <= threshold)
            fills[i] = MAX(fills[i], spill_height(map, basin));
    }
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
        if (map->hollow[cell] != SP_NO_BASIN)
            map->heights[cell] = MAX(map->heights[cell], fills[map->hollow[cell]]);
    return true;
}

// The cell that rain on an outfall runs to: the steepest way down within the site, if there is one.
static uint32_t inwards_from(const sp_drainage *map, const uint32_t *sixths, uint32_t outfall) {
    uint32_t best = outfall;
    double steepest = 0;
    for (int direction = 0; direction < SP_NEIGHBOURS; direction++) {
        const uint32_t beside = sp_neighbour(map, outfall, direction);
        const sp_vec3 step = sp_subtract(sp_cell_point(map, beside), sp_cell_point(map, outfall));
        if (sixths[beside] > 0 && -step.y / sp_length_xz(step) > steepest) {
            steepest = -step.y / sp_length_xz(step);
            best = beside;
        }
    }
    return best;
}

// The site's area in each cell. Areas are whole sixths of a terrain cell, so that they add up to
// the site exactly. The caller frees the result.
static uint32_t *site_areas(const sp_drainage *map) {
    const int stride = map->stride;
    uint32_t *sixths = sp_new_zeroed(uint32_t, sp_cell_count(map));
    for (int row = 0; row < map->terrain->rows; row++)
        for (int column = 0; column < map->terrain->columns; column++)
            sixths[(row + stride / 2) / stride * map->columns + (column + stride / 2) / stride] +=
                (uint32_t)sp_site_triangles(map->terrain, column, row);
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        if (!map->outfalls[cell] || sixths[cell] == 0)
            continue;
        const uint32_t inner = inwards_from(map, sixths, cell);
        if (!map->outfalls[inner])
            sixths[inner] += sixths[cell]; // an outfall passes nothing on, so needs no clearing
    }
    return sixths;
}

// Flow accumulation: passes each cell's area downhill, once all upstream areas have arrived.
static void find_channel_heads(sp_drainage *map) {
    const double sixth = map->terrain->spacing[0] * map->terrain->spacing[1] / SP_SAMPLE_TRIANGLES;
    SP_AUTOFREE uint8_t *upstream_count = sp_new_zeroed(uint8_t, sp_cell_count(map));
    SP_AUTOFREE uint32_t *accumulated = site_areas(map);
    double sloping = 0;
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
        if (map->directions[cell] != SP_NO_DIRECTION) {
            upstream_count[sp_neighbour(map, cell, map->directions[cell])]++;
            sloping += accumulated[cell];
        }
    const double enough = fmax(sloping / MOST_CHANNEL_HEADS, LEAST_CATCHMENT / sixth);
    for (uint32_t start = 0; start < sp_cell_count(map); start++)
        for (uint32_t cell = start; upstream_count[cell] == 0;) {
            upstream_count[cell] = UINT8_MAX;
            uint32_t passed = accumulated[cell];
            if (map->directions[cell] == SP_NO_DIRECTION) {
                if (map->hollow[cell] != SP_NO_BASIN)
                    map->basins.items[map->hollow[cell]].sheet_area += passed * sixth;
                break;
            }
            if (passed >= enough) {
                *sp_push(&map->channel_heads) = (sp_channel_head){cell, passed * sixth};
                passed = 0;
            }
            cell = sp_neighbour(map, cell, map->directions[cell]);
            accumulated[cell] += passed;
            upstream_count[cell]--;
        }
}

sp_drainage *sp_drainage_make(const sp_terrain *terrain) {
    sp_drainage *map = sp_new_zeroed(sp_drainage, 1);
    map->terrain = terrain;
    sample_terrain(map, terrain);
    map->directions = sp_new_zeroed(uint8_t, sp_cell_count(map));
    map->hollow = sp_new_zeroed(uint32_t, sp_cell_count(map));
    find_hollows(map);
    if (fill_shallowest(map))
        find_hollows(map);
    find_channel_heads(map);
    build_stage_tables(map);
    return map;
}

void sp_drainage_free(sp_drainage *map) {
    sp_each(basin, &map->basins) {
        sp_release(&basin->stages);
    }
    sp_release(&map->basins);
    sp_release(&map->channel_heads);
    free(map->heights);
    free(map->outfalls);
    free(map->directions);
    free(map->hollow);
    free(map);
}

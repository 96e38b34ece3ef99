#include "effects/water/drainage.h"

#include "base/angles.h"
#include "base/lifetimes.h"

enum {
    MOST_HOLLOWS = 192, // beyond this many, the shallowest hollows are filled
    SPURIOUS_CELLS = 24,
    MOST_CHANNEL_HEADS = 48,
};

#define SPURIOUS_VOLUME 0.02
#define LEAST_CATCHMENT 40.0 // square metres, for a channel head
#define UNLABELLED (SP_NO_BASIN - 1)

#define UNDECIDED (SP_NO_CELL - 1)
#define WORKED_RANK 1e4F // a hollow in worked ground ranks as if it were this many times as deep

uint32_t sp_same_cell(const sp_drainage *from, const sp_drainage *to, uint32_t cell) {
    if (cell == SP_NO_CELL)
        return SP_NO_CELL;
    const sp_vec3 point = sp_cell_point(from, cell);
    const uint32_t found = sp_cell_at(to, point.x, point.z);
    return found != SP_NO_CELL && sp_vec3_equal(sp_cell_point(to, found), point) ? found
                                                                                 : SP_NO_CELL;
}

// A step from a cell to a neighbour in a block of another size, listed under that neighbour.
typedef struct seam_step {
    uint32_t from, next;
} seam_step;

// Scratch space for finding hollows.
typedef struct flat_search {
    sp_indices queue;
    SP_ARRAY(seam_step) seams; // the first is unused, so that 0 ends a list
    uint32_t *first_seam;      // for each cell
} flat_search;

static bool crosses_seam(const sp_drainage *map, uint32_t cell, uint32_t beside) {
    return sp_block_of(&map->grid, cell)->key.level != sp_block_of(&map->grid, beside)->key.level;
}

// The steepest way down from a cell: UNDECIDED for none, and SP_NO_CELL at the grid's edge.
static uint32_t steepest_from(const sp_drainage *map, uint32_t cell,
                              const float inverse_distance[SP_EDGES], flat_search *search) {
    const float *heights = map->grid.heights;
    uint32_t around[SP_EDGES];
    sp_list_neighbours(&map->grid, cell, around);
    const bool is_inside = sp_is_inside_block(cell);
    uint32_t best = UNDECIDED;
    float steepest = 0;
    for (int i = 0; i < SP_EDGES; i++) {
        const uint32_t beside = around[i];
        const float drop = heights[cell] - heights[beside];
        float slope = drop * inverse_distance[i];
        if (!is_inside && beside == cell)
            return SP_NO_CELL;
        if (!is_inside && crosses_seam(map, cell, beside)) {
            slope = drop / (float)sp_length_xz(
                               sp_subtract(sp_cell_point(map, beside), sp_cell_point(map, cell)));
            *sp_push(&search->seams) = (seam_step){cell, search->first_seam[beside]};
            search->first_seam[beside] = search->seams.count - 1;
        }
        best = slope > steepest ? beside : best;
        steepest = MAX(slope, steepest);
    }
    return best;
}

static void find_flow_directions(sp_drainage *map, flat_search *search) {
    for (uint32_t first = 0; first < sp_cell_count(map); first += SP_BLOCK_CELLS) {
        const double *spacing = sp_block_of(&map->grid, first)->place.cell;
        float inverse_distance[SP_EDGES];
        for (int i = 0; i < SP_EDGES; i++)
            inverse_distance[i] =
                (float)(1 / sp_length((sp_vec3){sp_neighbour_steps[i][0] * spacing[0], 0,
                                                sp_neighbour_steps[i][1] * spacing[1]}));
        for (uint32_t cell = first; cell < first + SP_BLOCK_CELLS; cell++)
            map->downhill[cell] = steepest_from(map, cell, inverse_distance, search);
    }
}

static inline void join_flat(sp_drainage *map, sp_indices *queue, uint32_t cell, uint32_t beside,
                             bool still) {
    if (map->downhill[beside] != UNDECIDED || map->grid.heights[beside] != map->grid.heights[cell])
        return;
    map->downhill[beside] = still ? SP_NO_CELL : cell;
    map->hollow[beside] = map->hollow[cell];
    *sp_push(queue) = beside;
}

// Flood-fills from the queue over undecided cells of the same height, and empties the queue. The
// cells drain back towards the queued cells or, if `still`, nowhere.
static void spread_over_flat(sp_drainage *map, flat_search *search, bool still) {
    sp_indices *queue = &search->queue;
    for (uint32_t next = 0; next < queue->count; next++) {
        const uint32_t cell = queue->items[next];
        uint32_t around[SP_EDGES];
        sp_list_neighbours(&map->grid, cell, around);
        for (int i = 0; i < SP_EDGES; i++)
            join_flat(map, queue, cell, around[i], still);
        for (uint32_t i = search->first_seam[cell]; i > 0; i = search->seams.items[i].next)
            join_flat(map, queue, cell, search->seams.items[i].from, still);
    }
    queue->count = 0;
}

// A flat drains to its nearest way down, or else to its nearest outfall.
static void drain_flats(sp_drainage *map, flat_search *search) {
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        if (sp_is_outfall(map, cell)) {
            map->downhill[cell] = SP_NO_CELL;
            map->hollow[cell] = SP_NO_BASIN;
        }
    }
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
        for (int i = 0; map->downhill[cell] == UNDECIDED && i < SP_EDGES; i++) {
            const uint32_t beside = sp_neighbour(map, cell, i);
            if (map->downhill[beside] < UNDECIDED &&
                map->grid.heights[beside] == map->grid.heights[cell])
                *sp_push(&search->queue) = beside;
        }
    spread_over_flat(map, search, false);
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
        if (sp_is_outfall(map, cell))
            *sp_push(&search->queue) = cell;
    spread_over_flat(map, search, false);
}

// Classifies each flat as the level ground, a flat that drains, or a hollow's floor.
static void resolve_flats(sp_drainage *map, flat_search *search) {
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        map->hollow[cell] = map->downhill[cell] == SP_NO_CELL ? SP_NO_BASIN : UNLABELLED;
        if (map->downhill[cell] == SP_NO_CELL)
            *sp_push(&search->queue) = cell;
    }
    spread_over_flat(map, search, true);
    drain_flats(map, search);
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        if (map->downhill[cell] != UNDECIDED)
            continue;
        map->downhill[cell] = SP_NO_CELL;
        map->hollow[cell] = map->basins.count;
        *sp_push(&search->queue) = cell;
        spread_over_flat(map, search, true);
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

// A number that orders as a height does.
static uint32_t rank_of(float height) {
    const float plain = height + 0.0F; // not -0
    uint32_t bits = 0;
    memcpy(&bits, &plain, sizeof bits);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

// A radix sort, which keeps equal heights in their order.
static void sort_by_height(ranked_cells *list) {
    SP_AUTOFREE ranked_cell *spare = sp_new(ranked_cell, list->count + 1);
    for (int shift = 0; shift < 32; shift += 8) {
        const ranked_cell *from = shift % 16 ? spare : list->items;
        ranked_cell *to = shift % 16 ? list->items : spare;
        uint32_t starts[UINT8_MAX + 2] = {0};
        for (uint32_t i = 0; i < list->count; i++)
            starts[(rank_of(from[i].height) >> shift & UINT8_MAX) + 1]++;
        for (int digit = 1; digit <= UINT8_MAX; digit++)
            starts[digit] += starts[digit - 1];
        for (uint32_t i = 0; i < list->count; i++)
            to[starts[rank_of(from[i].height) >> shift & UINT8_MAX]++] = from[i];
    }
}

static ranked_cells saddles_of(const sp_drainage *map) {
    ranked_cells saddles = {0};
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        uint32_t around[SP_EDGES];
        sp_list_neighbours(&map->grid, cell, around);
        for (int i = 0; i < SP_EDGES; i++)
            if (map->hollow[cell] != map->hollow[around[i]] &&
                (i < SP_EDGES / 2 || crosses_seam(map, cell, around[i])))
                *sp_push(&saddles) = (ranked_cell){
                    MAX(map->grid.heights[cell], map->grid.heights[around[i]]), cell, around[i]};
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
        const double spill_level = map->grid.terrain->origin[1] + saddle->height;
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
            if (bottom == SP_NO_CELL || map->grid.heights[side->bottom] < map->grid.heights[bottom])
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
    const sp_vec3 at = sp_subtract(sp_cell_point(map, cell), map->corner);
    const double *spacing = sp_block_of(&map->grid, cell)->place.cell;
    return (sp_cell_box){{(float)(at.x - spacing[0]), (float)(at.z - spacing[1])},
                         {(float)(at.x + spacing[0]), (float)(at.z + spacing[1])}};
}

// Until the table is built, a stage's area and box are those of the cells at its own height.
static void add_to_stages(const sp_drainage *map, sp_basin *basin, uint32_t cell) {
    const sp_cell_box box = box_of(map, cell);
    if (basin->stages.count == 0 || sp_last(&basin->stages)->height != map->grid.heights[cell])
        *sp_push(&basin->stages) = (sp_stage){.height = map->grid.heights[cell], .wet = box};
    sp_stage *stage = sp_last(&basin->stages);
    stage->area += map->grid.areas[cell];
    stage->wet = box_union(stage->wet, box);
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
            *sp_push(&beds) = (ranked_cell){map->grid.heights[cell], cell, 0};
    sort_by_height(&beds);
    sp_each(bed, &beds) {
        uint32_t *owner = &owners[map->hollow[bed->cell]];
        while (basins[*owner].spill_level <= sp_cell_height(map, bed->cell))
            *owner = basins[*owner].parent;
        add_to_stages(map, &basins[*owner], bed->cell);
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
            basin->covered +=
                child->stages.count > 0 ? sp_last(&child->stages)->area : child->covered;
            basin->sheet_area += child->sheet_area;
            basin->wet = box_union(basin->wet, sp_basin_at_volume(map, child, INFINITY).wet);
        }
        sp_stage last = {basin->base_volume, basin->covered, 0, basin->wet};
        double level = basin->base;
        sp_each(stage, &basin->stages) {
            const double next = map->grid.terrain->origin[1] + stage->height;
            stage->volume = last.volume + (next - level) * last.area;
            stage->area += last.area;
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
    return (sp_pond_geometry){
        stage ? map->grid.terrain->origin[1] + stage->height : basin->base,
        MAX(stage ? stage->area : basin->covered, map->grid.areas[basin->bottom]),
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
        if (map->grid.terrain->origin[1] + basin->stages.items[middle].height <= level)
            low = middle + 1;
        else
            high = middle;
    }
    double held = 0;
    const sp_pond_geometry pond = geometry_at_stage(map, basin, low, &held);
    return held + fmax(level - pond.level, 0) * pond.area;
}

static void find_hollows(sp_drainage *map) {
    flat_search search = {.first_seam = sp_new_zeroed(uint32_t, sp_cell_count(map))};
    *sp_push(&search.seams) = (seam_step){0};
    map->basins.count = 0;
    find_flow_directions(map, &search);
    resolve_flats(map, &search);
    for (uint32_t start = 0; start < sp_cell_count(map); start++) {
        uint32_t end = start;
        while (map->hollow[end] == UNLABELLED)
            end = map->downhill[end];
        for (uint32_t cell = start; cell != end; cell = map->downhill[cell])
            map->hollow[cell] = map->hollow[end];
    }
    sp_release(&search.queue);
    sp_release(&search.seams);
    free(search.first_seam);
    build_basin_tree(map);
}

static float spill_height(const sp_drainage *map, const sp_basin *basin) {
    return MAX(map->grid.heights[basin->rim], map->grid.heights[basin->outlet]);
}

// Whether a basin is a few cells that hold a bucketful, as the grid leaves along a narrow trench.
static bool is_spurious(const sp_drainage *map, const sp_basin *basin) {
    uint32_t wet[SPURIOUS_CELLS + SP_EDGES] = {basin->bottom};
    uint32_t count = 1;
    double volume = 0;
    for (uint32_t next = 0; next < count && count <= SPURIOUS_CELLS; next++) {
        volume +=
            (spill_height(map, basin) - map->grid.heights[wet[next]]) * map->grid.areas[wet[next]];
        for (int direction = 0; direction < SP_EDGES; direction++) {
            uint32_t known = 0;
            wet[count] = sp_neighbour(map, wet[next], direction);
            while (wet[known] != wet[count])
                known++;
            count += known == count && map->grid.heights[wet[count]] < spill_height(map, basin);
        }
    }
    return count <= SPURIOUS_CELLS && volume < SPURIOUS_VOLUME;
}

// A basin's depth as a separate hollow. Infinite for the deeper child, which its parent continues.
static float prominence_of(const sp_drainage *map, const sp_basin *basin) {
    if (basin->parent != SP_NO_BASIN && map->basins.items[basin->parent].bottom == basin->bottom)
        return INFINITY;
    const float rank =
        sp_kind_of_cell(&map->grid, basin->bottom) == SP_CELL_WORKED ? WORKED_RANK : 1;
    return is_spurious(map, basin)
               ? 0
               : rank * (spill_height(map, basin) - map->grid.heights[basin->bottom]);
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
            map->grid.heights[cell] = MAX(map->grid.heights[cell], fills[map->hollow[cell]]);
    return true;
}

// The cell that rain on an outfall runs to: the steepest way down within the site, if there is one.
static uint32_t inwards_from(const sp_drainage *map, uint32_t outfall) {
    uint32_t best = outfall;
    double steepest = 0;
    for (int direction = 0; direction < SP_NEIGHBOURS; direction++) {
        const uint32_t beside = sp_neighbour(map, outfall, direction);
        const sp_vec3 step = sp_subtract(sp_cell_point(map, beside), sp_cell_point(map, outfall));
        if (map->grid.site_areas[beside] > 0 && -step.y / sp_length_xz(step) > steepest) {
            steepest = -step.y / sp_length_xz(step);
            best = beside;
        }
    }
    return best;
}

// The area whose rain starts on each cell. The caller frees the result.
static double *catchments_of(const sp_drainage *map) {
    double *areas = sp_duplicate(map->grid.site_areas, sp_cell_count(map) * sizeof *areas);
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++) {
        if (!sp_is_outfall(map, cell) || areas[cell] == 0)
            continue;
        const uint32_t inner = inwards_from(map, cell);
        if (!sp_is_outfall(map, inner))
            areas[inner] += areas[cell]; // an outfall passes nothing on, so needs no clearing
    }
    return areas;
}

// Flow accumulation: passes each cell's area downhill, once all upstream areas have arrived.
static void find_channel_heads(sp_drainage *map) {
    SP_AUTOFREE uint32_t *upstream_count = sp_new_zeroed(uint32_t, sp_cell_count(map));
    SP_AUTOFREE double *accumulated = catchments_of(map);
    double sloping = 0;
    for (uint32_t cell = 0; cell < sp_cell_count(map); cell++)
        if (map->downhill[cell] != SP_NO_CELL) {
            upstream_count[map->downhill[cell]]++;
            sloping += accumulated[cell];
        }
    const double enough = fmax(sloping / MOST_CHANNEL_HEADS, LEAST_CATCHMENT);
    for (uint32_t start = 0; start < sp_cell_count(map); start++)
        for (uint32_t cell = start; upstream_count[cell] == 0;) {
            upstream_count[cell] = UINT32_MAX;
            double passed = accumulated[cell];
            if (map->downhill[cell] == SP_NO_CELL) {
                if (map->hollow[cell] != SP_NO_BASIN)
                    map->basins.items[map->hollow[cell]].sheet_area += passed;
                break;
            }
            if (passed >= enough) {
                *sp_push(&map->channel_heads) = (sp_channel_head){cell, passed};
                passed = 0;
            }
            cell = map->downhill[cell];
            accumulated[cell] += passed;
            upstream_count[cell]--;
        }
}

sp_drainage *sp_drainage_make(const sp_terrain *terrain, int coarsening,
                              const sp_drainage *earlier) {
    sp_drainage *map = sp_new_zeroed(sp_drainage, 1);
    map->grid = sp_cell_grid_of(terrain, coarsening, earlier ? &earlier->grid : NULL);
    sp_vec3 far_corner;
    sp_bound_terrain(terrain, &map->corner, &far_corner);
    map->downhill = sp_new(uint32_t, sp_cell_count(map));
    map->hollow = sp_new(uint32_t, sp_cell_count(map));
    find_hollows(map);
    if (fill_shallowest(map))
        find_hollows(map);
    find_channel_heads(map);
    build_stage_tables(map);
    return map;
}

void sp_drainage_free(sp_drainage *map) {
    if (!map)
        return;
    sp_each(basin, &map->basins) {
        sp_release(&basin->stages);
    }
    sp_release(&map->basins);
    sp_release(&map->channel_heads);
    sp_cell_grid_release(&map->grid);
    free(map->downhill);
    free(map->hollow);
    free(map);
}

static bool is_map_of(const sp_drainage *map, const sp_terrain *terrain, int coarsening) {
    return map && map->grid.terrain->digest == terrain->digest &&
           map->grid.coarsening == coarsening;
}

const sp_drainage *sp_drainage_of(sp_drainage_cache *cache, const sp_terrain *terrain,
                                  int coarsening) {
    int place = 0;
    while (place < SP_CACHED_MAPS - 1 && !is_map_of(cache->maps[place], terrain, coarsening))
        place++;
    sp_drainage *map = cache->maps[place];
    if (!is_map_of(map, terrain, coarsening)) {
        sp_drainage_free(map);
        map = sp_drainage_make(terrain, coarsening, cache->maps[0]);
    }
    for (; place > 0; place--)
        cache->maps[place] = cache->maps[place - 1];
    return cache->maps[0] = map;
}

void sp_drainage_cache_release(sp_drainage_cache *cache) {
    for (int i = 0; i < SP_CACHED_MAPS; i++)
        sp_drainage_free(cache->maps[i]);
}

// The order in which hollows meet as they fill, and the curve from volume to level of each.
#include "effects/water/drainage.h"

#include <stdlib.h>

// A cell, or the pass from it to a neighbour.
typedef struct spot {
    float height;
    uint32_t cell, beside;
} spot;

typedef SP_ARRAY(spot) spots;

static int by_rising_height(const void *left, const void *right) {
    const spot *a = left;
    const spot *b = right;
    if (a->height != b->height)
        return a->height < b->height ? -1 : 1;
    if (a->cell != b->cell)
        return a->cell < b->cell ? -1 : 1;
    return (a->beside > b->beside) - (a->beside < b->beside);
}

static void sort(spots *list) {
    if (list->count > 0)
        qsort(list->items, list->count, sizeof *list->items, by_rising_height);
}

static spots passes_of(const sp_drainage *map) {
    spots passes = {0};
    for (int row = 0; row < map->rows - 1; row++)
        for (int column = 0; column < map->columns - 1; column++)
            for (int way = 0; way < SP_EDGES / 2; way++) {
                const uint32_t cell = (uint32_t)(row * map->columns + column);
                const uint32_t beside = sp_neighbour(map, cell, way);
                if (map->hollow[cell] != map->hollow[beside])
                    *sp_push(&passes) =
                        (spot){MAX(map->heights[cell], map->heights[beside]), cell, beside};
            }
    sort(&passes);
    return passes;
}

// `joined` leads from each basin to the largest whole so far, or to none once that spills.
static uint32_t largest_whole(uint32_t *joined, uint32_t basin) {
    while (basin != SP_NO_BASIN && joined[basin] != basin) {
        const uint32_t next = joined[basin];
        if (next != SP_NO_BASIN)
            joined[basin] = joined[next];
        basin = next;
    }
    return basin;
}

// Kruskal's method: the lowest pass out of a basin is its lip.
void sp_join_basins(sp_drainage *map) {
    spots passes = passes_of(map);
    SP_AUTOFREE uint32_t *joined = sp_new(uint32_t, 2 * (size_t)map->basins.count + 1);
    for (uint32_t i = 0; i <= 2 * map->basins.count; i++)
        joined[i] = i;
    sp_each(pass, &passes) {
        const uint32_t ends[2] = {pass->cell, pass->beside};
        const uint32_t sides[2] = {largest_whole(joined, map->hollow[ends[0]]),
                                   largest_whole(joined, map->hollow[ends[1]])};
        if (sides[0] == sides[1])
            continue;
        const double lip = map->terrain->origin[1] + pass->height;
        const bool meet = sides[0] != SP_NO_BASIN && sides[1] != SP_NO_BASIN;
        uint32_t bottom = SP_NO_CELL;
        for (int i = 0; i < 2; i++) {
            if (sides[i] == SP_NO_BASIN)
                continue;
            sp_basin *side = &map->basins.items[sides[i]];
            side->whole = joined[sides[i]] = meet ? map->basins.count : SP_NO_BASIN;
            side->lip = lip;
            side->brim = ends[i];
            side->outlet = ends[1 - i];
            if (bottom == SP_NO_CELL || map->heights[side->bottom] < map->heights[bottom])
                bottom = side->bottom;
        }
        if (meet)
            *sp_push(&map->basins) = (sp_basin){
                .whole = SP_NO_BASIN, .parts = {sides[0], sides[1]}, .bottom = bottom, .base = lip};
    }
    sp_release(&passes);
}

static sp_cell_box around_both(sp_cell_box a, sp_cell_box b) {
    return (sp_cell_box){{MIN(a.low[0], b.low[0]), MIN(a.low[1], b.low[1])},
                         {MAX(a.high[0], b.high[0]), MAX(a.high[1], b.high[1])}};
}

static sp_cell_box box_of(const sp_drainage *map, uint32_t cell) {
    const div_t place = div((int)cell, map->columns);
    const uint16_t column = (uint16_t)place.rem;
    const uint16_t row = (uint16_t)place.quot;
    return (sp_cell_box){{column, row}, {column, row}};
}

// Gives each cell that can be under water to the first basin whose lip is above it.
static void list_stages(sp_drainage *map) {
    sp_basin *basins = map->basins.items;
    SP_AUTOFREE double *highest = sp_new(double, map->basins.count + 1);
    SP_AUTOFREE uint32_t *filling = sp_new(uint32_t, map->basins.count + 1);
    for (uint32_t i = map->basins.count; i-- > 0;) {
        highest[i] = basins[i].whole == SP_NO_BASIN ? basins[i].lip : highest[basins[i].whole];
        filling[i] = i;
    }
    spots beds = {0};
    for (uint32_t cell = 0; cell < (uint32_t)(map->columns * map->rows); cell++)
        if (map->hollow[cell] != SP_NO_BASIN &&
            sp_cell_height(map, cell) < highest[map->hollow[cell]])
            *sp_push(&beds) = (spot){map->heights[cell], cell, 0};
    sort(&beds);
    sp_each(bed, &beds) {
        uint32_t *owner = &filling[map->hollow[bed->cell]];
        while (basins[*owner].lip <= sp_cell_height(map, bed->cell))
            *owner = basins[*owner].whole;
        *sp_push(&basins[*owner].stages) = (sp_stage){0, bed->height, box_of(map, bed->cell)};
    }
    sp_release(&beds);
}

void sp_measure_basins(sp_drainage *map) {
    list_stages(map);
    sp_each(basin, &map->basins) {
        basin->wet = box_of(map, basin->bottom);
        for (int i = 0; i < 2 && basin->parts[i] != SP_NO_BASIN; i++) {
            const sp_basin *part = &map->basins.items[basin->parts[i]];
            basin->below += part->capacity;
            basin->covered += part->covered + part->stages.count;
            basin->sheet += part->sheet;
            basin->wet = around_both(basin->wet, sp_basin_at_volume(map, part, INFINITY).wet);
        }
        sp_stage last = {basin->below, 0, basin->wet};
        double level = basin->base;
        double cells = basin->covered;
        sp_each(stage, &basin->stages) {
            const double next = map->terrain->origin[1] + stage->height;
            stage->volume = last.volume + (next - level) * cells++ * map->cell_area;
            stage->wet = around_both(stage->wet, last.wet);
            last = *stage;
            level = next;
        }
        basin->capacity = sp_basin_volume(map, basin, basin->lip);
    }
}

// With this many of its own cells under water, and no more water than that takes.
static sp_fullness fullness_of(const sp_drainage *map, const sp_basin *basin, uint32_t stages,
                               double *volume) {
    const sp_stage *stage = stages > 0 ? &basin->stages.items[stages - 1] : NULL;
    *volume = stage ? stage->volume : basin->below;
    return (sp_fullness){stage ? map->terrain->origin[1] + stage->height : basin->base,
                         MAX(basin->covered + stages, 1) * map->cell_area,
                         stage ? stage->wet : basin->wet};
}

sp_fullness sp_basin_at_volume(const sp_drainage *map, const sp_basin *basin, double volume) {
    double held = 0;
    sp_fullness pond = fullness_of(map, basin, sp_count_until(&basin->stages, volume), &held);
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
    const sp_fullness pond = fullness_of(map, basin, low, &held);
    return held + fmax(level - pond.level, 0) * pond.area;
}

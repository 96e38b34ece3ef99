// A terrain's drainage: flow directions, hollows (closed depressions), and the basins that hollows
// merge into. Levels are world heights.
#pragma once

#include "effects/water/cells.h"

#define SP_NO_BASIN UINT32_MAX // a cell in no basin drains to an outfall or to level ground

// A box in plan, along x and z from a map's `corner`.
typedef struct sp_cell_box {
    float low[2], high[2];
} sp_cell_box;

// A row of a basin's stage-storage table: a level at which more cells are flooded.
typedef struct sp_stage {
    double volume, area;
    float height; // from the terrain's level
    sp_cell_box wet;
} sp_stage;

// A hollow, or two basins that have filled to the saddle between them. Children precede parents.
typedef struct sp_basin {
    uint32_t parent, children[2]; // SP_NO_BASIN where there is none
    uint32_t bottom;              // the lowest cell
    uint32_t rim, outlet;         // the cells inside and outside the spill point
    double base, spill_level;     // the basin holds a single pond between these levels
    double base_volume, capacity; // the volumes at `base` and at `spill_level`
    double covered;               // the area under water at `base`
    double sheet_area;            // the area whose runoff arrives as sheet flow, not in a stream
    sp_cell_box wet;              // at `base`
    SP_ARRAY(sp_stage) stages;
} sp_basin;

// Where enough runoff has gathered to start a stream.
typedef struct sp_channel_head {
    uint32_t cell;
    double area; // of the catchment
} sp_channel_head;

typedef struct sp_drainage {
    sp_cell_grid grid;  // in its heights, the slightest hollows are filled
    sp_vec3 corner;     // of the terrain
    uint32_t *downhill; // the neighbour that each cell drains to, or SP_NO_CELL
    uint32_t *hollow;   // the childless basin that each cell drains to
    SP_ARRAY(sp_basin) basins;
    SP_ARRAY(sp_channel_head) channel_heads;
} sp_drainage;

// `coarsening` and `earlier` are as for sp_cell_grid_of.
sp_drainage *sp_drainage_make(const sp_terrain *terrain, int coarsening,
                              const sp_drainage *earlier);
void sp_drainage_free(sp_drainage *map);

// A cache of the maps that were used last, newest first. All zeros is a valid start.
enum { SP_CACHED_MAPS = 4 };
typedef struct sp_drainage_cache {
    sp_drainage *maps[SP_CACHED_MAPS];
} sp_drainage_cache;

// The map lasts until SP_CACHED_MAPS other maps have been asked for.
const sp_drainage *sp_drainage_of(sp_drainage_cache *cache, const sp_terrain *terrain,
                                  int coarsening);
void sp_drainage_cache_release(sp_drainage_cache *cache);

// The nearest cell, or SP_NO_CELL beyond the grid. `map` may be NULL.
static inline uint32_t sp_cell_at(const sp_drainage *map, double x, double z) {
    return map ? sp_grid_cell_at(&map->grid, x, z) : SP_NO_CELL;
}

static inline sp_vec3 sp_cell_point(const sp_drainage *map, uint32_t cell) {
    return sp_grid_cell_point(&map->grid, cell);
}

// The cell of `to` that has the same place and height as a cell of `from`, or SP_NO_CELL. `to` may
// be NULL, and `cell` may be SP_NO_CELL.
uint32_t sp_same_cell(const sp_drainage *from, const sp_drainage *to, uint32_t cell);

static inline uint32_t sp_cell_count(const sp_drainage *map) {
    return sp_grid_cell_count(&map->grid);
}

static inline double sp_cell_height(const sp_drainage *map, uint32_t cell) {
    return map->grid.terrain->origin[1] + map->grid.heights[cell];
}

static inline bool sp_is_outfall(const sp_drainage *map, uint32_t cell) {
    return sp_kind_of_cell(&map->grid, cell) == SP_CELL_OUTFALL;
}

typedef struct sp_plan_box {
    sp_vec3 low, high;
} sp_plan_box;

static inline sp_plan_box sp_box_in_world(const sp_drainage *map, sp_cell_box box) {
    return (sp_plan_box){sp_add(map->corner, (sp_vec3){box.low[0], 0, box.low[1]}),
                         sp_add(map->corner, (sp_vec3){box.high[0], 0, box.high[1]})};
}

// The hollow that a place drains to, or SP_NO_BASIN. `map` may be NULL.
static inline uint32_t sp_hollow_at(const sp_drainage *map, sp_vec3 point) {
    const uint32_t cell = sp_cell_at(map, point.x, point.z);
    return !map || cell == SP_NO_CELL ? SP_NO_BASIN : map->hollow[cell];
}

static inline uint32_t sp_neighbour(const sp_drainage *map, uint32_t cell, int direction) {
    return sp_grid_neighbour(&map->grid, cell, direction);
}

static inline double sp_cell_side(const sp_drainage *map, uint32_t cell) {
    const double *spacing = sp_block_of(&map->grid, cell)->place.cell;
    return MAX(spacing[0], spacing[1]);
}

// Whether a cell is part of the level ground around the terrain.
static inline bool sp_is_level_ground(const sp_drainage *map, uint32_t cell) {
    return cell == SP_NO_CELL ||
           (map->hollow[cell] == SP_NO_BASIN && map->downhill[cell] == SP_NO_CELL &&
            map->grid.heights[cell] == 0);
}

// A pond's shape. Above the spill level, a basin's sides count as vertical.
typedef struct sp_pond_geometry {
    double level, area;
    sp_cell_box wet; // reaches to the first dry cells
} sp_pond_geometry;

sp_pond_geometry sp_basin_at_volume(const sp_drainage *map, const sp_basin *basin, double volume);
double sp_basin_volume(const sp_drainage *map, const sp_basin *basin, double level);

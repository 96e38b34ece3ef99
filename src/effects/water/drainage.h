// A terrain's drainage: flow directions, hollows (closed depressions), and the basins that hollows
// merge into. A cell is the ground around one height sample. Levels are world heights.
#pragma once

#include "base/array.h"
#include "base/vector.h"
#include "siteplay/frame.h"

#define SP_NO_CELL UINT32_MAX
#define SP_NO_BASIN UINT32_MAX // a cell in no basin drains to an outfall or to level ground

// The first six neighbours share an edge of the terrain's triangles.
enum { SP_EDGES = 6, SP_NEIGHBOURS = 8, SP_NO_DIRECTION = SP_NEIGHBOURS };
extern const int sp_neighbour_steps[SP_NEIGHBOURS][2];

typedef struct sp_cell_box {
    uint16_t low[2], high[2]; // column and row
} sp_cell_box;

// A row of a basin's stage-storage table: the level at which one more cell is flooded.
typedef struct sp_stage {
    double volume;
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
    uint32_t covered;             // the cells under water at `base`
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
    const sp_terrain *terrain;
    int columns, rows;
    int stride; // samples of the terrain from one cell to the next
    double spacing[2], cell_area;
    float *heights;      // from the terrain's level; the slightest hollows are filled
    bool *outfalls;      // the apron and the site's edge beside it, where water leaves the terrain
    uint8_t *directions; // the neighbour that each cell drains to, or SP_NO_DIRECTION
    uint32_t *hollow;    // the childless basin that each cell drains to
    SP_ARRAY(sp_basin) basins;
    SP_ARRAY(sp_channel_head) channel_heads;
} sp_drainage;

// The world's cache of a map for each terrain that water has run on.
struct sp_drainage_maps {
    SP_ARRAY(sp_drainage *) maps;
};

sp_drainage *sp_drainage_make(const sp_terrain *terrain);
void sp_drainage_free(sp_drainage *map);

// The nearest cell, or SP_NO_CELL beyond the grid. `map` may be NULL.
uint32_t sp_cell_at(const sp_drainage *map, double x, double z);
sp_vec3 sp_cell_point(const sp_drainage *map, uint32_t cell);

static inline uint32_t sp_cell_count(const sp_drainage *map) {
    return (uint32_t)(map->columns * map->rows);
}

static inline double sp_cell_height(const sp_drainage *map, uint32_t cell) {
    return map->terrain->origin[1] + map->heights[cell];
}

// The hollow that a place drains to, or SP_NO_BASIN. `map` may be NULL.
static inline uint32_t sp_hollow_at(const sp_drainage *map, sp_vec3 point) {
    const uint32_t cell = sp_cell_at(map, point.x, point.z);
    return cell == SP_NO_CELL ? SP_NO_BASIN : map->hollow[cell];
}

// `cell` must not be on the border.
static inline uint32_t sp_neighbour(const sp_drainage *map, uint32_t cell, int direction) {
    return cell + (uint32_t)(sp_neighbour_steps[direction][0] +
                             sp_neighbour_steps[direction][1] * map->columns);
}

static inline double sp_cell_side(const sp_drainage *map) {
    return fmax(map->spacing[0], map->spacing[1]);
}

// Whether a cell is part of the level ground around the terrain.
static inline bool sp_is_level_ground(const sp_drainage *map, uint32_t cell) {
    return cell == SP_NO_CELL ||
           (map->hollow[cell] == SP_NO_BASIN && map->directions[cell] == SP_NO_DIRECTION &&
            map->heights[cell] == 0);
}

// A pond's shape. Above the spill level, a basin's sides count as vertical.
typedef struct sp_pond_geometry {
    double level, area;
    sp_cell_box wet;
} sp_pond_geometry;

sp_pond_geometry sp_basin_at_volume(const sp_drainage *map, const sp_basin *basin, double volume);
double sp_basin_volume(const sp_drainage *map, const sp_basin *basin, double level);

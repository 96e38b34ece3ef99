// Which way water runs on a terrain, and the hollows where it gathers. A cell is the ground around
// one sample, and heights here are in the world.
#pragma once

#include "base/array.h"
#include "base/vector.h"
#include "siteplay/frame.h"

#define SP_NO_CELL UINT32_MAX
#define SP_NO_BASIN UINT32_MAX // what is in none drains to an exit, or to the level ground

// The first six neighbours share an edge of the terrain's triangles.
enum { SP_EDGES = 6, SP_NEIGHBOURS = 8, SP_NO_WAY = SP_NEIGHBOURS };
extern const int sp_neighbour_steps[SP_NEIGHBOURS][2];

typedef struct sp_cell_box {
    uint16_t low[2], high[2]; // column and row
} sp_cell_box;

// A basin as it is when the water reaches one more of its cells.
typedef struct sp_stage {
    double volume;
    float height; // from the terrain's level
    sp_cell_box wet;
} sp_stage;

// A hollow, or two that have filled to the pass between them. Parts come before their whole.
typedef struct sp_basin {
    uint32_t whole, parts[2]; // SP_NO_BASIN where there is none
    uint32_t bottom;          // its lowest cell
    uint32_t brim, outlet;    // the cells on each side of its lowest lip
    double base, lip;         // the levels between which it is one pond
    double below, capacity;   // its volume at each
    uint32_t covered;         // the cells under water at `base`
    double sheet;             // the area whose rain reaches it by no spring
    sp_cell_box wet;          // at `base`
    SP_ARRAY(sp_stage) stages;
} sp_basin;

// Where rain has gathered enough to run as a stream.
typedef struct sp_spring {
    uint32_t cell;
    double area; // whose rain starts to run here
} sp_spring;

typedef struct sp_drainage {
    const sp_terrain *terrain;
    int columns, rows;
    int stride; // samples of the terrain from one cell to the next
    double spacing[2], cell_area;
    float *heights;   // from the terrain's level; the slightest hollows are filled
    bool *exits;      // the apron and the site's edge beside it, where water leaves the terrain
    uint8_t *ways;    // the neighbour that each cell drains to, or SP_NO_WAY
    uint32_t *hollow; // the basin without parts that each cell drains to
    SP_ARRAY(sp_basin) basins;
    SP_ARRAY(sp_spring) springs;
} sp_drainage;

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

// `cell` must not be on the border.
static inline uint32_t sp_neighbour(const sp_drainage *map, uint32_t cell, int way) {
    return cell +
           (uint32_t)(sp_neighbour_steps[way][0] + sp_neighbour_steps[way][1] * map->columns);
}

static inline double sp_cell_side(const sp_drainage *map) {
    return fmax(map->spacing[0], map->spacing[1]);
}

// Whether it is part of the level ground around the terrain.
static inline bool sp_is_level_ground(const sp_drainage *map, uint32_t cell) {
    return cell == SP_NO_CELL || (map->hollow[cell] == SP_NO_BASIN &&
                                  map->ways[cell] == SP_NO_WAY && map->heights[cell] == 0);
}

// A pond's shape. Above its lip, a basin's sides count as upright.
typedef struct sp_fullness {
    double level, area;
    sp_cell_box wet;
} sp_fullness;

sp_fullness sp_basin_at_volume(const sp_drainage *map, const sp_basin *basin, double volume);
double sp_basin_volume(const sp_drainage *map, const sp_basin *basin, double level);

// For drainage.c, in this order: hollows are joined into wholes, rain is shared out between springs
// and hollows, and each basin is given its stages.
void sp_join_basins(sp_drainage *map);
void sp_find_springs(sp_drainage *map);
void sp_measure_basins(sp_drainage *map);

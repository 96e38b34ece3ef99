// The ground as the drainage analysis samples it: a quadtree of square blocks of cells, fine where
// the ground is cut, filled or heaped, and coarse where the ground is flat. A cell is the ground
// around one height sample.
#pragma once

#include "base/array.h"
#include "ground/tiles.h"

#define SP_NO_CELL UINT32_MAX

enum { SP_BLOCK_SIDE = SP_TILE_CELLS, SP_BLOCK_CELLS = SP_BLOCK_SIDE * SP_BLOCK_SIDE };
enum { SP_MOST_CELLS = 1 << 19 }; // of a survey, and as many again of the tiles

// The first six neighbours share an edge of the terrain's triangles.
enum { SP_EDGES = 6, SP_NEIGHBOURS = 8 };
enum { SP_PLUS_X = 0, SP_PLUS_Z = 2, SP_MINUS_X = 3, SP_MINUS_Z = 5 };
static const int sp_neighbour_steps[SP_NEIGHBOURS][2] = {{1, 0},   {1, 1},  {0, 1},  {-1, 0},
                                                         {-1, -1}, {0, -1}, {1, -1}, {-1, 1}};

typedef enum sp_cell_kind {
    SP_CELL_NATURAL,
    SP_CELL_WORKED,  // cut, filled or graded
    SP_CELL_OUTFALL, // the apron and the site's edge beside it, where water leaves the terrain
} sp_cell_kind;

// What a block reads from the terrain. The next grid copies this if the block has not changed.
typedef struct sp_block_samples {
    float heights[SP_BLOCK_CELLS];
    uint8_t kinds[SP_BLOCK_CELLS];
    float surveyed[SP_TILE_SIDE]
                  [SP_TILE_SIDE]; // the survey's site in the block, in 24ths of a cell
} sp_block_samples;

// A block has its square's samples, but for the last row and column, which are its neighbours'.
typedef struct sp_cell_block {
    sp_tile_key key;
    sp_tile_place place;
    uint64_t digest;
    uint32_t ring[4][SP_BLOCK_SIDE + 2]; // the cells in rows -1 and 16, then in columns -1 and 16
    sp_block_samples samples;
} sp_cell_block;

// A square of the quadtree: a block, or four squares that follow one another.
typedef struct sp_cell_square {
    uint32_t first; // the block, or the first quarter
    bool is_divided;
} sp_cell_square;

// Cell number n is in block n / SP_BLOCK_CELLS, whose cells are numbered row by row.
typedef struct sp_cell_grid {
    const sp_terrain *terrain;
    int coarsening; // how many times the tiles' spacing is doubled
    sp_tile_key first_root;
    SP_ARRAY(sp_cell_square) squares; // the first four are the roots
    SP_ARRAY(sp_cell_block) blocks;
    double finest[2]; // the least spacing along x and z
    float *heights;   // from the terrain's level
    double *areas;
    double *site_areas; // the part of each cell that catches rain
    double site_area;   // their sum
} sp_cell_grid;

// The least coarsening at which a terrain's tiles need no more than `cells`. Tiles are coarsened
// more than twice only to keep within SP_MOST_CELLS.
int sp_coarsening_for(const sp_terrain *terrain, uint32_t cells);

// Whether any of a square's samples is on ground that has been cut, filled or graded.
bool sp_holds_worked_ground(const sp_terrain *terrain, sp_tile_key key);

// `earlier` is NULL or any other grid. It saves work, and has no effect on the result.
sp_cell_grid sp_cell_grid_of(const sp_terrain *terrain, int coarsening,
                             const sp_cell_grid *earlier);
void sp_cell_grid_release(sp_cell_grid *grid);

// The nearest cell, or SP_NO_CELL beyond the grid.
uint32_t sp_grid_cell_at(const sp_cell_grid *grid, double x, double z);

static inline uint32_t sp_grid_cell_count(const sp_cell_grid *grid) {
    return grid->blocks.count * SP_BLOCK_CELLS;
}

static inline const sp_cell_block *sp_block_of(const sp_cell_grid *grid, uint32_t cell) {
    return &grid->blocks.items[cell / SP_BLOCK_CELLS];
}

static inline sp_vec3 sp_grid_cell_point(const sp_cell_grid *grid, uint32_t cell) {
    const sp_tile_place *place = &sp_block_of(grid, cell)->place;
    const uint32_t row = cell / SP_BLOCK_SIDE % SP_BLOCK_SIDE;
    return (sp_vec3){place->x + cell % SP_BLOCK_SIDE * place->cell[0],
                     grid->terrain->origin[1] + grid->heights[cell],
                     place->z + row * place->cell[1]};
}

// The cell at a column and a row, each from -1 to 16, of a block. SP_NO_CELL beyond the grid.
static inline uint32_t sp_block_cell(const sp_cell_grid *grid, uint32_t block, int column,
                                     int row) {
    if ((unsigned)row >= SP_BLOCK_SIDE)
        return grid->blocks.items[block].ring[row > 0][column + 1];
    if ((unsigned)column >= SP_BLOCK_SIDE)
        return grid->blocks.items[block].ring[2 + (column > 0)][row + 1];
    return block * SP_BLOCK_CELLS + (uint32_t)(row * SP_BLOCK_SIDE + column);
}

// A cell's neighbour, or the cell itself at the grid's edge. Where blocks of two sizes meet, a cell
// need not be its neighbour's neighbour.
static inline uint32_t sp_grid_neighbour(const sp_cell_grid *grid, uint32_t cell, int direction) {
    const uint32_t beside = sp_block_cell(
        grid, cell / SP_BLOCK_CELLS, (int)(cell % SP_BLOCK_SIDE) + sp_neighbour_steps[direction][0],
        (int)(cell / SP_BLOCK_SIDE % SP_BLOCK_SIDE) + sp_neighbour_steps[direction][1]);
    return beside == SP_NO_CELL ? cell : beside;
}

static inline bool sp_is_inside_block(uint32_t cell) {
    return cell % SP_BLOCK_SIDE - 1 < SP_BLOCK_SIDE - 2 &&
           cell / SP_BLOCK_SIDE % SP_BLOCK_SIDE - 1 < SP_BLOCK_SIDE - 2;
}

// A cell's neighbours along the edges of the terrain's triangles.
static inline void sp_list_neighbours(const sp_cell_grid *grid, uint32_t cell,
                                      uint32_t around[SP_EDGES]) {
    if (sp_is_inside_block(cell))
        for (int i = 0; i < SP_EDGES; i++)
            around[i] = cell + (uint32_t)(sp_neighbour_steps[i][0] +
                                          sp_neighbour_steps[i][1] * SP_BLOCK_SIDE);
    else
        for (int i = 0; i < SP_EDGES; i++)
            around[i] = sp_grid_neighbour(grid, cell, i);
}

static inline sp_cell_kind sp_kind_of_cell(const sp_cell_grid *grid, uint32_t cell) {
    return (sp_cell_kind)sp_block_of(grid, cell)->samples.kinds[cell % SP_BLOCK_CELLS];
}

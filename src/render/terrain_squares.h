// What the renderer has measured of each square of a terrain's lattice. A square is measured again
// only when its digest changes.
#pragma once

#include "ground/tiles.h"

// A patch is the mesh that draws a square, with a vertex at every other sample.
enum { SP_PATCH_CELLS = SP_TILE_CELLS / 2 };

// A patch has this many grids of triangles, each with half the last one's cells along a side.
enum { SP_PATCH_GRIDS = 3 };

typedef struct sp_terrain_square {
    uint64_t digest;
    float error; // the most by which the square's patch misses the ground, in height
    float added_errors[SP_PATCH_GRIDS]; // by each grid
    uint32_t kinds;                     // a bit for each sp_cover_kind in the square
    bool has_border;                    // between two covers
    bool has_shade;                     // an edited face is steep enough to cast a shadow
    sp_tile_samples *samples;           // kept only for an edited square
} sp_terrain_square;

// All zeros is an empty set.
typedef struct sp_terrain_squares {
    uint64_t lattice; // sp_lattice_digest of the terrains that were measured
    struct {
        uint64_t key; // sp_square_name
        sp_terrain_square value;
    } * by_name;
} sp_terrain_squares;

void sp_squares_clear(sp_terrain_squares *squares);

// A key means one square, over one survey, in all terrains for which this is equal.
uint64_t sp_lattice_digest(const sp_terrain *terrain);
uint64_t sp_square_name(sp_tile_key key);

// Finds the squares that cover a terrain's survey and tiles. Returns how many.
int sp_root_squares(const sp_terrain *terrain, sp_tile_key roots[4]);

// Drops the measurements if `terrain` has another lattice. Call before the two functions below.
void sp_squares_use(sp_terrain_squares *squares, const sp_terrain *terrain);

sp_terrain_square sp_square_measure(sp_terrain_squares *squares, const sp_terrain *terrain,
                                    sp_tile_key key, const sp_tile_summary *summary);

// Gives a square's samples, which are either in `scratch` or valid until the terrain changes.
const sp_tile_samples *sp_square_samples(sp_terrain_squares *squares, const sp_terrain *terrain,
                                         sp_tile_key key, sp_tile_samples *scratch);

// How an sp_terrain holds what has been cut, filled and heaped: a quadtree of square tiles over the
// survey's grid. A tile's cells are the survey's times a power of two, so a finer tile can hold the
// same surface exactly. Tiles never change, and successive terrains share all but the edited tiles.
#pragma once

#include "base/macros.h"
#include "base/vector.h"
#include "siteplay/frame.h"

enum {
    SP_TILE_CELLS = 16,
    SP_TILE_SIDE = SP_TILE_CELLS + 1,
    SP_TILE_SAMPLES = SP_TILE_SIDE * SP_TILE_SIDE,
    SP_TILE_ROOM = (SP_TILE_SAMPLES + 3) / 4 * 4, // samples are edited four at a time
    SP_LONGEST_TILE_HISTORY = 32,                 // edits, after which a tile stores its samples
    SP_FINEST_LEVEL = -18,
    SP_COARSEST_LEVEL = 42,
};

// What the surface of the ground is made of.
typedef enum sp_cover_kind {
    SP_COVER_NATURAL, // as surveyed
    SP_COVER_GRADED,  // fitted to a road
    SP_COVER_SCRAPED, // where a heap or rubble has been taken away
    SP_COVER_CUT,     // by EXCAVATE, or in a CUT
    SP_COVER_HOLLOW,  // dug at a point
    SP_COVER_FILL,    // placed in an embankment, and not yet worked
    SP_COVER_COMPACTED,
    SP_COVER_RUBBLE,
    SP_COVER_EARTH_HEAP, // the kinds from here on are heaps
    SP_COVER_SAND_HEAP,
    SP_COVER_WET_HEAP,
} sp_cover_kind;

// A cover is a kind in the top byte, and a detail below: the sRGB colour 0xRRGGBB of rubble or a
// heap, or the height in centimetres of the lifts of a cut or a fill (0 for none).
static inline uint32_t sp_cover_of(sp_cover_kind kind, uint32_t detail) {
    return (uint32_t)kind << 24 | detail;
}

static inline sp_cover_kind sp_kind_of_cover(uint32_t cover) {
    return (sp_cover_kind)(cover >> 24);
}

// A tile's samples, row by row, as heights above the terrain's origin. Neighbours both hold the
// samples on their shared edge. Each cell is two triangles, as in the survey.
typedef struct sp_tile_samples {
    float heights[SP_TILE_ROOM];
    float firm[SP_TILE_ROOM]; // the ground under any heap or rubble
    uint32_t covers[SP_TILE_ROOM];
} sp_tile_samples;

// A square of the lattice. Its cells are 2^level of the survey's, and (0, 0) starts at the origin.
typedef struct sp_tile_key {
    int64_t column, row;
    int level;
} sp_tile_key;

// Quarters are numbered row by row.
static inline sp_tile_key sp_quarter_of(sp_tile_key key, int quarter) {
    return (sp_tile_key){2 * key.column + (quarter & 1), 2 * key.row + (quarter >> 1),
                         key.level - 1};
}

// The column or row, `levels` higher, that holds a column or a row.
static inline int64_t sp_coarser_index(int64_t index, int levels) {
    return index < 0 ? ~(~index >> levels) : index >> levels;
}

typedef struct sp_height_range {
    float lowest, highest; // above the terrain's origin
} sp_height_range;

// What is known of the ground in a square without reading its samples.
typedef struct sp_tile_summary {
    uint64_t digest; // one square has the same ground in any two terrains where this is equal
    sp_height_range range;
    float heap_top;  // the highest point of a heap, or -infinity
    bool has_loose;  // a heap or rubble may lie in the square
    bool is_edited;  // the square is not all survey
    bool is_divided; // the square holds finer tiles
} sp_tile_summary;

// The arrays of an sp_tile_samples. A tile shares those that its edits have left as they were.
typedef struct sp_stored_samples {
    const float *heights, *firm;
    const uint32_t *covers;
} sp_stored_samples;

// A node of the quadtree. A leaf stores its samples, or else one edit to an earlier leaf.
typedef struct sp_tile {
    union {
        const struct sp_tile *quarters[4]; // NULL where the ground is the survey
        struct {
            const sp_stored_samples *samples;
            const struct sp_tile *before;
            const struct sp_ground_edit *edit;
            const float *design; // of `edit` in this tile, or NULL
        };
    };
    sp_tile_summary summary;
} sp_tile;

// The tiles of a terrain. Two by two roots can hold any box, even a box around the origin.
typedef struct sp_tiling {
    const sp_terrain *survey; // with no tiles; NULL for level ground at height 0
    const sp_tile *roots[4];
    sp_tile_key first_root;
    double low[2], high[2]; // world x and z around all leaves
    double heaped;          // the volume in heaps
} sp_tiling;

static inline sp_tile_key sp_root_key(const sp_tiling *tiling, int root) {
    const sp_tile_key first = tiling->first_root;
    return (sp_tile_key){first.column + (root & 1), first.row + (root >> 1), first.level};
}

// Every function from here on takes a NULL terrain for level ground at height 0. Any thread.

static inline const sp_terrain *sp_survey_of(const sp_terrain *terrain) {
    return terrain && terrain->tiles ? terrain->tiles->survey : terrain;
}

static inline double sp_terrain_level(const sp_terrain *terrain) {
    return terrain ? terrain->origin[1] : 0;
}

// Where a tile's samples are in the world: the first, and the step along x and z.
typedef struct sp_tile_place {
    double x, z;
    double cell[2];
} sp_tile_place;

sp_tile_place sp_place_of_tile(const sp_terrain *terrain, sp_tile_key key);

// The distance in plan from a point to the nearest part of a tile.
double sp_distance_to_tile(const sp_tile_place *place, sp_vec3 point);

// The highest level whose cells are no wider than `cell`.
int sp_level_for_cell(const sp_terrain *terrain, double cell);

// Finds the smallest squares, of `level` or above, of which four at most cover a box in plan.
// Returns how many.
int sp_keys_over(const sp_terrain *terrain, sp_vec3 low, sp_vec3 high, int level,
                 sp_tile_key keys[4]);

bool sp_is_over_survey(const sp_terrain *survey, sp_tile_key key);

// The box in plan, at height 0, around the survey and the tiles. `low` is above `high` for neither.
void sp_bound_terrain(const sp_terrain *terrain, sp_vec3 *low, sp_vec3 *high);

// Whether a square's samples hold its ground exactly: it has no finer tiles, and no finer survey.
bool sp_tile_is_exact(const sp_terrain *terrain, sp_tile_key key, const sp_tile_summary *summary);

// These two answer for any square, whether or not a tile is stored there.
sp_tile_summary sp_summary_of_tile(const sp_terrain *terrain, sp_tile_key key);
void sp_samples_of_tile(const sp_terrain *terrain, sp_tile_key key, sp_tile_samples *samples);

// The ground at one place, with world heights. The cover is the nearest sample's.
typedef struct sp_ground_point {
    double height, firm;
    uint32_t cover;
} sp_ground_point;

sp_ground_point sp_ground_point_at(const sp_terrain *terrain, double x, double z);

// The ground's height, or -infinity if the ground there is known to be below `clear`; NAN where
// there is no tile. The terrain must have tiles.
double sp_tile_height_near(const sp_terrain *terrain, double x, double z, double clear);

// False only if no tile in a box in plan reaches up to `low`. The terrain must have tiles.
bool sp_may_have_tiles_in(const sp_terrain *terrain, const sp_vec3 *low, const sp_vec3 *high);

// A height above the terrain's origin that neither the ground nor the survey passes in a box in
// plan.
float sp_highest_within(const sp_terrain *terrain, sp_vec3 low, sp_vec3 high);

// A box in plan outside which two terrains have the same ground. `low` is above `high` if they are
// the same everywhere, and the box is infinite if their surveys differ.
void sp_bound_change(const sp_terrain *before, const sp_terrain *after, sp_vec3 *low,
                     sp_vec3 *high);

// The share of a cell's area that each sample of a tile stands for, which gives exact volumes.
const float *sp_tile_weights(void);

// The node that is stored at a key, or the leaf that contains the key; NULL for neither. Sets the
// node's level.
const sp_tile *sp_find_tile(const sp_tiling *tiling, sp_tile_key key, int *level);

// The range of the survey's heights in each square from level 0 up, for `sp_terrain.ranges`. Free
// with free().
sp_height_range *sp_survey_ranges(const sp_terrain *survey);
sp_height_range sp_survey_range(const sp_terrain *survey, sp_tile_key key);

static inline sp_tile_summary sp_join_summaries(sp_tile_summary a, const sp_tile_summary *b) {
    a.range = (sp_height_range){MIN(a.range.lowest, b->range.lowest),
                                MAX(a.range.highest, b->range.highest)};
    a.heap_top = MAX(a.heap_top, b->heap_top);
    a.has_loose |= b->has_loose;
    a.is_edited |= b->is_edited;
    return a;
}

#define SP_EMPTY_SUMMARY ((sp_tile_summary){.range = {INFINITY, -INFINITY}, .heap_top = -INFINITY})

// The volume in a terrain's heaps, and the world height of their highest point (-infinity for
// none).
double sp_heaped_volume(const sp_terrain *terrain);
double sp_heap_top(const sp_terrain *terrain);

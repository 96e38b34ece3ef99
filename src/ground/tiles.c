#include "ground/tiles.h"

#include "base/array.h"
#include "base/memory.h"
#include "base/random.h"
#include "ground/edit.h"

static double power_of_two(int exponent) {
    sp_assume(exponent > -63 && exponent < 63);
    return exponent >= 0 ? (double)(INT64_C(1) << exponent) : 1 / (double)(INT64_C(1) << -exponent);
}

sp_tile_place sp_place_of_tile(const sp_terrain *terrain, sp_tile_key key) {
    static const sp_terrain level = {.spacing = {1, 1}};
    terrain = terrain ? terrain : &level;
    const double scale = power_of_two(key.level);
    const double cell[2] = {terrain->spacing[0] * scale, terrain->spacing[1] * scale};
    return (sp_tile_place){terrain->origin[0] + (double)key.column * SP_TILE_CELLS * cell[0],
                           terrain->origin[2] + (double)key.row * SP_TILE_CELLS * cell[1],
                           {cell[0], cell[1]}};
}

double sp_distance_to_tile(const sp_tile_place *place, sp_vec3 point) {
    const double x = CLAMP(point.x, place->x, place->x + SP_TILE_CELLS * place->cell[0]) - point.x;
    const double z = CLAMP(point.z, place->z, place->z + SP_TILE_CELLS * place->cell[1]) - point.z;
    return sqrt(x * x + z * z);
}

int sp_level_for_cell(const sp_terrain *terrain, double cell) {
    const double spacing = terrain ? fmax(terrain->spacing[0], terrain->spacing[1]) : 1;
    int exponent = 0;
    frexp(cell / spacing, &exponent);
    return CLAMP(exponent - 1, SP_FINEST_LEVEL, SP_COARSEST_LEVEL);
}

int sp_keys_over(const sp_terrain *terrain, sp_vec3 low, sp_vec3 high, int level,
                 sp_tile_key keys[4]) {
    const sp_tile_place unit = sp_place_of_tile(terrain, (sp_tile_key){.level = level});
    const double places[4] = {(low.x - unit.x) / unit.cell[0], (high.x - unit.x) / unit.cell[0],
                              (low.z - unit.z) / unit.cell[1], (high.z - unit.z) / unit.cell[1]};
    int64_t ends[4];
    for (int i = 0; i < 4; i++)
        ends[i] = (int64_t)floor(fmin(fmax(places[i] / SP_TILE_CELLS, -0x1p52), 0x1p52));
    for (; ends[1] - ends[0] > 1 || ends[3] - ends[2] > 1; level++) {
        if (level == SP_COARSEST_LEVEL)
            return 0;
        for (int i = 0; i < 4; i++)
            ends[i] = sp_coarser_index(ends[i], 1);
    }
    int count = 0;
    for (int64_t row = ends[2]; row <= ends[3]; row++)
        for (int64_t column = ends[0]; column <= ends[1]; column++)
            keys[count++] = (sp_tile_key){column, row, level};
    return count;
}

const float *sp_tile_weights(void) {
#define EDGE_ROW(first, last)                                                                      \
    first, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, .5F, last
#define ROW .5F, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, .5F
#define FIVE_ROWS ROW, ROW, ROW, ROW, ROW
    static const float weights[SP_TILE_ROOM] = {EDGE_ROW(1.F / 3, 1.F / 6), FIVE_ROWS, FIVE_ROWS,
                                                FIVE_ROWS, EDGE_ROW(1.F / 6, 1.F / 3)};
    return weights;
}

// The survey under the tiles.

static int64_t tiles_along(int samples, int level) {
    return ((int64_t)(samples - 2) / SP_TILE_CELLS >> level) + 1;
}

bool sp_is_over_survey(const sp_terrain *survey, sp_tile_key key) {
    const int finer = MAX(-key.level, 0);
    const int level = MAX(key.level, 0);
    return survey && key.column >= 0 && key.row >= 0 &&
           key.column >> finer < tiles_along(survey->columns, level) &&
           key.row >> finer < tiles_along(survey->rows, level);
}

static int64_t tiles_in_level(const sp_terrain *survey, int level) {
    return tiles_along(survey->columns, level) * tiles_along(survey->rows, level);
}

// Every range includes the level ground where its square reaches past the survey.
sp_height_range *sp_survey_ranges(const sp_terrain *survey) {
    int64_t count = 1;
    for (int level = 0; tiles_in_level(survey, level) > 1; level++)
        count += tiles_in_level(survey, level);
    sp_height_range *ranges = sp_new(sp_height_range, (size_t)count);
    sp_terrain ranged = *survey;
    ranged.ranges = ranges;
    sp_height_range *next = ranges;
    for (int level = 0; next < ranges + count; level++)
        for (int64_t i = 0; i < tiles_in_level(survey, level); i++, next++) {
            const int64_t across = tiles_along(survey->columns, level);
            const sp_tile_key key = {i % across, i / across, level};
            *next = (sp_height_range){INFINITY, -INFINITY};
            for (int part = 0; part < (level > 0 ? 4 : SP_TILE_SAMPLES); part++) {
                const int64_t column = key.column * SP_TILE_CELLS + part % SP_TILE_SIDE;
                const int64_t row = key.row * SP_TILE_CELLS + part / SP_TILE_SIDE;
                sp_height_range range = {0};
                if (level > 0)
                    range = sp_survey_range(&ranged, sp_quarter_of(key, part));
                else if (column < survey->columns && row < survey->rows)
                    range.lowest = range.highest = survey->heights[row * survey->columns + column];
                *next = (sp_height_range){MIN(next->lowest, range.lowest),
                                          MAX(next->highest, range.highest)};
            }
        }
    return ranges;
}

sp_height_range sp_survey_range(const sp_terrain *survey, sp_tile_key key) {
    if (!sp_is_over_survey(survey, key))
        return (sp_height_range){0};
    const sp_height_range *ranges = survey->ranges;
    const int level = MAX(key.level, 0);
    if (!ranges || (level > 0 && tiles_in_level(survey, level - 1) == 1))
        return (sp_height_range){survey->lowest, survey->highest};
    for (int below = 0; below < level; below++)
        ranges += tiles_in_level(survey, below);
    const int finer = level - key.level;
    return ranges[(key.row >> finer) * tiles_along(survey->columns, level) + (key.column >> finer)];
}

// The only rule for interpolating in a cell, whose corners are in rows. `rise` is over the cell.
static double interpolate(const float corners[4], double u, double v, double rise[2]) {
    rise[0] = u >= v ? (double)corners[1] - corners[0] : (double)corners[3] - corners[2];
    rise[1] = u >= v ? (double)corners[3] - corners[1] : (double)corners[2] - corners[0];
    return corners[0] + u * rise[0] + v * rise[1];
}

// A grid's height at a place that is counted in its cells; 0 beyond the grid.
static double grid_height(const float *heights, int columns, int rows, const double at[2],
                          double rise[2]) {
    rise[0] = rise[1] = 0;
    if (!(at[0] >= 0 && at[0] <= columns - 1 && at[1] >= 0 && at[1] <= rows - 1))
        return 0;
    const int column = MIN((int)at[0], columns - 2);
    const int row = MIN((int)at[1], rows - 2);
    const float *near = heights + (size_t)row * (size_t)columns + column;
    const float corners[] = {near[0], near[1], near[columns], near[columns + 1]};
    return interpolate(corners, at[0] - column, at[1] - row, rise);
}

// The quadtree.

const sp_tile *sp_find_tile(const sp_tiling *tiling, sp_tile_key key, int *level) {
    *level = tiling->first_root.level;
    if (key.level > *level)
        return NULL;
    const int64_t across =
        sp_coarser_index(key.column, *level - key.level) - tiling->first_root.column;
    const int64_t down = sp_coarser_index(key.row, *level - key.level) - tiling->first_root.row;
    if (across < 0 || across > 1 || down < 0 || down > 1)
        return NULL;
    const sp_tile *tile = tiling->roots[2 * down + across];
    while (tile && tile->summary.is_divided && *level > key.level) {
        const int shift = --*level - key.level;
        tile = tile->quarters[2 * (sp_coarser_index(key.row, shift) & 1) +
                              (sp_coarser_index(key.column, shift) & 1)];
    }
    return tile;
}

static bool holds_a_root(const sp_tiling *tiling, sp_tile_key key) {
    const sp_tile_key first = tiling->first_root;
    const int shift = key.level - first.level;
    return shift > 0 && sp_coarser_index(first.column, shift) <= key.column &&
           key.column <= sp_coarser_index(first.column + 1, shift) &&
           sp_coarser_index(first.row, shift) <= key.row &&
           key.row <= sp_coarser_index(first.row + 1, shift);
}

sp_tile_summary sp_summary_of_tile(const sp_terrain *terrain, sp_tile_key key) {
    const sp_tiling *tiling = terrain ? terrain->tiles : NULL;
    if (tiling && holds_a_root(tiling, key)) {
        sp_tile_summary all = SP_EMPTY_SUMMARY;
        for (int quarter = 0; quarter < 4; quarter++) {
            const sp_tile_summary part = sp_summary_of_tile(terrain, sp_quarter_of(key, quarter));
            all = sp_join_summaries(all, &part);
            all.digest = sp_hash_word(all.digest, part.digest);
        }
        all.is_divided = all.is_edited;
        return all;
    }
    int level = 0;
    const sp_tile *tile = tiling ? sp_find_tile(tiling, key, &level) : NULL;
    if (tile)
        return tile->summary;
    const sp_terrain *survey = sp_survey_of(terrain);
    return (sp_tile_summary){.digest = survey ? survey->digest : 0,
                             .range = sp_survey_range(survey, key),
                             .heap_top = -INFINITY};
}

bool sp_tile_is_exact(const sp_terrain *terrain, sp_tile_key key, const sp_tile_summary *summary) {
    if (summary->is_edited)
        return !summary->is_divided;
    return key.level <= 0 || !sp_is_over_survey(sp_survey_of(terrain), key);
}

// Lists a leaf's edits, newest first, and returns the samples that the oldest applies to.
static const sp_stored_samples *history_of(const sp_tile *leaf, const sp_tile **edited,
                                           int *count) {
    for (*count = 0; !leaf->samples; leaf = leaf->before)
        edited[(*count)++] = leaf;
    return leaf->samples;
}

static void read_leaf(const sp_terrain *terrain, const sp_tile *leaf, sp_tile_key key,
                      sp_tile_samples *samples) {
    const sp_tile *edited[SP_LONGEST_TILE_HISTORY];
    int count = 0;
    const sp_stored_samples *stored = history_of(leaf, edited, &count);
    memcpy(samples->heights, stored->heights, sizeof samples->heights);
    memcpy(samples->firm, stored->firm, sizeof samples->firm);
    memcpy(samples->covers, stored->covers, sizeof samples->covers);
    const sp_tile_place place = sp_place_of_tile(terrain, key);
    while (count-- > 0)
        sp_edit_tile(edited[count]->edit, &place, edited[count]->design, samples);
}

// A place in a leaf: the cell's corners, and where the place is among them.
typedef struct leaf_point {
    sp_cell_corners corners;
    double u, v;
    sp_tile_place place;
} leaf_point;

static void find_cell(const double at[2], leaf_point *point) {
    const int column = MIN((int)at[0], SP_TILE_CELLS - 1);
    const int row = MIN((int)at[1], SP_TILE_CELLS - 1);
    point->u = at[0] - column;
    point->v = at[1] - row;
    point->corners.first = row * SP_TILE_SIDE + column;
}

static void read_cell(const sp_tile *leaf, leaf_point *point) {
    const sp_tile *edited[SP_LONGEST_TILE_HISTORY];
    int count = 0;
    const sp_stored_samples *stored = history_of(leaf, edited, &count);
    for (int i = 0; i < 4; i++) {
        const int sample = sp_corner_sample(&point->corners, i);
        point->corners.heights[i] = stored->heights[sample];
        point->corners.firm[i] = stored->firm[sample];
        point->corners.covers[i] = stored->covers[sample];
    }
    while (count-- > 0)
        sp_edit_cell(edited[count]->edit, &point->place, edited[count]->design, &point->corners);
}

// A level leaf, such as the floor of a finished lift, needs none of its edits replayed.
static double leaf_height(const sp_tile *leaf, leaf_point *point, double rise[2]) {
    const float top = leaf->summary.range.highest;
    if (leaf->summary.range.lowest == top)
        return interpolate((const float[]){top, top, top, top}, point->u, point->v, rise);
    read_cell(leaf, point);
    return interpolate(point->corners.heights, point->u, point->v, rise);
}

// A place across the two by two roots, given in the widths of a root, as a binary fraction. Each
// bit, from the top, says which half of the next finer square the place is in.
static uint64_t fraction_of(double roots) {
    return roots >= 2 ? UINT64_MAX : roots > 0 ? (uint64_t)(int64_t)(roots * 0x1p62) << 1 : 0;
}

static bool reaches(const sp_tile *tile, float clear) {
    return tile && tile->summary.range.highest >= clear;
}

// Returns the node under a place, or NULL for the survey. The node is a leaf, and `point` has
// the place in it, unless all of the node is below `clear`.
static const sp_tile *descend(const sp_terrain *terrain, const double cells[2], float clear,
                              leaf_point *point) {
    const sp_tiling *tiling = terrain->tiles;
    const sp_tile_key key = tiling->first_root;
    const double scale = power_of_two(-key.level) / SP_TILE_CELLS;
    const double across = cells[0] * scale - (double)key.column;
    const double down = cells[1] * scale - (double)key.row;
    if (!(across >= 0 && across < 2 && down >= 0 && down < 2))
        return NULL;
    const uint64_t x = fraction_of(across);
    const uint64_t z = fraction_of(down);
    const sp_tile *tile = tiling->roots[2 * (z >> 63) + (x >> 63)];
    int depth = 0;
    while (reaches(tile, clear) && tile->summary.is_divided) {
        depth++;
        tile = tile->quarters[2 * (z << depth >> 63) + (x << depth >> 63)];
    }
    if (!reaches(tile, clear))
        return tile;
    const int64_t leaves = INT64_C(1) << depth; // across a root
    const int64_t column = (int64_t)(x >> (63 - depth));
    const int64_t row = (int64_t)(z >> (63 - depth));
    point->place =
        sp_place_of_tile(terrain, (sp_tile_key){key.column * leaves + column,
                                                key.row * leaves + row, key.level - depth});
    find_cell((double[]){(across * (double)leaves - (double)column) * SP_TILE_CELLS,
                         (down * (double)leaves - (double)row) * SP_TILE_CELLS},
              point);
    return tile;
}

static void count_cells(const sp_terrain *terrain, double x, double z, double cells[2]) {
    cells[0] = (x - terrain->origin[0]) / terrain->spacing[0];
    cells[1] = (z - terrain->origin[2]) / terrain->spacing[1];
}

double sp_terrain_slope(const sp_terrain *terrain, double x, double z, double rise[2]) {
    rise[0] = rise[1] = 0;
    if (!terrain)
        return 0;
    double cells[2];
    count_cells(terrain, x, z, cells);
    leaf_point point;
    const sp_tile *leaf = terrain->tiles ? descend(terrain, cells, -INFINITY, &point) : NULL;
    const double height =
        leaf ? leaf_height(leaf, &point, rise)
             : grid_height(terrain->heights, terrain->columns, terrain->rows, cells, rise);
    rise[0] /= leaf ? point.place.cell[0] : terrain->spacing[0];
    rise[1] /= leaf ? point.place.cell[1] : terrain->spacing[1];
    return terrain->origin[1] + height;
}

double sp_terrain_height(const sp_terrain *terrain, double x, double z) {
    double rise[2];
    return sp_terrain_slope(terrain, x, z, rise);
}

double sp_tile_height_near(const sp_terrain *terrain, double x, double z, double clear) {
    double cells[2];
    count_cells(terrain, x, z, cells);
    const float above = (float)(clear - terrain->origin[1]);
    leaf_point point;
    const sp_tile *tile = descend(terrain, cells, above, &point);
    if (!tile || tile->summary.range.highest < above)
        return tile ? -INFINITY : NAN;
    return terrain->origin[1] + leaf_height(tile, &point, cells);
}

typedef struct fraction_range {
    uint64_t low, high;
} fraction_range;

static fraction_range within_half(fraction_range range, uint64_t half) {
    return (fraction_range){range.low >> 63 == half ? range.low << 1 : 0,
                            range.high >> 63 == half ? range.high << 1 : UINT64_MAX};
}

static bool has_leaf_in(const sp_tile *const *quarters, fraction_range x, fraction_range z,
                        float clear) {
    while (((x.low ^ x.high) | (z.low ^ z.high)) >> 63 == 0) {
        const sp_tile *tile = quarters[2 * (z.low >> 63) + (x.low >> 63)];
        if (!reaches(tile, clear) || !tile->summary.is_divided)
            return reaches(tile, clear);
        quarters = tile->quarters;
        x = (fraction_range){x.low << 1, x.high << 1};
        z = (fraction_range){z.low << 1, z.high << 1};
    }
    for (uint64_t row = z.low >> 63; row <= z.high >> 63; row++)
        for (uint64_t column = x.low >> 63; column <= x.high >> 63; column++) {
            const sp_tile *tile = quarters[2 * row + column];
            if (reaches(tile, clear) &&
                (!tile->summary.is_divided ||
                 has_leaf_in(tile->quarters, within_half(x, column), within_half(z, row), clear)))
                return true;
        }
    return false;
}

bool sp_may_have_tiles_in(const sp_terrain *terrain, const sp_vec3 *low, const sp_vec3 *high) {
    const sp_tile_key first = terrain->tiles->first_root;
    const double scale = power_of_two(-first.level) / SP_TILE_CELLS;
    double from[2];
    double to[2];
    count_cells(terrain, low->x, low->z, from);
    count_cells(terrain, high->x, high->z, to);
    const fraction_range x = {fraction_of(from[0] * scale - (double)first.column),
                              fraction_of(to[0] * scale - (double)first.column)};
    const fraction_range z = {fraction_of(from[1] * scale - (double)first.row),
                              fraction_of(to[1] * scale - (double)first.row)};
    return has_leaf_in(terrain->tiles->roots, x, z, (float)(low->y - terrain->origin[1]));
}

float sp_highest_within(const sp_terrain *terrain, sp_vec3 low, sp_vec3 high) {
    sp_tile_key keys[4];
    const int count = sp_keys_over(terrain, low, high, 0, keys);
    float top = count > 0 ? -INFINITY : terrain->highest;
    for (int i = 0; i < count; i++)
        top = fmaxf(top, fmaxf(sp_summary_of_tile(terrain, keys[i]).range.highest,
                               sp_survey_range(sp_survey_of(terrain), keys[i]).highest));
    return top;
}

sp_ground_point sp_ground_point_at(const sp_terrain *terrain, double x, double z) {
    double cells[2];
    leaf_point point;
    if (terrain && terrain->tiles) {
        count_cells(terrain, x, z, cells);
        const sp_tile *leaf = descend(terrain, cells, -INFINITY, &point);
        if (leaf) {
            read_cell(leaf, &point);
            return (sp_ground_point){
                terrain->origin[1] + interpolate(point.corners.heights, point.u, point.v, cells),
                terrain->origin[1] + interpolate(point.corners.firm, point.u, point.v, cells),
                point.corners.covers[2 * (point.v > 0.5) + (point.u > 0.5)]};
        }
    }
    const double height = sp_terrain_height(terrain, x, z);
    return (sp_ground_point){height, height, SP_COVER_NATURAL};
}

// Where a square's sample is, in the cells of another level, from the start of a square there.
static void sample_cells(sp_tile_key key, int sample, sp_tile_key from, double at[2]) {
    const double scale = power_of_two(key.level - from.level);
    const int row = sample / SP_TILE_SIDE;
    at[0] = ((double)key.column * SP_TILE_CELLS + sample % SP_TILE_SIDE) * scale -
            (double)from.column * SP_TILE_CELLS;
    at[1] = ((double)key.row * SP_TILE_CELLS + row) * scale - (double)from.row * SP_TILE_CELLS;
}

static void subdivide(const sp_tile_samples *whole, sp_tile_key outer, sp_tile_key key,
                      sp_tile_samples *samples) {
    for (int i = 0; i < SP_TILE_SAMPLES; i++) {
        double at[2];
        double rise[2];
        sample_cells(key, i, outer, at);
        samples->heights[i] =
            (float)grid_height(whole->heights, SP_TILE_SIDE, SP_TILE_SIDE, at, rise);
        samples->firm[i] =
            fminf((float)grid_height(whole->firm, SP_TILE_SIDE, SP_TILE_SIDE, at, rise),
                  samples->heights[i]);
        // A sample that is partly on a heap belongs to the heap, whose cover is the greatest.
        const int near = (int)at[1] * SP_TILE_SIDE + (int)at[0];
        const int far = (int)ceil(at[1]) * SP_TILE_SIDE + (int)ceil(at[0]);
        const int side = at[0] - floor(at[0]) >= at[1] - floor(at[1])
                             ? (int)at[1] * SP_TILE_SIDE + (int)ceil(at[0])
                             : (int)ceil(at[1]) * SP_TILE_SIDE + (int)at[0];
        samples->covers[i] = MAX(MAX(whole->covers[near], whole->covers[far]), whole->covers[side]);
    }
}

static void read_survey(const sp_terrain *survey, sp_tile_key key, sp_tile_samples *samples) {
    for (int i = 0; i < SP_TILE_SAMPLES && sp_is_over_survey(survey, key); i++) {
        double at[2];
        double rise[2];
        sample_cells(key, i, (sp_tile_key){0}, at);
        samples->heights[i] = samples->firm[i] =
            (float)grid_height(survey->heights, survey->columns, survey->rows, at, rise);
    }
}

static void read_divided(const sp_terrain *terrain, sp_tile_key key, sp_tile_samples *samples) {
    const sp_tile_place place = sp_place_of_tile(terrain, key);
    for (int i = 0; i < SP_TILE_SAMPLES; i++) {
        const int row = i / SP_TILE_SIDE;
        const sp_ground_point point = sp_ground_point_at(
            terrain, place.x + i % SP_TILE_SIDE * place.cell[0], place.z + row * place.cell[1]);
        samples->heights[i] = (float)(point.height - terrain->origin[1]);
        samples->firm[i] = (float)(point.firm - terrain->origin[1]);
        samples->covers[i] = point.cover;
    }
}

void sp_samples_of_tile(const sp_terrain *terrain, sp_tile_key key, sp_tile_samples *samples) {
    const sp_tiling *tiling = terrain ? terrain->tiles : NULL;
    int level = 0;
    const sp_tile *tile = tiling ? sp_find_tile(tiling, key, &level) : NULL;
    if (tile && !tile->summary.is_divided && level == key.level) {
        read_leaf(terrain, tile, key, samples);
        return;
    }
    memset(samples, 0, sizeof *samples);
    if (tile ? tile->summary.is_divided : tiling && holds_a_root(tiling, key)) {
        read_divided(terrain, key, samples);
    } else if (tile) {
        const int shift = level - key.level;
        const sp_tile_key outer = {sp_coarser_index(key.column, shift),
                                   sp_coarser_index(key.row, shift), level};
        sp_tile_samples whole;
        read_leaf(terrain, tile, outer, &whole);
        subdivide(&whole, outer, key, samples);
    } else {
        read_survey(sp_survey_of(terrain), key, samples);
    }
}

void sp_bound_terrain(const sp_terrain *terrain, sp_vec3 *low, sp_vec3 *high) {
    *low = (sp_vec3){INFINITY, 0, INFINITY};
    *high = (sp_vec3){-INFINITY, 0, -INFINITY};
    if (sp_survey_of(terrain)) {
        *low = (sp_vec3){terrain->origin[0], 0, terrain->origin[2]};
        *high = sp_add(*low, (sp_vec3){(terrain->columns - 1) * terrain->spacing[0], 0,
                                       (terrain->rows - 1) * terrain->spacing[1]});
    }
    if (terrain && terrain->tiles) {
        *low = sp_vec3_min(*low, (sp_vec3){terrain->tiles->low[0], 0, terrain->tiles->low[1]});
        *high = sp_vec3_max(*high, (sp_vec3){terrain->tiles->high[0], 0, terrain->tiles->high[1]});
    }
}

static void widen_by_change(const sp_terrain *const terrains[2], sp_tile_key key, sp_vec3 *low,
                            sp_vec3 *high) {
    const sp_tile_summary a = sp_summary_of_tile(terrains[0], key);
    const sp_tile_summary b = sp_summary_of_tile(terrains[1], key);
    if (a.digest == b.digest)
        return;
    for (int quarter = 0; (a.is_divided || b.is_divided) && quarter < 4; quarter++)
        widen_by_change(terrains, sp_quarter_of(key, quarter), low, high);
    if (a.is_divided || b.is_divided)
        return;
    const sp_tile_place place = sp_place_of_tile(terrains[0], key);
    *low = sp_vec3_min(*low, (sp_vec3){place.x, 0, place.z});
    *high = sp_vec3_max(*high, (sp_vec3){place.x + SP_TILE_CELLS * place.cell[0], 0,
                                         place.z + SP_TILE_CELLS * place.cell[1]});
}

void sp_bound_change(const sp_terrain *before, const sp_terrain *after, sp_vec3 *low,
                     sp_vec3 *high) {
    const sp_terrain *const terrains[] = {before, after};
    const double edge = sp_survey_of(before) == sp_survey_of(after) ? INFINITY : -INFINITY;
    *low = (sp_vec3){edge, 0, edge};
    *high = (sp_vec3){-edge, 0, -edge};
    for (int side = 0; side < 2 && edge > 0; side++)
        for (int root = 0; terrains[side] && terrains[side]->tiles && root < 4; root++)
            widen_by_change(terrains, sp_root_key(terrains[side]->tiles, root), low, high);
}

double sp_heap_top(const sp_terrain *terrain) {
    float top = -INFINITY;
    for (int i = 0; terrain && terrain->tiles && i < 4; i++)
        if (terrain->tiles->roots[i])
            top = fmaxf(top, terrain->tiles->roots[i]->summary.heap_top);
    return sp_terrain_level(terrain) + top;
}

double sp_heaped_volume(const sp_terrain *terrain) {
    return terrain && terrain->tiles ? terrain->tiles->heaped : 0;
}

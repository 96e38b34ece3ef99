#include "effects/water/cells.h"

#include "base/lifetimes.h"
#include "ground/draft.h"

#include <limits.h>

enum {
    USUAL_COARSENING = 2, // the most that leaves a trench two cells across its floor
    GRADING = 2,          // levels by which neighbouring blocks may differ
    PARTS = 24,           // of a cell, in `surveyed`
};

#define LEAST_WORK 1e-3 // metres by which the ground under a heap has been cut or filled

// Choosing the blocks.

static bool is_flat(const sp_tile_summary *summary) {
    return summary->range.lowest == summary->range.highest;
}

// Whether a square holds uneven tiles that are more than so many levels finer.
static bool holds_finer(const sp_terrain *terrain, sp_tile_key key, int levels) {
    const sp_tile_summary summary = sp_summary_of_tile(terrain, key);
    if (!summary.is_divided || is_flat(&summary))
        return false;
    for (int quarter = 0; levels > 0 && quarter < 4; quarter++)
        if (holds_finer(terrain, sp_quarter_of(key, quarter), levels - 1))
            return true;
    return levels == 0;
}

// The blocks that a square's tiles need. The count stops once it is past `most`.
static uint32_t count_blocks(const sp_terrain *terrain, sp_tile_key key, int coarsening,
                             uint32_t most) {
    if (!holds_finer(terrain, key, coarsening))
        return sp_summary_of_tile(terrain, key).is_edited;
    uint32_t count = 0;
    for (int quarter = 0; quarter < 4 && count <= most; quarter++)
        count += count_blocks(terrain, sp_quarter_of(key, quarter), coarsening, most - count);
    return count;
}

int sp_coarsening_for(const sp_terrain *terrain, uint32_t cells) {
    for (int coarsening = 0;; coarsening++) {
        const uint32_t most =
            (coarsening < USUAL_COARSENING ? cells : SP_MOST_CELLS) / SP_BLOCK_CELLS;
        uint32_t count = 0;
        for (int root = 0; terrain->tiles && root < 4; root++)
            count += count_blocks(terrain, sp_root_key(terrain->tiles, root), coarsening, most);
        if (count <= most)
            return coarsening;
    }
}

static int level_of_survey(const sp_terrain *terrain) {
    int level = 0;
    while (((terrain->columns >> level) + 1) * ((terrain->rows >> level) + 1) > SP_MOST_CELLS)
        level++;
    return level;
}

static bool hides_detail(const sp_cell_grid *grid, sp_tile_key key) {
    const sp_terrain *terrain = grid->terrain;
    if (!sp_is_over_survey(sp_survey_of(terrain), key) || key.level <= level_of_survey(terrain))
        return holds_finer(terrain, key, grid->coarsening);
    const sp_tile_summary summary = sp_summary_of_tile(terrain, key);
    return !is_flat(&summary);
}

// A square is also divided beside much finer blocks, so that no step between cells is long.
static bool must_divide(const sp_cell_grid *grid, sp_tile_key key) {
    enum { ACROSS = 1 << GRADING };
    if (hides_detail(grid, key))
        return true;
    for (int row = -1; row <= ACROSS; row++)
        for (int column = -1; column <= ACROSS; column += row < 0 || row == ACROSS ? 1 : ACROSS + 1)
            if (hides_detail(grid, (sp_tile_key){ACROSS * key.column + column,
                                                 ACROSS * key.row + row, key.level - GRADING}))
                return true;
    return false;
}

static void add_square(sp_cell_grid *grid, uint32_t square, sp_tile_key key) {
    if (!must_divide(grid, key)) {
        grid->squares.items[square] = (sp_cell_square){grid->blocks.count, false};
        sp_cell_block *block = sp_push(&grid->blocks);
        block->key = key;
        block->place = sp_place_of_tile(grid->terrain, key);
        block->digest = sp_summary_of_tile(grid->terrain, key).digest;
        return;
    }
    const uint32_t first = grid->squares.count;
    grid->squares.items[square] = (sp_cell_square){first, true};
    for (int quarter = 0; quarter < 4; quarter++)
        *sp_push(&grid->squares) = (sp_cell_square){0};
    for (int quarter = 0; quarter < 4; quarter++)
        add_square(grid, first + (uint32_t)quarter, sp_quarter_of(key, quarter));
}

// The roots leave a margin, so that the grid's edge is level ground.
static void add_roots(sp_cell_grid *grid) {
    sp_vec3 low;
    sp_vec3 high;
    sp_bound_terrain(grid->terrain, &low, &high);
    const double margin = fmax(high.x - low.x, high.z - low.z) / 4;
    const int lowest = sp_survey_of(grid->terrain) ? 0 : SP_FINEST_LEVEL;
    sp_tile_key keys[4] = {0};
    sp_keys_over(grid->terrain, sp_subtract(low, (sp_vec3){margin, 0, margin}),
                 sp_add(high, (sp_vec3){margin, 0, margin}), lowest, keys);
    const sp_tile_key first = grid->first_root = keys[0];
    for (int root = 0; root < 4; root++)
        *sp_push(&grid->squares) = (sp_cell_square){0};
    for (int root = 0; root < 4; root++)
        add_square(grid, (uint32_t)root,
                   (sp_tile_key){first.column + (root & 1), first.row + (root >> 1), first.level});
}

// Finding cells.

typedef struct block_point {
    uint32_t block;  // UINT32_MAX beyond the grid
    int column, row; // of the nearest sample, from 0 to 16
} block_point;

// Finds a place that is counted in the sides of a root, from the first root's corner.
static block_point locate(const sp_cell_grid *grid, double across, double down) {
    if (!(across >= 0 && across < 2 && down >= 0 && down < 2))
        return (block_point){UINT32_MAX, 0, 0};
    enum { ONE = 62 }; // the bit that stands for a root's side
    uint64_t x = (uint64_t)(int64_t)(across * 0x1p62);
    uint64_t z = (uint64_t)(int64_t)(down * 0x1p62);
    sp_cell_square square = {0, true};
    for (; square.is_divided; x <<= 1, z <<= 1)
        square = grid->squares.items[square.first + 2 * (z >> ONE & 1) + (x >> ONE & 1)];
    return (block_point){square.first, (int)((x >> (ONE - 4) & 31) + 1) / 2,
                         (int)((z >> (ONE - 4) & 31) + 1) / 2};
}

// Finds a place that is counted in the cells of a square.
static block_point locate_from(const sp_cell_grid *grid, sp_tile_key key, double column,
                               double row) {
    const sp_tile_key root = grid->first_root;
    const double scale = ldexp(1, key.level - root.level);
    return locate(grid,
                  (double)key.column * scale - (double)root.column + column * scale / SP_BLOCK_SIDE,
                  (double)key.row * scale - (double)root.row + row * scale / SP_BLOCK_SIDE);
}

uint32_t sp_grid_cell_at(const sp_cell_grid *grid, double x, double z) {
    const sp_tile_place root = sp_place_of_tile(grid->terrain, grid->first_root);
    const block_point at = locate(grid, (x - root.x) / (SP_BLOCK_SIDE * root.cell[0]),
                                  (z - root.z) / (SP_BLOCK_SIDE * root.cell[1]));
    return at.block == UINT32_MAX ? SP_NO_CELL : sp_block_cell(grid, at.block, at.column, at.row);
}

// Column or row -1 is looked for just outside the block, so that no step passes over a finer cell.
static uint32_t cell_beside(const sp_cell_grid *grid, sp_tile_key key, int column, int row) {
    const block_point at = locate_from(grid, key, MAX(column, -0x1p-6), MAX(row, -0x1p-6));
    if (at.block == UINT32_MAX)
        return SP_NO_CELL;
    return sp_block_cell(grid, at.block, MIN(at.column, SP_BLOCK_SIDE - 1),
                         MIN(at.row, SP_BLOCK_SIDE - 1));
}

static void link_block(const sp_cell_grid *grid, sp_cell_block *block) {
    for (int along = -1; along <= SP_BLOCK_SIDE; along++)
        for (int far = 0; far < 2; far++) {
            const int edge = far ? SP_BLOCK_SIDE : -1;
            block->ring[far][along + 1] = cell_beside(grid, block->key, along, edge);
            block->ring[2 + far][along + 1] = cell_beside(grid, block->key, edge, along);
        }
}

// Reading the ground.

// Reads no tile outside the square, so the result depends on the square's digest alone.
static void read_square(const sp_terrain *terrain, sp_tile_key key, sp_tile_samples *samples) {
    enum { HALF = SP_TILE_CELLS / 2 };
    if (!sp_summary_of_tile(terrain, key).is_divided) {
        sp_samples_of_tile(terrain, key, samples);
        return;
    }
    sp_tile_samples part;
    for (int quarter = 0; quarter < 4; quarter++) {
        read_square(terrain, sp_quarter_of(key, quarter), &part);
        for (int row = 0; row <= HALF; row++)
            for (int column = 0; column <= HALF; column++) {
                const int from = 2 * (row * SP_TILE_SIDE + column);
                const int to =
                    (row + (quarter >> 1) * HALF) * SP_TILE_SIDE + column + (quarter & 1) * HALF;
                samples->heights[to] = part.heights[from];
                samples->firm[to] = part.firm[from];
                samples->covers[to] = part.covers[from];
            }
    }
}

// The survey's column or row that is nearest to a block's, or -1 beyond the survey.
static int survey_index(int64_t square, double index, int level, int count) {
    const double nearest = floor(ldexp((double)square * SP_BLOCK_SIDE + index, level) + 0.5);
    return nearest >= 0 && nearest < count ? (int)nearest : -1;
}

// Where a wide spacing lands on the apron, the height of the nearest sample of the site is used, so
// that the apron neither dams nor drains a hollow.
static float height_off_apron(const sp_terrain *survey, int column, int row, int stride) {
    int nearest = row * survey->columns + column;
    int least = INT_MAX;
    for (int r = MAX(row - stride + 1, 0); r < MIN(row + stride, survey->rows); r++)
        for (int c = MAX(column - stride + 1, 0); c < MIN(column + stride, survey->columns); c++) {
            const int squared = (r - row) * (r - row) + (c - column) * (c - column);
            if (survey->kinds[r * survey->columns + c] == SP_GROUND_SITE && squared < least) {
                least = squared;
                nearest = r * survey->columns + c;
            }
        }
    return survey->heights[nearest];
}

static void mark_outfalls(const sp_terrain *survey, sp_cell_block *block) {
    const sp_tile_key key = block->key;
    const bool is_thinned = key.level > 0 && key.level <= level_of_survey(survey);
    for (int i = 0; i < SP_BLOCK_CELLS; i++) {
        const div_t at = div(i, SP_BLOCK_SIDE);
        const int column = survey_index(key.column, at.rem, key.level, survey->columns);
        const int row = survey_index(key.row, at.quot, key.level, survey->rows);
        if (column < 0 || row < 0 || block->samples.kinds[i] == SP_CELL_WORKED)
            continue;
        const uint8_t kind = survey->kinds[row * survey->columns + column];
        if (kind == SP_GROUND_APRON && is_thinned)
            block->samples.heights[i] = height_off_apron(survey, column, row, 1 << key.level);
        if (kind != SP_GROUND_LEVEL && sp_site_triangles(survey, column, row) < SP_SAMPLE_TRIANGLES)
            block->samples.kinds[i] = SP_CELL_OUTFALL;
    }
}

// Adds up the site by the trapezium rule, at the block's spacing or the survey's if that is finer.
static void measure_survey(const sp_terrain *survey, sp_cell_block *block) {
    const sp_tile_key key = block->key;
    const int finer = MAX(key.level, 0);
    const int64_t side = (int64_t)SP_BLOCK_SIDE << finer;
    const int64_t half = INT64_C(1) << finer >> 1;
    const double step = ldexp(1, -finer);
    for (int64_t down = 0; down <= side; down++) {
        const int row = survey_index(key.row, (double)down * step, key.level, survey->rows);
        if (row < 0)
            break;
        for (int64_t across = 0; across <= side; across++) {
            const int column =
                survey_index(key.column, (double)across * step, key.level, survey->columns);
            if (column < 0)
                break;
            const int weight = (down % side > 0 ? 2 : 1) * (across % side > 0 ? 2 : 1);
            block->samples.surveyed[(down + half) >> finer][(across + half) >> finer] +=
                (float)(weight * sp_site_triangles(survey, column, row));
        }
    }
}

// Under a heap, or where a heap has been, only the firm ground's height tells of a cut or a fill.
static bool is_worked(const sp_terrain *terrain, uint32_t cover, sp_vec3 firm) {
    const sp_cover_kind kind = sp_kind_of_cover(cover);
    if (kind != SP_COVER_SCRAPED && kind < SP_COVER_RUBBLE)
        return kind != SP_COVER_NATURAL;
    return fabs(firm.y - sp_terrain_height(sp_survey_of(terrain), firm.x, firm.z)) > LEAST_WORK;
}

static void read_cells(const sp_terrain *terrain, sp_cell_block *block) {
    sp_tile_samples square;
    read_square(terrain, block->key, &square);
    const sp_tile_place *place = &block->place;
    memset(&block->samples, 0, sizeof block->samples);
    for (int i = 0; i < SP_BLOCK_CELLS; i++) {
        const div_t at = div(i, SP_BLOCK_SIDE);
        const int sample = at.quot * SP_TILE_SIDE + at.rem;
        const sp_vec3 firm = {place->x + at.rem * place->cell[0],
                              terrain->origin[1] + square.firm[sample],
                              place->z + at.quot * place->cell[1]};
        block->samples.heights[i] = square.heights[sample];
        block->samples.kinds[i] =
            is_worked(terrain, square.covers[sample], firm) ? SP_CELL_WORKED : SP_CELL_NATURAL;
    }
}

bool sp_holds_worked_ground(const sp_terrain *terrain, sp_tile_key key) {
    sp_cell_block block = {.key = key, .place = sp_place_of_tile(terrain, key)};
    read_cells(terrain, &block);
    return memchr(block.samples.kinds, SP_CELL_WORKED, SP_BLOCK_CELLS) != NULL;
}

static void read_block(const sp_terrain *terrain, sp_cell_block *block) {
    read_cells(terrain, block);
    if (sp_is_over_survey(sp_survey_of(terrain), block->key)) {
        mark_outfalls(sp_survey_of(terrain), block);
        measure_survey(sp_survey_of(terrain), block);
    }
}

// The block of an earlier grid that has the same square and the same ground, or NULL.
static const sp_cell_block *same_block(const sp_cell_grid *earlier, const sp_cell_block *block) {
    const block_point at = locate_from(earlier, block->key, 0, 0);
    const sp_cell_block *found = at.block == UINT32_MAX ? NULL : &earlier->blocks.items[at.block];
    return found && found->digest == block->digest && found->key.level == block->key.level &&
                   found->key.column == block->key.column && found->key.row == block->key.row
               ? found
               : NULL;
}

// Areas.

// Shares a block's area among its cells and the cells on its far edges.
static void share_areas(sp_cell_grid *grid, uint32_t number) {
    const sp_cell_block *block = &grid->blocks.items[number];
    const double area = block->place.cell[0] * block->place.cell[1];
    const double part = ldexp(area, -2 * MAX(block->key.level, 0)) / PARTS;
    const float *weights = sp_tile_weights();
    for (int row = 0; row < SP_TILE_SIDE; row++)
        for (int column = 0; column < SP_TILE_SIDE; column++) {
            const uint32_t cell = sp_block_cell(grid, number, column, row);
            const bool is_corner = row % SP_BLOCK_SIDE == 0 && column % SP_BLOCK_SIDE == 0;
            if (cell == SP_NO_CELL)
                continue;
            grid->areas[cell] += area * (is_corner ? 0.25 : weights[row * SP_TILE_SIDE + column]);
            grid->site_areas[cell] += part * block->samples.surveyed[row][column];
        }
}

// Adds worked ground to the site, and whatever cannot be reached from the grid's first corner
// without crossing the site.
static void enclose_site(sp_cell_grid *grid) {
    enum { UNREACHED, WORKED, SURVEYED, REACHED };
    static const int ways[] = {SP_PLUS_X, SP_PLUS_Z, SP_MINUS_X, SP_MINUS_Z};
    const uint32_t count = sp_grid_cell_count(grid);
    SP_AUTOFREE uint8_t *marks = sp_new(uint8_t, count);
    for (uint32_t cell = 0; cell < count; cell++)
        if (sp_kind_of_cell(grid, cell) == SP_CELL_WORKED)
            marks[cell] = WORKED;
        else
            marks[cell] = grid->site_areas[cell] > 0 ? SURVEYED : UNREACHED;
    sp_indices front = {0};
    *sp_push(&front) = 0;
    while (front.count > 0) {
        const uint32_t cell = front.items[--front.count];
        for (size_t i = 0; i < SP_COUNT_OF(ways); i++) {
            const uint32_t beside = sp_grid_neighbour(grid, cell, ways[i]);
            if (marks[beside] == UNREACHED) {
                marks[beside] = REACHED;
                *sp_push(&front) = beside;
            }
        }
    }
    sp_release(&front);
    for (uint32_t cell = 0; cell < count; cell++)
        if (marks[cell] <= WORKED && sp_kind_of_cell(grid, cell) != SP_CELL_OUTFALL)
            grid->site_areas[cell] = grid->areas[cell];
}

sp_cell_grid sp_cell_grid_of(const sp_terrain *terrain, int coarsening,
                             const sp_cell_grid *earlier) {
    sp_cell_grid grid = {
        .terrain = terrain, .coarsening = coarsening, .finest = {INFINITY, INFINITY}};
    add_roots(&grid);
    const uint32_t count = sp_grid_cell_count(&grid);
    grid.heights = sp_new(float, count);
    grid.areas = sp_new_zeroed(double, count);
    grid.site_areas = sp_new_zeroed(double, count);
    const bool may_copy = earlier && sp_survey_of(earlier->terrain) == sp_survey_of(terrain);
    for (uint32_t i = 0; i < grid.blocks.count; i++) {
        sp_cell_block *block = &grid.blocks.items[i];
        const sp_cell_block *same = may_copy ? same_block(earlier, block) : NULL;
        if (same)
            block->samples = same->samples;
        else
            read_block(terrain, block);
        link_block(&grid, block);
        share_areas(&grid, i);
        memcpy(grid.heights + (size_t)i * SP_BLOCK_CELLS, block->samples.heights,
               sizeof block->samples.heights);
        for (int axis = 0; axis < 2; axis++)
            grid.finest[axis] = MIN(grid.finest[axis], block->place.cell[axis]);
    }
    if (terrain->tiles)
        enclose_site(&grid);
    for (uint32_t cell = 0; cell < count; cell++)
        grid.site_area += grid.site_areas[cell];
    return grid;
}

void sp_cell_grid_release(sp_cell_grid *grid) {
    sp_release(&grid->squares);
    sp_release(&grid->blocks);
    free(grid->heights);
    free(grid->areas);
    free(grid->site_areas);
}

#include "render/terrain_squares.h"

#include "base/map.h"
#include "base/random.h"
#include "render/programs.h"

void sp_squares_clear(sp_terrain_squares *squares) {
    for (ptrdiff_t i = 0; i < hmlen(squares->by_name); i++)
        free(squares->by_name[i].value.samples);
    hmfree(squares->by_name);
}

uint64_t sp_lattice_digest(const sp_terrain *terrain) {
    const sp_terrain *survey = sp_survey_of(terrain);
    return SP_HASH_VALUES(survey ? survey->digest : 0, terrain->origin[0], terrain->origin[1],
                          terrain->origin[2], terrain->spacing[0], terrain->spacing[1]);
}

uint64_t sp_square_name(sp_tile_key key) {
    return SP_HASH_VALUES(0, (double)key.column, (double)key.row, key.level);
}

int sp_root_squares(const sp_terrain *terrain, sp_tile_key roots[4]) {
    sp_vec3 low;
    sp_vec3 high;
    sp_bound_terrain(terrain, &low, &high);
    const int level = terrain->tiles ? MAX(terrain->tiles->first_root.level + 1, 1) : 1;
    return low.x <= high.x ? sp_keys_over(terrain, low, high, level, roots) : 0;
}

void sp_squares_use(sp_terrain_squares *squares, const sp_terrain *terrain) {
    if (squares->lattice != sp_lattice_digest(terrain))
        sp_squares_clear(squares);
    squares->lattice = sp_lattice_digest(terrain);
}

// The error of keeping every other sample, of those that are `stride` apart. Each sample that is
// left out lies halfway along an edge of the triangles that remain.
static float gap_on_halving(const float *heights, int stride) {
    float gap = 0;
    for (int row = 0; row < SP_TILE_SIDE; row += stride) {
        for (int column = 0; column < SP_TILE_SIDE; column += stride) {
            const int i = row * SP_TILE_SIDE + column;
            const int step = (column & stride) + (row & stride) * SP_TILE_SIDE;
            gap = MAX(gap, fabsf(heights[i] - (heights[i - step] + heights[i + step]) / 2));
        }
    }
    return gap;
}

// Whether worked ground falls away from the sun more steeply than the sun's rays.
static bool has_shade(const sp_tile_samples *samples, const sp_tile_place *place) {
    for (int i = 0; i + SP_TILE_SIDE < SP_TILE_SAMPLES; i++) {
        const int east = i + 1;
        const int south = i + SP_TILE_SIDE;
        if (east % SP_TILE_SIDE == 0 ||
            !(samples->covers[i] | samples->covers[east] | samples->covers[south]))
            continue;
        const float *heights = samples->heights;
        if (SP_SUN_X * (heights[east] - heights[i]) / place->cell[0] +
                SP_SUN_Z * (heights[south] - heights[i]) / place->cell[1] >
            1.05 * SP_SUN_Y)
            return true;
    }
    return false;
}

static void measure_covers(sp_terrain_square *square, const sp_tile_samples *samples) {
    for (int i = 0; i < SP_TILE_SAMPLES; i++) {
        square->kinds |= 1U << sp_kind_of_cover(samples->covers[i]);
        square->has_border |= samples->covers[i] != samples->covers[0];
    }
}

static void take_every_other(sp_tile_samples *whole, const sp_tile_samples *part, int quarter) {
    const int first = ((quarter >> 1) * SP_TILE_SIDE + (quarter & 1)) * SP_PATCH_CELLS;
    for (int row = 0; row <= SP_PATCH_CELLS; row++) {
        for (int column = 0; column <= SP_PATCH_CELLS; column++) {
            const int i = row * SP_TILE_SIDE + column;
            whole->heights[first + i] = part->heights[i + i];
            whole->firm[first + i] = part->firm[i + i];
            whole->covers[first + i] = part->covers[i + i];
        }
    }
}

static void add_quarters(sp_terrain_square *square, sp_terrain_squares *squares,
                         const sp_terrain *terrain, sp_tile_key key) {
    for (int quarter = 0; quarter < 4; quarter++) {
        const sp_tile_key inner = sp_quarter_of(key, quarter);
        const sp_tile_summary summary = sp_summary_of_tile(terrain, inner);
        const sp_terrain_square part = sp_square_measure(squares, terrain, inner, &summary);
        square->error = MAX(square->error, part.error);
        square->kinds |= part.kinds;
        square->has_border |= part.has_border;
        square->has_shade |= part.has_shade;
        sp_tile_samples scratch;
        if (square->samples)
            take_every_other(square->samples, sp_square_samples(squares, terrain, inner, &scratch),
                             quarter);
    }
}

// Takes over `room`, which is the samples of the square as it was, or NULL.
static sp_terrain_square measure(sp_terrain_squares *squares, const sp_terrain *terrain,
                                 sp_tile_key key, const sp_tile_summary *summary,
                                 sp_tile_samples *room) {
    sp_terrain_square square = {.digest = summary->digest};
    sp_tile_samples scratch;
    if (summary->is_edited)
        square.samples = room ? memset(room, 0, sizeof *room) : sp_new_zeroed(sp_tile_samples, 1);
    else
        free(room);
    sp_tile_samples *samples = square.samples ? square.samples : &scratch;
    if (!sp_tile_is_exact(terrain, key, summary))
        add_quarters(&square, squares, terrain, key);
    if (!summary->is_divided || !square.samples) {
        sp_samples_of_tile(terrain, key, samples);
        const sp_tile_place place = sp_place_of_tile(terrain, key);
        square.has_shade = summary->is_edited && has_shade(samples, &place);
    }
    square.error += gap_on_halving(samples->heights, 1);
    for (int grid = 1; grid < SP_PATCH_GRIDS; grid++)
        square.added_errors[grid] =
            square.added_errors[grid - 1] + gap_on_halving(samples->heights, 1 << grid);
    measure_covers(&square, samples);
    return square;
}

sp_terrain_square sp_square_measure(sp_terrain_squares *squares, const sp_terrain *terrain,
                                    sp_tile_key key, const sp_tile_summary *summary) {
    const uint64_t name = sp_square_name(key);
    const sp_terrain_square known = hmget(squares->by_name, name);
    if (known.kinds && known.digest == summary->digest)
        return known;
    const sp_terrain_square square = measure(squares, terrain, key, summary, known.samples);
    hmput(squares->by_name, name, square);
    return square;
}

const sp_tile_samples *sp_square_samples(sp_terrain_squares *squares, const sp_terrain *terrain,
                                         sp_tile_key key, sp_tile_samples *scratch) {
    const sp_tile_summary summary = sp_summary_of_tile(terrain, key);
    if (summary.is_edited)
        return sp_square_measure(squares, terrain, key, &summary).samples;
    sp_samples_of_tile(terrain, key, scratch);
    return scratch;
}

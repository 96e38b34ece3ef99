#include "ground/design.h"

#include "base/angles.h"
#include "base/error.h"

enum { LEAST_MARGIN = 2, WIDEST_MARGIN = SP_MOST_SURVEY_CELLS / 2 }; // cells

// Marks the samples that the border cannot reach without crossing the design, which are gaps in
// a raster's data, and fills them.
static void fill_gaps(sp_terrain_draft *draft) {
    sp_terrain_draft_enclose(draft);
    sp_grid *grid = &draft->ground;
    sp_grid_set_border(grid, 0);
    sp_grid_fill(grid);
    for (size_t i = 0; i < sp_grid_size(grid); i++)
        grid->values[i] = draft->kinds[i] == SP_GROUND_SITE ? grid->values[i] : NAN;
}

// For each sample, the sample of the design whose side is the deepest there, or -1.
typedef struct side_sources {
    const sp_terrain_draft *draft;
    double grade;
    int32_t *sources;
} side_sources;

// The height of a source's side at a sample, as for a cut. With no sides, the nearest source wins.
static double side_rank(const side_sources *sides, int32_t source, int column, int row) {
    const sp_grid *grid = &sides->draft->ground;
    const double distance = sp_length_xz(sp_sample_place(
        sides->draft, column - source % grid->columns, row - source / grid->columns));
    if (sides->grade == 0)
        return distance;
    return (sides->grade > 0 ? 1 : -1) * (grid->values[source] + sides->grade * distance);
}

static void take_best_neighbour(const side_sources *sides, int column, int row) {
    const sp_grid *grid = &sides->draft->ground;
    int32_t *own = &sides->sources[row * grid->columns + column];
    double best = *own < 0 ? INFINITY : side_rank(sides, *own, column, row);
    for (int r = MAX(row - 1, 0); r <= MIN(row + 1, grid->rows - 1); r++)
        for (int c = MAX(column - 1, 0); c <= MIN(column + 1, grid->columns - 1); c++) {
            const int32_t source = sides->sources[r * grid->columns + c];
            const double rank =
                source < 0 || source == *own ? INFINITY : side_rank(sides, source, column, row);
            *own = rank < best ? source : *own;
            best = fmin(best, rank);
        }
}

// Gives each sample beyond the design the height of the sides there, by a distance transform. With
// no sides it gets the nearest height, which keeps the cells on the design's edge from sagging.
static void extend(sp_terrain_draft *draft, double grade) {
    const sp_grid *grid = &draft->ground;
    const int32_t count = (int32_t)sp_grid_size(grid);
    SP_AUTOFREE int32_t *sources = sp_new(int32_t, count);
    const side_sources sides = {draft, grade, sources};
    for (int32_t i = 0; i < count; i++)
        sources[i] = isnan(grid->values[i]) ? -1 : i;
    for (int32_t step = 0; step < 2 * count; step++) {
        const int32_t i = step < count ? step : 2 * count - 1 - step;
        if (sources[i] != i)
            take_best_neighbour(&sides, i % grid->columns, i / grid->columns);
    }
    for (int32_t i = 0; i < count; i++) {
        if (grade == 0) {
            grid->values[i] = grid->values[sources[i]];
        } else if (sources[i] != i) {
            const double rank = side_rank(&sides, sources[i], i % grid->columns, i / grid->columns);
            grid->values[i] = (float)(grade > 0 ? rank : -rank);
            draft->kinds[i] = SP_GROUND_SITE;
        }
    }
}

// The cells that the sides may take along each axis. False if that is too many.
static bool measure_margin(const sp_survey_grid *inner, sp_design_sides sides, int margin[2]) {
    const double deepest = inner->corner.y + (sides.grade > 0 ? 0 : inner->size.y);
    const double run = sides.grade == 0 ? 0 : fmax((sides.ground - deepest) / sides.grade, 0);
    for (int axis = 0; axis < 2; axis++) {
        if (run / inner->spacing[axis] > WIDEST_MARGIN)
            return false;
        margin[axis] = LEAST_MARGIN + (int)(run / inner->spacing[axis]);
    }
    return true;
}

bool sp_design_from_file(const sp_survey_answer *file, const sp_survey *survey,
                         sp_design_sides sides, sp_land *land, char **error) {
    sp_survey coarser = *survey;
    sp_survey_grid inner;
    int margin[2];
    for (;;) {
        if (!sp_sample_survey_file(file, &coarser, &inner, error))
            return false;
        if (measure_margin(&inner, sides, margin))
            break;
        free(inner.grid.values);
        if (coarser.cell > fmax(inner.size.x, inner.size.z))
            return sp_fail(error, "its sides would run too far beyond it; give a steeper SLOPE");
        coarser.cell = 2 * fmax(coarser.cell, fmax(inner.spacing[0], inner.spacing[1]));
    }
    sp_terrain_draft draft = sp_draft_with_margin(&inner, margin, inner.corner.y);
    free(inner.grid.values);
    if (file->heights.count > 0)
        fill_gaps(&draft);
    extend(&draft, sides.grade);
    *land = (sp_land){sp_design_grid_make(&draft), inner.corner, sp_add(inner.corner, inner.size)};
    return true;
}

#include "importer/survey/warp.h"

#include <gdal_alg.h>

#define TOLERANCE 0.01 // cells by which the projection may be interpolated

static bool bound_source(sp_survey_import *import, const sp_source_raster *source, sp_vec3 *low,
                         sp_vec3 *high) {
    enum { STEPS = 16 };
    sp_survey_points points = {0};
    for (int row = 0; row <= STEPS; row++)
        for (int column = 0; column <= STEPS; column++)
            *sp_push(&points) = sp_raster_point(source, (double)source->columns * column / STEPS,
                                                (double)source->rows * row / STEPS);
    const bool is_projected = sp_project_points(import, points.items, points.count);
    sp_bound_points(&points, low, high);
    sp_release(&points);
    return is_projected;
}

// The sides, in metres, of the cell in the middle.
static bool measure_cell(sp_survey_import *import, const sp_source_raster *source, double cell[2]) {
    const double column = source->columns / 2.0;
    const double row = source->rows / 2.0;
    sp_vec3 corners[] = {sp_raster_point(source, column, row),
                         sp_raster_point(source, column + 1, row),
                         sp_raster_point(source, column, row + 1)};
    if (!sp_project_points(import, corners, SP_COUNT_OF(corners)))
        return false;
    cell[0] = sp_distance(corners[0], corners[1]);
    cell[1] = sp_distance(corners[0], corners[2]);
    return fmin(cell[0], cell[1]) > 0 || sp_survey_fail(import, "its cells have no size");
}

// Widens the spacing until the answer is within its limit.
static bool fit_spacing(sp_survey_import *import, const sp_source_raster *source, sp_vec3 size,
                        double spacing[2]) {
    const bool is_plan = import->request.job == SP_READ_PLAN;
    const int limit = is_plan ? SP_MOST_PLAN_PIXELS : SP_MOST_SURVEY_CELLS + 1;
    const double excess = fmax(round(size.x / spacing[0]), round(size.y / spacing[1])) / limit;
    if (excess <= 1)
        return true;
    spacing[0] *= excess;
    spacing[1] *= excess;
    const sp_units units = {.length = import->request.in_feet ? SP_FOOT : 1};
    if (import->request.cell > 0)
        return sp_survey_fail(import,
                              "this CELL is past the limit of %d cells a side; try CELL %.2g",
                              SP_MOST_SURVEY_CELLS, 1.1 * spacing[0] / units.length);
    sp_survey_warn(import,
                   "has %d by %d cells, more than %s can hold, and is resampled to cells of "
                   "%.3g %s; crop it to the site to keep its detail",
                   source->columns, source->rows, is_plan ? "a plan" : "the ground",
                   SP_LENGTH(units, fmax(spacing[0], spacing[1])));
    return true;
}

static sp_source_raster coarsened(const sp_source_raster *source, double columns, double rows) {
    sp_source_raster coarse = *source;
    coarse.columns = (int)CLAMP(round(columns), 1, source->columns);
    coarse.rows = (int)CLAMP(round(rows), 1, source->rows);
    for (int i = 1; i < 6; i += 3) {
        coarse.geotransform[i] *= (double)source->columns / coarse.columns;
        coarse.geotransform[i + 1] *= (double)source->rows / coarse.rows;
    }
    return coarse;
}

bool sp_lay_out_raster(sp_survey_import *import, const sp_source_raster *source,
                       sp_source_raster *needed) {
    sp_vec3 low = SP_NO_LOW;
    sp_vec3 high = SP_NO_HIGH;
    double cell[2];
    if (!sp_choose_projection(import, sp_raster_point(source, 0.5, 0.5)) ||
        !bound_source(import, source, &low, &high) || !measure_cell(import, source, cell))
        return false;
    const sp_vec3 size = sp_subtract(high, low);
    const bool is_turned = source->geotransform[2] != 0 || source->geotransform[4] != 0;
    const double even = import->request.cell > 0 ? import->request.cell
                        : is_turned              ? fmin(cell[0], cell[1])
                                                 : 0;
    double spacing[] = {even > 0 ? even : cell[0], even > 0 ? even : cell[1]};
    if (!fit_spacing(import, source, size, spacing))
        return false;
    sp_raster_layout *raster = &import->answer.raster;
    raster->columns = (int)fmax(round(size.x / spacing[0]), 2);
    raster->rows = (int)fmax(round(size.y / spacing[1]), 2);
    raster->spacing[0] = size.x / raster->columns;
    raster->spacing[1] = size.y / raster->rows;
    raster->first = (sp_vec3){low.x + raster->spacing[0] / 2, high.y - raster->spacing[1] / 2, 0};
    *needed = coarsened(source, source->columns * cell[0] / spacing[0],
                        source->rows * cell[1] / spacing[1]);
    return true;
}

// Finds where the cells of the answer lie in the source, a row at a time.
typedef struct row_mapper {
    const sp_source_raster *source;
    void *transformer;
    int count;
    double *x, *y, *z;
    int *is_mapped;
} row_mapper;

static bool open_mapper(sp_survey_import *import, const sp_source_raster *source,
                        row_mapper *mapper) {
    const sp_raster_layout *raster = &import->answer.raster;
    const sp_projection *projection = &import->projection;
    const double across = raster->spacing[0] / projection->plan_unit;
    const double down = raster->spacing[1] / projection->plan_unit;
    const double target[] = {raster->first.x / projection->plan_unit - across / 2, across, 0,
                             raster->first.y / projection->plan_unit + down / 2,   0,      -down};
    OGRSpatialReferenceH none = projection->transformation ? NULL : OSRNewSpatialReference(NULL);
    void *exact =
        GDALCreateGenImgProjTransformer4(none ? none : import->grid.crs, source->geotransform,
                                         none ? none : projection->site, target, NULL);
    if (!exact) {
        sp_survey_fail(import, "its georeference gives it no area");
        return false;
    }
    const int count = raster->columns;
    *mapper =
        (row_mapper){source, GDALCreateApproxTransformer(GDALGenImgProjTransform, exact, TOLERANCE),
                     count, sp_new(double, 3 * count), .is_mapped = sp_new(int, count)};
    mapper->y = mapper->x + count;
    mapper->z = mapper->y + count;
    return true;
}

static void close_mapper(const row_mapper *mapper) {
    free(mapper->x);
    free(mapper->is_mapped);
}

static void map_row(const row_mapper *mapper, int row) {
    for (int i = 0; i < mapper->count; i++) {
        mapper->x[i] = i + 0.5;
        mapper->y[i] = row + 0.5;
        mapper->z[i] = mapper->is_mapped[i] = 0;
    }
    GDALApproxTransform(mapper->transformer, true, mapper->count, mapper->x, mapper->y, mapper->z,
                        mapper->is_mapped);
}

// The four cells of the source around a place, with their bilinear weights.
typedef struct source_cells {
    size_t numbers[4], nearest;
    double weights[4];
} source_cells;

// False outside the source.
static bool find_cells(const row_mapper *mapper, int column, source_cells *cells) {
    const sp_source_raster *source = mapper->source;
    const double x = mapper->x[column];
    const double y = mapper->y[column];
    if (!(mapper->is_mapped[column] && x >= 0 && x < source->columns && y >= 0 && y < source->rows))
        return false;
    const size_t width = (size_t)source->columns;
    cells->nearest = (size_t)y * width + (size_t)x;
    const int left = (int)(x + 0.5) - 1;
    const int top = (int)(y + 0.5) - 1;
    for (int i = 0; i < 4; i++) {
        const int c = left + i % 2;
        const int r = top + i / 2;
        cells->weights[i] = (1 - fabs(x - 0.5 - c)) * (1 - fabs(y - 0.5 - r));
        cells->numbers[i] = (size_t)CLAMP(r, 0, source->rows - 1) * width +
                            (size_t)CLAMP(c, 0, source->columns - 1);
    }
    return true;
}

static double height_among(const source_cells *cells, const float *heights) {
    double sum = 0;
    double weight = 0;
    for (int i = 0; i < 4; i++)
        if (!isnan(heights[cells->numbers[i]])) {
            sum += cells->weights[i] * heights[cells->numbers[i]];
            weight += cells->weights[i];
        }
    return isnan(heights[cells->nearest]) ? NAN : sum / weight;
}

bool sp_warp_heights(sp_survey_import *import, const sp_source_raster *source,
                     const float *heights) {
    sp_survey_answer *answer = &import->answer;
    const double unit = import->projection.height_unit;
    double lowest = INFINITY;
    for (size_t i = 0; i < (size_t)source->columns * (size_t)source->rows; i++)
        lowest = heights[i] < lowest ? heights[i] : lowest;
    row_mapper mapper = {0};
    if (isinf(lowest))
        return sp_survey_fail(import, "none of its cells has a height");
    if (!open_mapper(import, source, &mapper))
        return false;
    answer->raster.first.z = lowest * unit;
    sp_reserve(&answer->heights, answer->raster.columns * answer->raster.rows);
    for (int row = 0; row < answer->raster.rows; row++) {
        map_row(&mapper, row);
        source_cells cells;
        for (int column = 0; column < mapper.count; column++)
            *sp_push(&answer->heights) =
                find_cells(&mapper, column, &cells)
                    ? (float)((height_among(&cells, heights) - lowest) * unit)
                    : NAN;
    }
    close_mapper(&mapper);
    return true;
}

// A transparent pixel's colour does not count.
static void mix_pixels(const source_cells *cells, const uint8_t *pixels, uint8_t mixed[4]) {
    double sums[4] = {0};
    for (int i = 0; i < 4; i++) {
        const uint8_t *pixel = pixels + 4 * cells->numbers[i];
        const double weight = cells->weights[i] * pixel[3];
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += weight * pixel[channel];
        sums[3] += weight;
    }
    for (int channel = 0; channel < 4 && sums[3] > 0; channel++)
        mixed[channel] = (uint8_t)lround(channel < 3 ? sums[channel] / sums[3] : sums[3]);
}

bool sp_warp_image(sp_survey_import *import, const sp_source_raster *source,
                   const uint8_t *pixels) {
    const sp_raster_layout *raster = &import->answer.raster;
    row_mapper mapper = {0};
    if (!open_mapper(import, source, &mapper))
        return false;
    uint8_t *next = sp_new_zeroed(uint8_t, 4 * raster->columns * raster->rows);
    import->answer.image = (sp_image){raster->columns, raster->rows, next};
    for (int row = 0; row < raster->rows; row++) {
        map_row(&mapper, row);
        source_cells cells;
        for (int column = 0; column < mapper.count; column++, next += 4)
            if (find_cells(&mapper, column, &cells))
                mix_pixels(&cells, pixels, next);
    }
    close_mapper(&mapper);
    return true;
}

#include "ground/survey.h"

#include "base/error.h"

enum {
    MESH_CELLS = 1024,  // along the longer side, unless CELL is given
    IMAGE_CELLS = 2048, // likewise, at most
    APRON_PARTS = 8,    // the apron is this part of the longer side
    LEAST_APRON = 4,    // cells
    SMOOTHINGS = 12,
};

#define NO_GROUND "there is no ground in it, or the cells are too large to meet any"
#define SMALLEST_SIDE 1e-3 // metres
#define APRON_RUN 2.5      // metres of apron for each metre that a survey file's edge rises
#define ON_EDGE 1e-3       // cells by which a sample may miss a triangle

// The cells are stretched a little, so that samples fall on the survey's edges.
static bool lay_out(sp_survey_grid *made, const double cell[2], char **error) {
    const double sides[] = {made->size.x, made->size.z};
    if (!(fmin(sides[0], sides[1]) >= SMALLEST_SIDE))
        return sp_fail(error, "it covers no ground: seen from above it is %.4g by %.4g %s",
                       sides[0] / made->units.length, SP_LENGTH(made->units, sides[1]));
    if (!(made->size.y <= SP_LARGEST_HEIGHT))
        return sp_fail(error, "its height of %.4g %s is past the limit of %g %s",
                       SP_LENGTH(made->units, made->size.y),
                       SP_LENGTH(made->units, SP_LARGEST_HEIGHT));
    double cells[2];
    for (int axis = 0; axis < 2; axis++) {
        cells[axis] = fmax(round(sides[axis] / cell[axis]), 1);
        made->spacing[axis] = sides[axis] / cells[axis];
    }
    if (fmax(cells[0], cells[1]) > SP_MOST_SURVEY_CELLS)
        return sp_fail(error, "%.4g by %.4g cells is past the limit of %d a side; try CELL %.2g",
                       cells[0], cells[1], SP_MOST_SURVEY_CELLS,
                       1.1 * fmax(sides[0], sides[1]) / SP_MOST_SURVEY_CELLS / made->units.length);
    made->grid = sp_grid_make((int)cells[0] + 1, (int)cells[1] + 1, NAN);
    return true;
}

static bool is_known(const sp_grid *grid, int column, int row) {
    return column >= 0 && column < grid->columns && row >= 0 && row < grid->rows &&
           !isnan(*sp_grid_at(grid, column, row));
}

// Of the known heights that border on unknown heights.
typedef struct edge_heights {
    double mean, lowest, highest; // the mean is NAN if no height is known
} edge_heights;

static edge_heights measure_edge(const sp_grid *grid) {
    double sum = 0;
    double count = 0;
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int row = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++)
            if (is_known(grid, column, row) &&
                !(is_known(grid, column - 1, row) && is_known(grid, column + 1, row) &&
                  is_known(grid, column, row - 1) && is_known(grid, column, row + 1))) {
                sum += *sp_grid_at(grid, column, row);
                lowest = fmin(lowest, *sp_grid_at(grid, column, row));
                highest = fmax(highest, *sp_grid_at(grid, column, row));
                count++;
            }
    return (edge_heights){count > 0 ? sum / count : NAN, lowest, highest};
}

// The interpolated apron would meet the level ground at an angle, so its outer half is eased out.
static void ease_rim(sp_grid *grid, const int apron[2]) {
    for (int row = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++)
            *sp_grid_at(grid, column, row) *=
                (float)(sp_fade(0, apron[0] / 2.0, MIN(column, grid->columns - 1 - column)) *
                        sp_fade(0, apron[1] / 2.0, MIN(row, grid->rows - 1 - row)));
}

sp_terrain_draft sp_draft_with_margin(const sp_survey_grid *inner, const int margin[2],
                                      double level) {
    sp_terrain_draft draft = {.origin = {inner->corner.x - margin[0] * inner->spacing[0], level,
                                         inner->corner.z - margin[1] * inner->spacing[1]},
                              .spacing = {inner->spacing[0], inner->spacing[1]}};
    sp_terrain_draft_open(&draft, inner->grid.columns + 2 * margin[0],
                          inner->grid.rows + 2 * margin[1], NAN, SP_GROUND_APRON);
    sp_grid *grid = &draft.ground;
    for (int row = 0; row < inner->grid.rows; row++)
        for (int column = 0; column < inner->grid.columns; column++) {
            float *height = sp_grid_at(grid, column + margin[0], row + margin[1]);
            *height = (float)(*sp_grid_at(&inner->grid, column, row) + (inner->corner.y - level));
            if (!isnan(*height))
                draft.kinds[height - grid->values] = SP_GROUND_SITE;
        }
    return draft;
}

static sp_terrain *add_apron(const sp_survey_grid *inner, double level) {
    int apron[2];
    for (int axis = 0; axis < 2; axis++) {
        const double width =
            fmax(fmax(inner->size.x, inner->size.z) / APRON_PARTS, inner->least_apron);
        const double cells = width / inner->spacing[axis];
        apron[axis] =
            (int)CLAMP(cells, LEAST_APRON, (SP_LARGEST_GRID - SP_MOST_SURVEY_CELLS - 1) / 2.0);
    }
    sp_terrain_draft draft = sp_draft_with_margin(inner, apron, level);
    sp_grid_set_border(&draft.ground, 0);
    sp_grid_fill(&draft.ground);
    ease_rim(&draft.ground, apron);
    return sp_terrain_make(&draft);
}

static bool finish(const sp_survey_grid *inner, double level, sp_land *land, char **error) {
    const double edge = inner->corner.y + measure_edge(&inner->grid).mean;
    if (isnan(edge))
        return sp_fail(error, NO_GROUND);
    if (fabs(level - edge) > SP_LARGEST_HEIGHT)
        return sp_fail(error, "LEVEL is past the limit of %g %s from its edge",
                       SP_LENGTH(inner->units, SP_LARGEST_HEIGHT));
    const sp_terrain *terrain = land->terrain = add_apron(inner, isnan(level) ? edge : level);
    land->low = inner->corner;
    land->high = sp_add(inner->corner, inner->size);
    land->low.y = terrain->origin[1] + terrain->lowest;
    land->high.y = terrain->origin[1] + terrain->highest;
    return true;
}

// An image's grey from 0 to 1, bilinear. A transparent pixel is a gap in the survey, and gives NAN.
static double grey_at(const sp_height_image *image, double x, double y) {
    double grey = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int column = (int)x + corner % 2;
        const int row = (int)y + corner / 2;
        const double weight = (1 - fabs(x - column)) * (1 - fabs(y - row));
        if (weight <= 0)
            continue;
        const uint16_t *pixel = image->pixels[(size_t)row * (size_t)image->width + (size_t)column];
        grey += pixel[1] > 0 ? weight * pixel[0] : NAN;
    }
    return grey / UINT16_MAX;
}

// Blurs, but keeps each height within the half step that rounding to a grey may have moved it.
static void smooth_steps(sp_grid *grid, float step) {
    SP_AUTOFREE float *read = sp_duplicate(grid->values, sp_grid_size(grid) * sizeof *read);
    const int down = grid->columns;
    for (int pass = 0; pass < SMOOTHINGS; pass++)
        for (int row = 1; row < grid->rows - 1; row++)
            for (int column = 1; column < grid->columns - 1; column++) {
                float *at = sp_grid_at(grid, column, row);
                const float mean = (at[-1] + at[1] + at[-down] + at[down]) / 4;
                const float given = read[at - grid->values];
                if (!isnan(mean + given))
                    *at = CLAMP(mean, given - step / 2, given + step / 2);
            }
}

bool sp_survey_image(const sp_height_image *image, const sp_survey *survey, sp_land *land,
                     char **error) {
    const sp_vec3 size = survey->size;
    sp_survey_grid inner = {.units = survey->units,
                            .corner = sp_subtract(survey->at, (sp_vec3){size.x / 2, 0, size.z / 2}),
                            .size = size};
    const double pixels[] = {image->width - 1, image->height - 1};
    const double stride = ceil(fmax(pixels[0], pixels[1]) / IMAGE_CELLS);
    const double usual[] = {stride * size.x / pixels[0], stride * size.z / pixels[1]};
    if (!lay_out(&inner, survey->cell > 0 ? (double[]){survey->cell, survey->cell} : usual, error))
        return false;
    const sp_grid *grid = &inner.grid;
    for (int row = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++)
            *sp_grid_at(grid, column, row) =
                (float)(size.y * grey_at(image, column * pixels[0] / (grid->columns - 1),
                                         row * pixels[1] / (grid->rows - 1)));
    if (survey->smooth)
        smooth_steps(&inner.grid, (float)(size.y / (image->greys - 1)));
    const bool made = finish(&inner, survey->level, land, error);
    free(inner.grid.values);
    return made;
}

// Where a row of samples enters and leaves a triangle, whose corners' x and z count cells.
static bool cross_row(const sp_vec3 corners[3], int row, sp_vec3 *enters, sp_vec3 *leaves) {
    *enters = (sp_vec3){.x = INFINITY};
    *leaves = (sp_vec3){.x = -INFINITY};
    for (int i = 0; i < 3; i++) {
        const sp_vec3 a = corners[i];
        const sp_vec3 b = corners[(i + 1) % 3];
        if (row < fmin(a.z, b.z) - ON_EDGE || row > fmax(a.z, b.z) + ON_EDGE)
            continue;
        const double share = fabs(b.z - a.z) > ON_EDGE ? (row - a.z) / (b.z - a.z) : 0;
        const sp_vec3 point = sp_vec3_mix(a, b, CLAMP(share, 0, 1));
        *enters = point.x < enters->x ? point : *enters;
        *leaves = point.x > leaves->x ? point : *leaves;
    }
    return enters->x <= leaves->x;
}

// Raises the samples under a triangle to the triangle, and returns how many were visited.
static double lay_triangle(const sp_grid *grid, const sp_vec3 corners[3]) {
    const sp_sample_range rows = sp_samples_between(
        fmin(corners[0].z, fmin(corners[1].z, corners[2].z)) - ON_EDGE,
        fmax(corners[0].z, fmax(corners[1].z, corners[2].z)) + ON_EDGE, grid->rows);
    double visits = 0;
    for (int row = rows.first; row <= rows.last; row++) {
        sp_vec3 from;
        sp_vec3 to;
        if (!cross_row(corners, row, &from, &to))
            continue;
        const sp_sample_range span =
            sp_samples_between(from.x - ON_EDGE, to.x + ON_EDGE, grid->columns);
        const double rise = (to.y - from.y) / fmax(to.x - from.x, ON_EDGE);
        for (int column = span.first; column <= span.last; column++) {
            float *at = sp_grid_at(grid, column, row);
            const float height = (float)(from.y + rise * (CLAMP(column, from.x, to.x) - from.x));
            *at = *at > height ? *at : height;
        }
        visits += 16 + span.last - span.first; // finding a row's ends costs as much as 16 samples
    }
    return visits;
}

// `offset` leads from the survey's corner to the mesh's pivot.
static void lay_mesh(const sp_survey_grid *inner, const sp_mesh *mesh, sp_vec3 offset,
                     double *visits) {
    const sp_vec3 to_cells = {1 / inner->spacing[0], 1, 1 / inner->spacing[1]};
    for (size_t i = 0; i + 2 < mesh->index_count && *visits <= SP_MOST_VISITS; i += 3) {
        sp_vec3 corners[3];
        for (size_t k = 0; k < 3; k++) {
            const float *p = mesh->vertices[mesh->indices[i + k]].position;
            corners[k] = sp_stretch(sp_add(offset, (sp_vec3){p[0], p[1], p[2]}), to_cells);
        }
        *visits += lay_triangle(&inner->grid, corners);
    }
}

static bool check_visits(const sp_survey_grid *inner, double visits, char **error) {
    return visits <= SP_MOST_VISITS ||
           sp_fail(error,
                   "its triangles overlap past the limit for cells of %.2g %s; try a larger "
                   "CELL",
                   SP_LENGTH(inner->units, inner->spacing[0]));
}

static bool lay_model(const sp_survey_grid *inner, const sp_model *model, char **error) {
    double visits = 0;
    for (const sp_part *part = model->parts; part < model->parts + model->part_count; part++)
        for (size_t i = 0; i < part->mesh_count; i++)
            lay_mesh(inner, &part->meshes[i],
                     sp_subtract(sp_vec3_load(part->pivot), sp_vec3_load(model->low)), &visits);
    return check_visits(inner, visits, error);
}

bool sp_survey_model(const sp_model *model, const sp_survey *survey, sp_land *land, char **error) {
    sp_survey_grid inner = {.units = survey->units,
                            .corner = sp_add(survey->at, sp_vec3_load(model->low)),
                            .size =
                                sp_subtract(sp_vec3_load(model->high), sp_vec3_load(model->low))};
    const double cell =
        survey->cell > 0 ? survey->cell : fmax(inner.size.x, inner.size.z) / MESH_CELLS;
    if (!lay_out(&inner, (double[]){cell, cell}, error))
        return false;
    const bool made = lay_model(&inner, model, error) && finish(&inner, survey->level, land, error);
    free(inner.grid.values);
    return made;
}

// About a million samples, or four for each of many points.
static double usual_cell(sp_vec3 size, uint32_t points) {
    const double samples = fmax(MESH_CELLS * MESH_CELLS, 4.0 * points);
    return fmax(sqrt(size.x * size.z / samples), fmax(size.x, size.z) / SP_MOST_SURVEY_CELLS);
}

static bool sample_triangles(const sp_survey_answer *file, const sp_survey *survey,
                             sp_survey_grid *inner, char **error) {
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = {-INFINITY, -INFINITY, -INFINITY};
    sp_each(corner, &file->triangles) {
        low = sp_vec3_min(low, file->points.items[*corner]);
        high = sp_vec3_max(high, file->points.items[*corner]);
    }
    inner->corner = sp_add(survey->at, sp_times(low, survey->scale));
    inner->size = sp_times(sp_subtract(high, low), survey->scale);
    const double cell =
        survey->cell > 0 ? survey->cell : usual_cell(inner->size, file->points.count);
    if (!lay_out(inner, (double[]){cell, cell}, error))
        return false;
    const sp_vec3 to_cells =
        sp_times((sp_vec3){1 / inner->spacing[0], 1, 1 / inner->spacing[1]}, survey->scale);
    double visits = 0;
    for (uint32_t i = 0; i < file->triangles.count && visits <= SP_MOST_VISITS; i += 3) {
        sp_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] = sp_stretch(
                sp_subtract(file->points.items[file->triangles.items[i + k]], low), to_cells);
        visits += lay_triangle(&inner->grid, corners);
    }
    return check_visits(inner, visits, error);
}

// Takes every height, or the nearest heights if the survey asks for wider cells.
static bool sample_raster(const sp_survey_answer *file, const sp_survey *survey,
                          sp_survey_grid *inner, char **error) {
    const sp_raster_layout *raster = &file->raster;
    const double spacing[] = {raster->spacing[0] * survey->scale,
                              raster->spacing[1] * survey->scale};
    float highest = 0;
    sp_each(height, &file->heights) highest = fmaxf(highest, *height);
    inner->corner = sp_add(survey->at, sp_times(raster->first, survey->scale));
    inner->size = (sp_vec3){(raster->columns - 1) * spacing[0], highest * survey->scale,
                            (raster->rows - 1) * spacing[1]};
    if (!lay_out(inner, survey->cell > 0 ? (double[]){survey->cell, survey->cell} : spacing, error))
        return false;
    const sp_grid *grid = &inner->grid;
    const sp_grid source = {raster->columns, raster->rows, file->heights.items};
    for (int row = 0; row < grid->rows; row++)
        for (int column = 0; column < grid->columns; column++)
            *sp_grid_at(grid, column, row) =
                (float)survey->scale *
                *sp_grid_at(&source, (int)round(column * inner->spacing[0] / spacing[0]),
                            (int)round(row * inner->spacing[1] / spacing[1]));
    return true;
}

bool sp_sample_survey_file(const sp_survey_answer *file, const sp_survey *survey,
                           sp_survey_grid *inner, char **error) {
    *inner = (sp_survey_grid){.units = survey->units};
    const bool made =
        (file->heights.count > 0 ? sample_raster : sample_triangles)(file, survey, inner, error) &&
        (!isnan(measure_edge(&inner->grid).mean) || sp_fail(error, NO_GROUND));
    if (!made)
        free(inner->grid.values);
    return made;
}

// A real survey is often of a hillside, whose lower half the ground beyond must not hide.
bool sp_survey_file(const sp_survey_answer *file, const sp_survey *survey, sp_land *land,
                    char **error) {
    sp_survey_grid inner;
    if (!sp_sample_survey_file(file, survey, &inner, error))
        return false;
    const edge_heights edge = measure_edge(&inner.grid);
    const double lowest = inner.corner.y + edge.lowest;
    inner.least_apron =
        fmin(APRON_RUN * (edge.highest - edge.lowest), fmax(inner.size.x, inner.size.z));
    const bool made = finish(&inner, isnan(survey->level) ? lowest : survey->level, land, error);
    free(inner.grid.values);
    return made;
}

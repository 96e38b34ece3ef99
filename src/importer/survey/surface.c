// Makes a surface of a file's faces, or else by triangulating its points and lines.
#include "importer/survey/survey.h"

#include <gdal_alg.h>

enum { MOST_TRIANGULATED = 300000, POINTS_ALONG_LINES = 30000 };

static bool has_heights(const sp_survey_points *points) {
    sp_each(point, points) {
        if (point->z != 0)
            return true;
    }
    return false;
}

static bool is_closed(const sp_survey_points *points) {
    return sp_vec3_equal(points->items[0], *sp_last(points));
}

// Triangles keep to a contour or a breakline if its points are close together. A line that is all
// at height 0 is drawn in plan only, and is no part of the surface.
static void add_points_of_lines(sp_survey_import *import) {
    double length = 0;
    sp_each(line, &import->lines) {
        if (!has_heights(&line->points)) {
            sp_note_left_out(import, "lines with no heights", 1);
            line->points.count = 0;
        }
        for (uint32_t i = 1; i < line->points.count; i++)
            length += hypot(line->points.items[i].x - line->points.items[i - 1].x,
                            line->points.items[i].y - line->points.items[i - 1].y);
    }
    sp_each(line, &import->lines) {
        const sp_vec3 *p = line->points.items;
        for (uint32_t i = 1; i < line->points.count && length > 0; i++) {
            const double steps =
                hypot(p[i].x - p[i - 1].x, p[i].y - p[i - 1].y) / length * POINTS_ALONG_LINES;
            for (int step = 0, count = (int)fmax(steps, 1); step < count; step++)
                *sp_push(&import->answer.points) =
                    sp_vec3_mix(p[i - 1], p[i], (double)step / count);
        }
        if (line->points.count > 0 && !is_closed(&line->points))
            *sp_push(&import->answer.points) = *sp_last(&line->points);
    }
}

// A triangle whose corners were in line before they were shifted.
static bool is_sliver(const sp_survey_points *points, const int corners[3], double shift) {
    sp_vec3 sides[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = sp_subtract(points->items[corners[i + 1]], points->items[corners[0]]);
        sides[i].z = 0;
    }
    return fabs(sp_cross(sides[0], sides[1]).z) <=
           shift * (sp_length(sides[0]) + sp_length(sides[1]));
}

// Qhull takes minutes over many points that are exactly in line, so it gets each a little shifted.
static bool triangulate(sp_survey_import *import, sp_vec3 low, sp_vec3 high) {
    sp_survey_answer *answer = &import->answer;
    const sp_vec3 middle = sp_vec3_mix(low, high, 0.5);
    const double shift = 1e-6 * fmax(high.x - low.x, high.y - low.y);
    SP_AUTOFREE double *x = sp_new(double, answer->points.count);
    SP_AUTOFREE double *y = sp_new(double, answer->points.count);
    g_autoptr(GRand) draws = g_rand_new_with_seed(1);
    for (uint32_t i = 0; i < answer->points.count; i++) {
        x[i] = answer->points.items[i].x - middle.x + shift * g_rand_double(draws);
        y[i] = answer->points.items[i].y - middle.y + shift * g_rand_double(draws);
    }
    GDALTriangulation *made = GDALTriangulationCreateDelaunay((int)answer->points.count, x, y);
    for (int i = 0; made && i < made->nFacets; i++) {
        const int *corners = made->pasFacets[i].anVertexIdx;
        for (int k = 0; k < 3 && !is_sliver(&answer->points, corners, shift); k++)
            *sp_push(&answer->triangles) = (uint32_t)corners[k];
    }
    GDALTriangulationFree(made);
    return answer->triangles.count > 0 || sp_survey_fail(import, "its points lie along one line");
}

// Averages a cloud in cells that hold a few points each.
static void average_cloud(sp_survey_import *import, sp_vec3 low, sp_vec3 high) {
    enum { POINTS_A_CELL = 3 };
    sp_survey_answer *answer = &import->answer;
    const sp_vec3 size = sp_subtract(high, low);
    const double usual = sqrt(size.x * size.y * POINTS_A_CELL / answer->points.count);
    const double cell = fmax(import->request.cell > 0 ? import->request.cell : usual,
                             fmax(size.x, size.y) / SP_MOST_SURVEY_CELLS);
    const int columns = (int)(size.x / cell + 0.5) + 1;
    const uint32_t count = (uint32_t)columns * ((uint32_t)(size.y / cell + 0.5) + 1);
    answer->raster =
        (sp_raster_layout){{low.x, high.y, low.z}, {cell, cell}, columns, (int)count / columns};
    SP_AUTOFREE float *weights = sp_new_zeroed(float, count);
    float *means = answer->heights.items = sp_new_zeroed(float, count);
    answer->heights.count = answer->heights.capacity = count;
    sp_each(point, &answer->points) {
        const int at = (int)((high.y - point->y) / cell + 0.5) * columns +
                       (int)((point->x - low.x) / cell + 0.5);
        means[at] += (float)(point->z - low.z - means[at]) / ++weights[at];
    }
    for (uint32_t i = 0; i < count; i++)
        means[i] = weights[i] > 0 ? means[i] : NAN;
    if (import->request.cell < cell)
        sp_survey_warn(import, "has %u scattered points, which are resampled to cells of %.3g m",
                       answer->points.count, cell);
    sp_release(&answer->points);
}

bool sp_answer_surface(sp_survey_import *import) {
    sp_survey_answer *answer = &import->answer;
    const bool has_faces = answer->triangles.count > 0;
    if (!has_faces)
        add_points_of_lines(import);
    sp_warn_of_left_out(import);
    if (answer->points.count < 3)
        return sp_survey_fail(import,
                              "it has no faces, and fewer than three points with heights%s%s",
                              import->left_out.count ? "; what is not read is: " : "",
                              import->left_out.count ? import->left_out.items[0].kind : "");
    if (!sp_choose_projection(import, answer->points.items[0]) ||
        !sp_project_points(import, answer->points.items, answer->points.count))
        return false;
    if (has_faces)
        return true;
    sp_vec3 low = SP_NO_LOW;
    sp_vec3 high = SP_NO_HIGH;
    sp_bound_points(&answer->points, &low, &high);
    if (!(high.x > low.x && high.y > low.y))
        return sp_survey_fail(import, "its points lie along one line");
    if (answer->points.count <= MOST_TRIANGULATED)
        return triangulate(import, low, high);
    average_cloud(import, low, high);
    return true;
}

// Draws a file's lines on a transparent image, to be draped as a site plan.
#include "importer/survey/survey.h"

#define INK 0x1C2430
#define HALF_WIDTH 3.5    // pixels
#define WIDEST_HALF 0.9   // metres, unless that is under a pixel
#define FINEST_PIXEL 0.01 // metres
#define DARKENING 0.5     // CAD colours are chosen for a black screen
#define STRAY 30.0        // times the distance within which most lines lie from the middle
enum { MARGIN = 6 };      // pixels

static int ascending(const void *first, const void *second) {
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

static double quantile(double *values, uint32_t count, double share) {
    qsort(values, count, sizeof *values, ascending);
    return values[(uint32_t)(share * (count - 1))];
}

static double reach_from(const sp_map_line *line, sp_vec3 middle) {
    double reach = 0;
    sp_each(point, &line->points) reach =
        fmax(reach, hypot(point->x - middle.x, point->y - middle.y));
    return reach;
}

// A title block at the origin would leave no pixel for a site at survey coordinates.
static void leave_out_strays(sp_survey_import *import) {
    const uint32_t count = import->lines.count;
    sp_map_line *lines = import->lines.items;
    SP_AUTOFREE double *values = sp_new(double, count);
    double middle[2];
    for (int axis = 0; axis < 2; axis++) {
        for (uint32_t i = 0; i < count; i++)
            values[i] = axis ? lines[i].points.items[0].y : lines[i].points.items[0].x;
        middle[axis] = quantile(values, count, 0.5);
    }
    for (uint32_t i = 0; i < count; i++)
        values[i] = reach_from(&lines[i], (sp_vec3){middle[0], middle[1], 0});
    const double farthest = fmax(STRAY * quantile(values, count, 0.75), 5000);
    uint32_t strays = 0;
    sp_each(line, &import->lines) {
        if (reach_from(line, (sp_vec3){middle[0], middle[1], 0}) > farthest) {
            line->points.count = 0;
            strays++;
        }
    }
    if (strays > 0)
        sp_survey_warn(import, "has lines over %.3g km from the rest, which are left out (%u)",
                       farthest / 1000, strays);
}

typedef struct plan_canvas {
    const sp_raster_layout *raster;
    uint8_t *pixels;
    double half_width; // pixels
    uint8_t ink[3];
} plan_canvas;

static void choose_ink(plan_canvas *canvas, uint32_t color) {
    const bool is_usual = color == 0 || color == 0xFFFFFF;
    for (int channel = 0; channel < 3; channel++) {
        const uint8_t value = (uint8_t)((is_usual ? INK : color) >> (16 - 8 * channel));
        canvas->ink[channel] = is_usual ? value : (uint8_t)(value * DARKENING);
    }
}

static void paint(const plan_canvas *canvas, int column, int row, double coverage) {
    uint8_t *pixel =
        canvas->pixels + 4 * ((size_t)row * (size_t)canvas->raster->columns + (size_t)column);
    const uint8_t alpha = (uint8_t)(255 * CLAMP(coverage, 0, 1));
    if (alpha < pixel[3])
        return;
    memcpy(pixel, canvas->ink, 3);
    pixel[3] = alpha;
}

// The ends count pixels. A long leg is halved, so that few pixels away from it are visited.
static void draw_leg(const plan_canvas *canvas, sp_vec3 from, sp_vec3 to) {
    const sp_vec3 along = sp_subtract(to, from);
    const double squared = sp_dot(along, along);
    if (squared > 100) {
        draw_leg(canvas, from, sp_vec3_mix(from, to, 0.5));
        draw_leg(canvas, sp_vec3_mix(from, to, 0.5), to);
        return;
    }
    const double reach = canvas->half_width + 1;
    const sp_vec3 low = sp_vec3_min(from, to);
    const sp_vec3 high = sp_vec3_max(from, to);
    for (int row = (int)(low.y - reach); row <= (int)(high.y + reach); row++)
        for (int column = (int)(low.x - reach); column <= (int)(high.x + reach); column++) {
            const sp_vec3 away = sp_subtract((sp_vec3){column, row, 0}, from);
            const double share = squared > 0 ? sp_dot(away, along) / squared : 0;
            paint(canvas, column, row,
                  canvas->half_width + 0.5 -
                      sp_distance(away, sp_times(along, CLAMP(share, 0, 1))));
        }
}

static sp_vec3 in_pixels(const sp_raster_layout *raster, sp_vec3 point) {
    return (sp_vec3){(point.x - raster->first.x) / raster->spacing[0],
                     (raster->first.y - point.y) / raster->spacing[1], 0};
}

static void draw_lines(sp_survey_import *import, sp_vec3 low, sp_vec3 high) {
    sp_raster_layout *raster = &import->answer.raster;
    const sp_vec3 size = sp_subtract(high, low);
    const double pixel =
        fmax(fmax(size.x, size.y) / (SP_MOST_PLAN_PIXELS - 2 * MARGIN - 2), FINEST_PIXEL);
    *raster = (sp_raster_layout){{low.x - MARGIN * pixel, high.y + MARGIN * pixel, 0},
                                 {pixel, pixel},
                                 (int)(size.x / pixel) + 2 * MARGIN + 2,
                                 (int)(size.y / pixel) + 2 * MARGIN + 2};
    plan_canvas canvas = {raster, sp_new_zeroed(uint8_t, 4 * raster->columns * raster->rows),
                          .half_width = CLAMP(WIDEST_HALF / pixel, 1, HALF_WIDTH)};
    import->answer.image = (sp_image){raster->columns, raster->rows, canvas.pixels};
    sp_each(line, &import->lines) {
        choose_ink(&canvas, line->color);
        for (uint32_t i = 1; i < line->points.count; i++)
            draw_leg(&canvas, in_pixels(raster, line->points.items[i - 1]),
                     in_pixels(raster, line->points.items[i]));
    }
}

bool sp_answer_drawing(sp_survey_import *import) {
    if (import->lines.count == 0)
        return sp_survey_fail(import, "it has no lines");
    if (!sp_choose_projection(import, import->lines.items[0].points.items[0]))
        return false;
    sp_each(line, &import->lines) {
        if (!sp_project_points(import, line->points.items, line->points.count))
            return false;
    }
    sp_warn_of_left_out(import);
    leave_out_strays(import);
    sp_vec3 low = SP_NO_LOW;
    sp_vec3 high = SP_NO_HIGH;
    sp_each(line, &import->lines) sp_bound_points(&line->points, &low, &high);
    draw_lines(import, low, high);
    return true;
}

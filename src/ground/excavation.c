#include "ground/excavation.h"

#include "ground/lands.h"
#include "scene/drape.h"
#include "trace/parser.h"

enum {
    CELLS_ACROSS = 96,       // a pit, where the grid has room
    USUAL_SAMPLES = 1 << 20, // a grid is made finer only up to this
    MOST_SAMPLES = 1 << 23,  // and coarser beyond this
    MARGIN = 3,              // cells of level ground round a cut
};

#define USUAL_SLOPE 40.0

// A floor: a level rectangle with rounded corners, swept from one point to another.
typedef struct stroke {
    sp_vec3 from, to;
    double half_x, half_z, radius;
} stroke;

typedef struct cut {
    SP_ARRAY(stroke) strokes;
    double grade; // of the sides
    double cell;  // 0 chooses
    double width; // of its narrowest feature
} cut;

// Where a grid's samples lie along one axis.
typedef struct ruler {
    double start, spacing, count;
} ruler;

static double cut_height(const stroke *floor, double grade, double x, double z) {
    const sp_vec3 way = sp_subtract(floor->to, floor->from);
    const double squared = way.x * way.x + way.z * way.z;
    const double along = (x - floor->from.x) * way.x + (z - floor->from.z) * way.z;
    const sp_vec3 nearest =
        sp_vec3_mix(floor->from, floor->to, squared > 0 ? CLAMP(along / squared, 0, 1) : 0);
    const sp_vec3 beyond = {fmax(fabs(x - nearest.x) - floor->half_x, 0), 0,
                            fmax(fabs(z - nearest.z) - floor->half_z, 0)};
    return nearest.y + grade * fmax(sp_length(beyond) - floor->radius, 0);
}

// The box around a stroke whose sides rise to a height.
static sp_land reach_of(const stroke *floor, double grade, double height) {
    const sp_vec3 low = sp_vec3_min(floor->from, floor->to);
    const double side = floor->radius + fmax(height - low.y, 0) / grade;
    const sp_vec3 around = {floor->half_x + side, 0, floor->half_z + side};
    return (sp_land){NULL, sp_subtract(low, around),
                     sp_add(sp_vec3_max(floor->from, floor->to), around)};
}

static sp_land bounds_of(const cut *work, const sp_terrain *old, bool to_level) {
    sp_land all = {NULL, work->strokes.items[0].from, work->strokes.items[0].from};
    sp_each(floor, &work->strokes) {
        const double above = sp_terrain_height(to_level ? NULL : old, floor->from.x, floor->from.z);
        const sp_land one = reach_of(floor, work->grade, old && to_level ? old->origin[1] : above);
        all.low = sp_vec3_min(all.low, one.low);
        all.high = sp_vec3_max(all.high, one.high);
    }
    return all;
}

// It keeps the old samples where it can, so that ground which is not cut stays as it was.
static ruler extend(ruler old, double scale, double low, double high) {
    const double spacing = old.spacing * scale;
    const double first = fmin(floor((low - old.start) / spacing) - MARGIN, 0);
    const double last =
        fmax(ceil((high - old.start) / spacing) + MARGIN, ceil((old.count - 1) / scale));
    return (ruler){old.start + first * spacing, spacing, last - first + 1};
}

static bool fits(const ruler rulers[2], double samples) {
    return rulers[0].count * rulers[1].count <= samples &&
           fmax(rulers[0].count, rulers[1].count) <= SP_LARGEST_GRID;
}

// The old spacing times a power of two.
static bool lay_out(const cut *work, const sp_terrain *old, ruler rulers[2]) {
    const sp_land box = bounds_of(work, old, true);
    const sp_vec3 middle = work->strokes.items[0].from;
    const double wanted = fmax(work->cell > 0 ? work->cell : work->width / CELLS_ACROSS, 1e-3);
    const ruler x = old ? (ruler){old->origin[0], old->spacing[0], old->columns}
                        : (ruler){middle.x, work->cell > 0 ? wanted : 1, 1};
    const ruler z =
        old ? (ruler){old->origin[2], old->spacing[1], old->rows} : (ruler){middle.z, x.spacing, 1};
    double scale = 1;
    while (fmax(x.spacing, z.spacing) * scale > wanted)
        scale /= 2;
    while (true) {
        rulers[0] = extend(x, scale, box.low.x, box.high.x);
        rulers[1] = extend(z, scale, box.low.z, box.high.z);
        const bool is_finer = (scale < 1 || !old) && work->cell == 0;
        if (fits(rulers, is_finer ? USUAL_SAMPLES : MOST_SAMPLES))
            return true;
        if (work->cell > 0)
            return false;
        scale *= 2;
    }
}

static sp_range samples_of(ruler along, double low, double high) {
    return sp_samples_between((low - along.start) / along.spacing,
                              (high - along.start) / along.spacing, (int)along.count);
}

// Gives how many samples it lowered, or -1 if it would have to visit too many.
static double dig(sp_grid *grid, const ruler rulers[2], const cut *work, double level, double top) {
    double visits = 0;
    double lowered = 0;
    sp_each(floor, &work->strokes) {
        const sp_land box = reach_of(floor, work->grade, top);
        const sp_range columns = samples_of(rulers[0], box.low.x, box.high.x);
        const sp_range rows = samples_of(rulers[1], box.low.z, box.high.z);
        visits += (columns.last - columns.first + 1.0) * (rows.last - rows.first + 1.0);
        if (visits > SP_MOST_VISITS)
            return -1;
        for (int row = rows.first; row <= rows.last; row++)
            for (int column = columns.first; column <= columns.last; column++) {
                const double x = rulers[0].start + column * rulers[0].spacing;
                const double z = rulers[1].start + row * rulers[1].spacing;
                const float height = (float)(cut_height(floor, work->grade, x, z) - level);
                float *sample = sp_grid_at(grid, column, row);
                lowered += height < *sample;
                *sample = MIN(*sample, height);
            }
    }
    return lowered;
}

static sp_grid resample(const sp_terrain *old, const ruler rulers[2]) {
    const sp_grid grid = sp_grid_make((int)rulers[0].count, (int)rulers[1].count, 0);
    for (int row = 0; old && row < grid.rows; row++)
        for (int column = 0; column < grid.columns; column++)
            *sp_grid_at(&grid, column, row) =
                (float)(sp_terrain_height(old, rulers[0].start + column * rulers[0].spacing,
                                          rulers[1].start + row * rulers[1].spacing) -
                        old->origin[1]);
    return grid;
}

static void make(const sp_call *call, const cut *work, const sp_terrain *old, const char *recipe) {
    const double level = old ? old->origin[1] : 0;
    sp_land land = bounds_of(work, old, false);
    ruler rulers[2];
    if (level - land.low.y > SP_LARGEST_HEIGHT) {
        sp_reject(call, &call->args[0], SP_CODE_LIMIT, "it is deeper than the limit of %.0f %s",
                  SP_LENGTH(sp_parser_units(call->parser), SP_LARGEST_HEIGHT));
        return;
    }
    if (!lay_out(work, old, rulers)) {
        sp_reject(call, &call->args[SP_EXCAVATION_CELL], SP_CODE_LIMIT,
                  "this CELL takes the ground past the limit of %d heights, or %d a side",
                  MOST_SAMPLES, SP_LARGEST_GRID);
        return;
    }
    sp_grid grid = resample(old, rulers);
    const double lowered = dig(&grid, rulers, work, level, level + (old ? old->highest : 0));
    if (lowered < 0)
        sp_reject(call, &call->args[0], SP_CODE_LIMIT,
                  "cutting it would pass the limit of %.0f visits to heights", SP_MOST_VISITS);
    if (lowered == 0)
        sp_warn(call, &call->args[0], SP_CODE_OUT_OF_REACH,
                "nothing is dug: its floor is above the ground, or falls between the heights");
    if (lowered <= 0) {
        g_free(grid.values);
        return;
    }
    if (old && rulers[0].spacing > old->spacing[0])
        sp_warn(
            call, &call->args[0], SP_CODE_LIMIT,
            "to stay within %d heights the ground now has them %.3g %s apart, and loses what is "
            "finer; earlier cuts may be shallower, or gone",
            MOST_SAMPLES, SP_LENGTH(sp_parser_units(call->parser), rulers[0].spacing));
    land.terrain = sp_terrain_make(grid, (sp_vec3){rulers[0].start, level, rulers[1].start},
                                   (double[]){rulers[0].spacing, rulers[1].spacing});
    sp_keep_land(call->scene, recipe, &land);
}

// Releases the strokes.
static void excavate(const sp_call *call, cut *work) {
    const sp_terrain *old = sp_terrain_at(call->scene, call->scene->clock.now);
    const sp_sine_cosine slope =
        sp_sincos(sp_number_or(&call->args[SP_EXCAVATION_SLOPE], USUAL_SLOPE));
    work->grade = slope.sine / slope.cosine;
    work->cell = sp_number_or(&call->args[SP_EXCAVATION_CELL], 0);
    if (work->width == 0) {
        const sp_land box = bounds_of(work, old, false);
        work->width = fmin(box.high.x - box.low.x, box.high.z - box.low.z);
    }
    g_autoptr(GString) recipe = g_string_new(NULL);
    g_string_printf(recipe, "%" G_GUINT64_FORMAT "\n", old ? old->digest : 0);
    sp_call_write(call, recipe);
    if (sp_must_make_land(call, recipe->str))
        make(call, work, old, recipe->str);
    sp_release(&work->strokes);
}

void sp_excavate_box(sp_call *call) {
    const sp_vec3 low = sp_vec3_min(call->args[0].vector, call->args[1].vector);
    const sp_vec3 high = sp_vec3_max(call->args[0].vector, call->args[1].vector);
    const sp_vec3 middle = {(low.x + high.x) / 2, low.y, (low.z + high.z) / 2};
    cut work = {0};
    *sp_push(&work.strokes) = (stroke){middle, middle, high.x - middle.x, high.z - middle.z, 0};
    excavate(call, &work);
}

void sp_excavate_disc(sp_call *call) {
    const sp_vec3 centre = call->args[0].vector;
    cut work = {0};
    *sp_push(&work.strokes) = (stroke){centre, centre, .radius = call->args[1].number};
    excavate(call, &work);
}

// Six cells span a trench's floor.
void sp_excavate_path(sp_call *call) {
    const sp_polyline *line = &call->scene->paths.items[call->args[0].index]->line;
    const double width = call->args[1].number;
    cut work = {.width = width * CELLS_ACROSS / 6};
    for (uint32_t i = 1; i < line->count; i++)
        *sp_push(&work.strokes) =
            (stroke){line->points[i - 1], line->points[i], .radius = width / 2};
    excavate(call, &work);
}

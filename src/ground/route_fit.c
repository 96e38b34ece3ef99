// The beds of the routes are fixed first. Slopes run out from the beds to the untouched ground. On
// level ground, all that the slopes enclose is dug out or filled in; a terrain keeps whatever the
// slopes do not reach. Benches are cut last.
#include "ground/route_fit.h"

#include "base/error.h"
#include "base/random.h"
#include "ground/regrid.h"
#include "ground/roadbed.h"

enum { FEWEST_CELLS = 256, USUAL_CELLS = 1024, MOST_USUAL_CELLS = 2048, RIM_CELLS = 8 };

#define CELLS_A_ROAD 8.0 // cells across the narrowest road
#define FINEST_CELL 0.25 // metres, unless CELL is given
#define NEAR_ZERO 2.0    // metres; routes that come this near to height 0 lie on ground at 0
#define SPARE_RUN 1.1    // a slope ends a little past where a true cone would
#define PAD_GRADE 0.25   // the steepest that a pad may stand above or below a road beside it
#define FACE_SHARE 0.4   // of a bench's width that is face; the rest is berm
#define BENCH_DEPTH 0.6  // in bench heights; a shallower cut or fill of a terrain has lower benches

typedef struct route_extent {
    sp_vec3 low, high;
    double narrowest;
} route_extent;

static route_extent extent_of(const sp_routes *routes) {
    const sp_vec3 first = routes->items[0].line.points[0];
    route_extent all = {first, first, INFINITY};
    sp_each(route, routes) {
        all.narrowest = fmin(all.narrowest, route->width);
        for (uint32_t i = 0; i < route->line.count; i++) {
            all.low = sp_vec3_min(all.low, route->line.points[i]);
            all.high = sp_vec3_max(all.high, route->line.points[i]);
        }
    }
    return all;
}

// With survey heights, the outermost point is taken to be on untouched ground: the rim of a pit,
// the toe of a dump, or the gate.
static double usual_level(const sp_routes *routes, const route_extent *all) {
    if (all->low.y <= NEAR_ZERO && all->high.y >= -NEAR_ZERO)
        return 0;
    const sp_vec3 middle = sp_vec3_mix(all->low, all->high, 0.5);
    sp_vec3 outermost = routes->items[0].line.points[0];
    sp_each(route, routes) {
        for (const sp_vec3 *p = route->line.points; p < route->line.points + route->line.count; p++)
            if (sp_length_xz(sp_subtract(*p, middle)) >
                sp_length_xz(sp_subtract(outermost, middle)))
                outermost = *p;
    }
    return outermost.y;
}

static double usual_cell(double side, double narrowest) {
    const double across_road = narrowest / CELLS_A_ROAD;
    const double cell = CLAMP(side / USUAL_CELLS, across_road / 2, across_road);
    return fmax(CLAMP(cell, side / MOST_USUAL_CELLS, side / FEWEST_CELLS), FINEST_CELL);
}

// Widens an extent to where the routes' slopes meet a level.
static void widen(route_extent *all, const sp_routes *routes, double level, double grade) {
    sp_each(route, routes) {
        for (uint32_t i = 0; i < route->line.count; i++) {
            const sp_vec3 point = route->line.points[i];
            const double run = SPARE_RUN * fabs(point.y - level) / grade + sp_pad_radius(route);
            all->low = sp_vec3_min(all->low, sp_subtract(point, (sp_vec3){run, 0, run}));
            all->high = sp_vec3_max(all->high, sp_add(point, (sp_vec3){run, 0, run}));
        }
    }
}

static bool lay_out_level(sp_terrain_draft *site, const route_extent *all,
                          const sp_route_fit *works, char **error) {
    const sp_vec3 size = sp_subtract(all->high, all->low);
    const double side = fmax(size.x, size.z);
    const double cell = works->cell > 0 ? works->cell : usual_cell(side, all->narrowest);
    const double columns = ceil(size.x / cell) + 2 * RIM_CELLS;
    const double rows = ceil(size.z / cell) + 2 * RIM_CELLS;
    if (fmax(columns, rows) > SP_LARGEST_GRID)
        return sp_fail(error, "%.4g by %.4g cells is past the limit of %d a side; try CELL %.2g",
                       columns, rows, SP_LARGEST_GRID,
                       1.1 * side / SP_LARGEST_GRID / works->units.length);
    site->origin.x = all->low.x - RIM_CELLS * cell;
    site->origin.z = all->low.z - RIM_CELLS * cell;
    site->spacing[0] = site->spacing[1] = cell;
    sp_terrain_draft_open(site, (int)columns, (int)rows, NAN, SP_GROUND_SITE);
    return true;
}

// The old terrain's heights go to `before`, and the site's are not known yet.
static bool lay_out_on_terrain(sp_terrain_draft *site, sp_grid *before, const route_extent *all,
                               const sp_route_fit *works, char **error) {
    const sp_regridding wanted = {
        .low = all->low,
        .high = all->high,
        .margin = RIM_CELLS,
        .cell = works->cell > 0 ? works->cell : fmax(all->narrowest / CELLS_A_ROAD, FINEST_CELL),
        .is_cell_binding = works->cell > 0,
        .usual_samples = MOST_USUAL_CELLS * MOST_USUAL_CELLS};
    if (!sp_regrid(works->old, &wanted, site))
        return sp_fail(error,
                       "this CELL takes the ground past the limit of %d heights, or %d a side",
                       SP_MOST_REGRIDDED, SP_LARGEST_GRID);
    *before = site->ground;
    site->ground = sp_grid_make(before->columns, before->rows, NAN);
    return true;
}

// Lowers each sample to what a neighbour allows at `rise` a column: forwards or backwards through
// the grid, from the eight of its sixteen neighbours that have been passed. `aspect` is the spacing
// of the rows over that of the columns.
static void sweep(sp_grid *grid, float rise, float aspect, int direction) {
    static const int steps[][2] = {{-1, 0},  {0, -1}, {-1, -1}, {1, -1},
                                   {-2, -1}, {2, -1}, {-1, -2}, {1, -2}};
    int offsets[SP_COUNT_OF(steps)];
    float rises[SP_COUNT_OF(steps)];
    for (size_t k = 0; k < SP_COUNT_OF(steps); k++) {
        offsets[k] = direction * (steps[k][1] * grid->columns + steps[k][0]);
        const float down = (float)steps[k][1] * aspect;
        rises[k] = rise * sqrtf((float)(steps[k][0] * steps[k][0]) + down * down);
    }
    for (int row = 2; row < grid->rows - 2; row++) {
        float *at = direction > 0 ? sp_grid_at(grid, 2, row)
                                  : sp_grid_at(grid, grid->columns - 3, grid->rows - 1 - row);
        for (int column = 2; column < grid->columns - 2; column++, at += direction) {
            float least = *at;
            for (size_t k = SP_COUNT_OF(steps); k-- > 0;)
                least = MIN(least, at[offsets[k]] + rises[k]);
            *at = least;
        }
    }
}

// At each sample, the least over all known samples of factor·height + grade·distance. A factor of 1
// gives the highest that the ground can be without standing steeper than `grade` over a bed, -1
// gives minus the lowest, and 0 measures distance.
static sp_grid cones(const sp_terrain_draft *site, float factor, double grade) {
    sp_grid least = sp_grid_make(site->ground.columns, site->ground.rows, INFINITY);
    for (size_t i = 0; i < sp_grid_size(&least); i++)
        if (!isnan(site->ground.values[i]))
            least.values[i] = factor * site->ground.values[i];
    const float aspect = (float)(site->spacing[1] / site->spacing[0]);
    sweep(&least, (float)(grade * site->spacing[0]), aspect, 1);
    sweep(&least, (float)(grade * site->spacing[0]), aspect, -1);
    return least;
}

// The heights between which the ground can lie, within a grade of every bed.
typedef struct slope_envelope {
    sp_grid highest, minus_lowest;
} slope_envelope;

static slope_envelope envelope_of(const sp_terrain_draft *site, double grade) {
    return (slope_envelope){cones(site, 1, grade), cones(site, -1, grade)};
}

static bool allows(const slope_envelope *limits, size_t sample, double height) {
    return height <= limits->highest.values[sample] &&
           -height <= limits->minus_lowest.values[sample];
}

static void release_envelope(slope_envelope *limits) {
    free(limits->highest.values);
    free(limits->minus_lowest.values);
}

static void lay_pad(sp_terrain_draft *site, const slope_envelope *limits, sp_vec3 end,
                    double radius) {
    const sp_grid *ground = &site->ground;
    const sp_vec3 at = sp_subtract(end, site->origin);
    const sp_vec3 around = {radius, 0, radius};
    const sp_sample_rect rect =
        sp_samples_within(site, sp_subtract(at, around), sp_add(at, around));
    const float *middle = sp_grid_at(ground, (int)round(at.x / site->spacing[0]),
                                     (int)round(at.z / site->spacing[1]));
    if (!(fabs(*middle - at.y) <= sp_widest_spacing(site)))
        return; // this end is in the air
    for (int row = rect.rows.first; row <= rect.rows.last; row++)
        for (int column = rect.columns.first; column <= rect.columns.last; column++) {
            float *height = sp_grid_at(ground, column, row);
            if (isnan(*height) && allows(limits, (size_t)(height - ground->values), at.y) &&
                sp_length_xz(sp_subtract(sp_sample_place(site, column, row), at)) <= radius)
                *height = (float)at.y;
        }
}

static void lay_pads(sp_terrain_draft *site, const sp_routes *routes) {
    slope_envelope limits = envelope_of(site, PAD_GRADE);
    sp_each(route, routes) {
        lay_pad(site, &limits, route->line.points[0], sp_pad_radius(route));
        lay_pad(site, &limits, route->line.points[route->line.count - 1], sp_pad_radius(route));
    }
    release_envelope(&limits);
}

typedef SP_ARRAY(uint32_t) sample_list;

// Flood fill: marks in `reached` all that `open` samples connect to `front`, and releases `front`.
static void flood(const sp_grid *grid, sample_list *front, const bool *open, bool *reached) {
    const uint32_t down = (uint32_t)grid->columns;
    while (front->count > 0) {
        const uint32_t sample = front->items[--front->count];
        const uint32_t around[] = {sample - down, sample + down, sample - 1, sample + 1};
        for (const uint32_t *next = around; next < around + SP_COUNT_OF(around); next++)
            if (*next < sp_grid_size(grid) && !reached[*next] && open[*next]) {
                reached[*next] = true;
                *sp_push(front) = *next;
            }
    }
    sp_release(front);
}

// Floods in from the border, as far as the slopes. The flood crosses level roads too.
static void meet_level_ground(sp_terrain_draft *site, const slope_envelope *limits) {
    const sp_grid *ground = &site->ground;
    const size_t count = sp_grid_size(ground);
    SP_AUTOFREE bool *open = sp_new_zeroed(bool, count);
    SP_AUTOFREE bool *reached = sp_new_zeroed(bool, count);
    for (size_t i = 0; i < count; i++)
        open[i] = allows(limits, i, 0);
    sample_list front = {0};
    *sp_push(&front) = 0;
    flood(ground, &front, open, reached);
    for (size_t i = 0; i < count; i++)
        if (reached[i] && isnan(ground->values[i])) {
            ground->values[i] = 0;
            site->kinds[i] = SP_GROUND_LEVEL;
        }
    sp_grid_set_border(&site->ground, 0);
}

// Floods out from the beds, over the ground that stands too high or lies too low for their slopes.
// Between beds that are too close for the slopes, the heights stay unknown.
static void meet_terrain(sp_terrain_draft *site, const slope_envelope *limits,
                         const sp_grid *before) {
    float *heights = site->ground.values;
    const size_t count = sp_grid_size(before);
    SP_AUTOFREE bool *open = sp_new_zeroed(bool, count);
    SP_AUTOFREE bool *reached = sp_new_zeroed(bool, count);
    sample_list front = {0};
    for (uint32_t i = 0; i < count; i++) {
        open[i] = !allows(limits, i, before->values[i]);
        reached[i] = !isnan(heights[i]);
        if (reached[i])
            *sp_push(&front) = i;
    }
    flood(before, &front, open, reached);
    for (size_t i = 0; i < count; i++) {
        const float lowest = -limits->minus_lowest.values[i];
        const float highest = limits->highest.values[i];
        if (reached[i])
            site->kinds[i] = SP_GROUND_SITE;
        if (!reached[i])
            heights[i] = before->values[i];
        else if (isnan(heights[i]) && lowest <= highest)
            heights[i] = CLAMP(before->values[i], lowest, highest);
    }
}

// Smooth noise from -1 to 1, with a feature for each unit of x and z, which are not negative.
static double noise(double x, double z) {
    double corners[4];
    for (uint64_t i = 0; i < 4; i++) {
        const uint64_t place = ((uint64_t)x + i % 2) << 32 | ((uint64_t)z + i / 2);
        corners[i] = (double)(sp_hash_word(0, place) >> 48) / (1 << 15) - 1;
    }
    const double across = sp_fade(0, 1, x - floor(x));
    return sp_mix(sp_mix(corners[0], corners[1], across), sp_mix(corners[2], corners[3], across),
                  sp_fade(0, 1, z - floor(z)));
}

// A height on an even slope, moved onto a flight of faces and berms. The berms are at whole
// benches from the level, and wander as blasted rock does.
static double benched(double height, double x, double z, double bench) {
    const double wander =
        0.16 * noise(x / (5 * bench), z / (5 * bench)) + 0.06 * noise(x / bench, z / bench);
    const double flights = height / bench + wander;
    const double below = floor(flights);
    return bench * (below + sp_fade(0.5 - FACE_SHARE / 2, 0.5 + FACE_SHARE / 2, flights - below));
}

// Benches fade out beside the beds, on gentle or low slopes, and towards the terrain that was there
// `before`, if any. `clear` is the distance from the nearest bed.
static void cut_benches(sp_terrain_draft *site, const sp_grid *clear, const sp_grid *before,
                        double bench, double grade) {
    const sp_grid *ground = &site->ground;
    SP_AUTOFREE float *even = sp_duplicate(ground->values, sp_grid_size(ground) * sizeof *even);
    const int down = ground->columns;
    const double aspect = site->spacing[1] / site->spacing[0];
    for (int row = 1; row < ground->rows - 1; row++)
        for (int column = 1; column < ground->columns - 1; column++) {
            float *height = sp_grid_at(ground, column, row);
            const float *at = even + (height - ground->values);
            const double steepness =
                sp_length_xz((sp_vec3){at[1] - at[-1], 0, (at[down] - at[-down]) / aspect}) /
                (2 * site->spacing[0]);
            const double depth = before ? fabsf(*at - *sp_grid_at(before, column, row)) : INFINITY;
            const double share = sp_fade(0, bench / grade / 2, *sp_grid_at(clear, column, row)) *
                                 sp_fade(0.1 * grade, 0.4 * grade, steepness) *
                                 sp_fade(0, BENCH_DEPTH * bench, depth);
            const sp_vec3 place = sp_sample_place(site, column, row);
            if (share > 0)
                *height = (float)sp_mix(*at, benched(*at, place.x, place.z, bench), share);
        }
}

// `before` is NULL for level ground.
static void shape(sp_terrain_draft *site, const sp_routes *routes, const sp_grid *before,
                  double bench, double grade) {
    lay_pads(site, routes);
    const sp_grid clear = cones(site, 0, 1);
    slope_envelope limits = envelope_of(site, grade);
    if (before)
        meet_terrain(site, &limits, before);
    else
        meet_level_ground(site, &limits);
    release_envelope(&limits);
    sp_grid_fill(&site->ground);
    if (bench / grade >= 3 * sp_widest_spacing(site)) // the grid cannot show narrower benches
        cut_benches(site, &clear, before, bench, grade);
    free(clear.values);
}

// Slopes on a terrain seldom run as far as the level ground, so the box is that of the routes.
static sp_land land_of(sp_terrain_draft *site, const route_extent *paths, const route_extent *all,
                       bool is_on_terrain) {
    if (is_on_terrain)
        return (sp_land){sp_design_grid_make(site), paths->low, paths->high};
    sp_terrain *terrain = sp_terrain_make(site);
    return (sp_land){terrain,
                     {all->low.x, site->origin.y + terrain->lowest, all->low.z},
                     {all->high.x, site->origin.y + terrain->highest, all->high.z}};
}

bool sp_fit_routes(const sp_routes *routes, const sp_route_fit *works, sp_land *land,
                   char **error) {
    const route_extent paths = extent_of(routes);
    const sp_sine_cosine slope = sp_sincos(works->slope);
    const double grade = slope.sine / slope.cosine;
    const double level = works->old            ? works->old->origin[1]
                         : isnan(works->level) ? usual_level(routes, &paths)
                                               : works->level;
    if (fmax(paths.high.y - level, level - paths.low.y) > SP_LARGEST_HEIGHT)
        return sp_fail(error, "one is past the limit of %g %s from the level ground",
                       SP_LENGTH(works->units, SP_LARGEST_HEIGHT));
    route_extent all = paths;
    widen(&all, routes, level + (works->old ? works->old->lowest : 0), grade);
    widen(&all, routes, level + (works->old ? works->old->highest : 0), grade);
    sp_terrain_draft site = {.origin.y = level};
    sp_grid before = {0};
    if (!(works->old ? lay_out_on_terrain(&site, &before, &all, works, error)
                     : lay_out_level(&site, &all, works, error)))
        return false;
    const bool laid = sp_lay_beds(&site, routes);
    if (laid) {
        shape(&site, routes, works->old ? &before : NULL, works->bench, grade);
        *land = land_of(&site, &paths, &all, works->old != NULL);
    } else {
        sp_fail(error, "they overlap past the limit for cells of %.2g %s; try a larger CELL",
                SP_LENGTH(works->units, sp_widest_spacing(&site)));
        sp_terrain_draft_release(&site);
    }
    free(before.values);
    return laid;
}

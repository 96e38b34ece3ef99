#include "ground/shape_argument.h"

#include "ground/design.h"
#include "ground/ground.h"
#include "ground/lands.h"
#include "ground/reshaping.h"
#include "scene/crs.h"
#include "scene/layout.h"
#include "scene/references.h"
#include "trace/parser.h"

enum { MOST_CORNERS = 2000 };

#define USUAL_SLOPE 40.0
#define CELLS_ACROSS 64.0  // a pit or a pad, with its sides
#define MOST_ACROSS 512.0  // the same, to follow steep or shallow sides
#define CELLS_A_TRENCH 8.0 // across the floor of a path
#define CELLS_A_SIDE 3.0
#define FEWEST_ACROSS 3.0
#define WORKING_CELL 0.25 // metres, so that a bucket's bite shows
#define FINEST_CELL 1e-3

enum { BOX, DISC, POLYGON, PATH, SURFACE };

// The options that may follow a shape are not a surface's name, unless they are in quotes.
static bool read_surface_name(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    const uint32_t start = cursor->at;
    if (sp_take_word(cursor, "SLOPE|LIFT|VOLUME|CELL") < 0)
        return sp_name.read(cursor, type, value);
    cursor->at = start;
    return sp_expect(cursor, type->description);
}

static const sp_type surface_name = {.description = "a surface's name", .read = read_surface_name};

static const sp_signature forms[] = {
    [BOX] = {SP_NAMED("BOX", "p", sp_point), SP_VALUE("q", sp_point)},
    [DISC] = {SP_NAMED("DISC", "centre", sp_point), SP_VALUE("r", sp_length_or_zero)},
    [POLYGON] = {SP_NAMED("POLYGON", "points", sp_points)},
    [PATH] = {SP_NAMED("PATH", "name", sp_path_name), SP_VALUE("width", sp_positive_length)},
    [SURFACE] = {SP_NAMED("SURFACE", "file", sp_file), SP_MAYBE("name", surface_name)},
    {{0}}};

const sp_type sp_floor_shape = {.description = "a shape", .read = sp_read_compound, .forms = forms};
const sp_type sp_side_slope = {"an angle", sp_read_number, 2, 80, "from 2 to 80", NULL};

// A design surface has sides only if the statement gives them a SLOPE.
static sp_design_sides sides_of_design(sp_scene *scene, const sp_shape_request *request) {
    if (!request->slope->given)
        return (sp_design_sides){0};
    const sp_terrain *terrain = sp_ground_now(scene);
    const sp_sine_cosine slope = sp_sincos(request->slope->number);
    const double farthest = !terrain ? 0 : request->is_cut ? terrain->highest : terrain->lowest;
    return (sp_design_sides){(request->is_cut ? 1 : -1) * slope.sine / slope.cosine,
                             sp_terrain_level(terrain) + farthest};
}

// NULL if the call is rejected.
static const sp_land *read_design(const sp_call *call, const sp_shape_request *request) {
    sp_scene *scene = call->scene;
    const sp_value *name = &request->floor->parts[0];
    const sp_value *surface = &request->floor->parts[1];
    const char *choice = surface->given ? sp_intern(scene, surface->text) : NULL;
    const sp_survey_answer *file =
        sp_read_site_file(call, name, (sp_survey_request){SP_READ_SURFACE, .choice = choice});
    const sp_design_sides sides = sides_of_design(scene, request);
    SP_AUTOFREE char *recipe =
        sp_format("design %p %a %a", (const void *)file, sides.grade, sides.ground);
    const sp_land *known = sp_find_land(scene->ground, recipe);
    if (known || !sp_allow_heights(call, 0))
        return known;
    const sp_survey survey = {.scale = 1, .units = sp_parser_units(call->parser)};
    SP_AUTOFREE char *error = NULL;
    sp_land land;
    sp_lock_release(&scene->lock);
    const bool is_made = !file->error && sp_design_from_file(file, &survey, sides, &land, &error);
    sp_lock_acquire(&scene->lock);
    if (is_made)
        return sp_keep_land(scene, recipe, &land);
    sp_reject(call, name, SP_CODE_BAD_FILE, "cannot load '%.*s': %s", SP_QUOTE(name->text),
              file->error ? file->error : error);
    return NULL;
}

static sp_ground_shape *design_shape(const sp_call *call, const sp_shape_request *request) {
    const sp_land *land = read_design(call, request);
    if (!land)
        return NULL;
    sp_check_near_survey(call, &request->floor->parts[0], land->low, land->high);
    sp_ground_shape *shape = sp_grid_shape(request->is_cut, land->terrain);
    shape->width = fmin(land->high.x - land->low.x, land->high.z - land->low.z);
    return shape;
}

static sp_ground_shape *shape_of(const sp_call *call, const sp_shape_request *request) {
    const sp_shape_sides sides = {request->is_cut, sp_number_or(request->slope, USUAL_SLOPE)};
    const sp_value *parts = request->floor->parts;
    switch (request->floor->choice) {
    case BOX: return sp_box_shape(sides, parts[0].vector, parts[1].vector);
    case DISC: return sp_disc_shape(sides, parts[0].vector, parts[1].number);
    case PATH:
        return sp_path_shape(sides, &call->scene->paths.items[parts[0].index]->line,
                             parts[1].number);
    case SURFACE: return design_shape(call, request);
    default: break;
    }
    if (parts[0].count > MOST_CORNERS) {
        sp_reject(call, request->floor, SP_CODE_LIMIT,
                  "the polygon is past the limit of %d corners", MOST_CORNERS);
        return NULL;
    }
    sp_ground_shape *shape = sp_polygon_shape(sides, parts[0].points, parts[0].count);
    if (!shape)
        sp_reject(call, request->floor, SP_CODE_BAD_ARGUMENT,
                  "the polygon has no area; give three or more corners, in order round it");
    return shape;
}

// How far the sides run from the floor, where the shape is deepest among a few places.
static double run_of(const sp_ground_shape *shape, const sp_terrain *terrain) {
    enum { STEPS = 4 };
    double depth = 0;
    for (int row = 0; row <= STEPS; row++)
        for (int column = 0; column <= STEPS; column++) {
            const sp_vec3 floor = sp_nearest_on_floor(
                shape, (sp_vec3){sp_mix(shape->low.x, shape->high.x, (double)column / STEPS), 0,
                                 sp_mix(shape->low.z, shape->high.z, (double)row / STEPS)});
            depth = fmax(depth, sp_shape_sign(shape) *
                                    (sp_terrain_height(terrain, floor.x, floor.z) - floor.y));
        }
    return depth / shape->grade;
}

// Sets the cell that suits a shape, or a wider cell if the shape is large. Returns its tiles.
static uint32_t choose_cell(sp_ground_shape *shape, const sp_shape_request *request,
                            const sp_terrain *terrain) {
    const double run = shape->grid ? 0 : run_of(shape, terrain);
    const double across = shape->width + 2 * run;
    shape->cell =
        fmin(request->floor->choice == PATH ? shape->width / CELLS_A_TRENCH : across / CELLS_ACROSS,
             fmax(run / CELLS_A_SIDE, across / MOST_ACROSS));
    if (request->floor->choice == PATH)
        shape->cell = fmax(shape->cell, shape->width / CELLS_ACROSS);
    shape->cell =
        fmax(request->is_lifted ? fmin(shape->cell, WORKING_CELL) : shape->cell, FINEST_CELL);
    while (2 * shape->cell <= across / FEWEST_ACROSS &&
           sp_count_shape_tiles(shape, terrain, SP_USUAL_SHAPE_TILES) > SP_USUAL_SHAPE_TILES)
        shape->cell *= 2;
    return sp_count_shape_tiles(shape, terrain, SP_MOST_SHAPE_TILES);
}

static bool is_within_limits(const sp_call *call, const sp_shape_request *request,
                             sp_ground_shape *shape) {
    const sp_terrain *terrain = sp_ground_now(call->scene);
    const double level = sp_terrain_level(terrain);
    if (fmax(level - shape->low.y, shape->high.y - level) > SP_LARGEST_HEIGHT) {
        sp_reject(call, request->floor, SP_CODE_LIMIT,
                  "it is past the limit of %.0f %s from the level ground",
                  SP_LENGTH(sp_parser_units(call->parser), SP_LARGEST_HEIGHT));
        return false;
    }
    const bool has_cell = request->cell && request->cell->given;
    shape->cell = has_cell ? fmax(request->cell->number, FINEST_CELL) : 0;
    const uint32_t tiles = has_cell ? sp_count_shape_tiles(shape, terrain, SP_MOST_SHAPE_TILES)
                                    : choose_cell(shape, request, terrain);
    if (tiles <= SP_MOST_SHAPE_TILES)
        return sp_allow_heights(call, (size_t)tiles * SP_TILE_SAMPLES);
    sp_reject(call, has_cell ? request->cell : request->floor, SP_CODE_LIMIT,
              "%s takes the ground past the limit of %d heights for one shape",
              has_cell ? "this CELL" : "it", SP_MOST_SHAPE_TILES * SP_TILE_CELLS * SP_TILE_CELLS);
    return false;
}

sp_ground_shape *sp_make_shape(const sp_call *call, const sp_shape_request *request) {
    sp_ground_shape *shape = shape_of(call, request);
    if (!shape)
        return NULL;
    shape->keeps_floor_coarse = !request->is_lifted;
    if (is_within_limits(call, request, shape))
        return sp_keep_shape(call->scene, shape);
    sp_shape_free(shape);
    return NULL;
}

void sp_layout_shape(sp_scene *scene, sp_ground_shape *shape) {
    const sp_terrain *terrain = sp_ground_now(scene);
    const sp_work_left left = sp_measure_work(shape, terrain);
    if (left.volume == 0)
        return;
    sp_layout_ground(scene, terrain, left.low, left.high);
    const sp_vec3 floor = sp_nearest_on_floor(shape, sp_vec3_mix(left.low, left.high, 0.5));
    sp_layout_point(scene, floor);
}

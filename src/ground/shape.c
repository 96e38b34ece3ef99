#include "ground/shape.h"

#include "base/lifetimes.h"
#include "base/random.h"
#include "ground/grid.h"
#include "ground/shape_work.h"

#define FLAT 1e-6 // metres by which a polygon's corners may miss one plane

static sp_ground_shape *new_shape(sp_shape_sides sides) {
    const sp_sine_cosine slope = sp_sincos(sides.slope);
    const sp_ground_shape shape = {.is_cut = sides.is_cut,
                                   .grade = slope.sine / slope.cosine,
                                   .low = {INFINITY, INFINITY, INFINITY},
                                   .high = {-INFINITY, -INFINITY, -INFINITY},
                                   .width = INFINITY,
                                   .digest = SP_HASH_VALUES(0, sides.is_cut, sides.slope)};
    return sp_duplicate(&shape, sizeof shape);
}

static void add_stroke(sp_ground_shape *shape, sp_stroke stroke) {
    const sp_vec3 around = {stroke.half_x + stroke.radius, 0, stroke.half_z + stroke.radius};
    *sp_push(&shape->strokes) = stroke;
    shape->low = sp_vec3_min(shape->low, sp_subtract(sp_vec3_min(stroke.from, stroke.to), around));
    shape->high = sp_vec3_max(shape->high, sp_add(sp_vec3_max(stroke.from, stroke.to), around));
    shape->width = 2 * fmin(around.x, around.z);
    shape->is_flat = sp_vec3_equal(stroke.from, stroke.to);
    shape->digest = sp_hash_bytes(shape->digest, &stroke, sizeof stroke);
}

sp_ground_shape *sp_box_shape(sp_shape_sides sides, sp_vec3 corner, sp_vec3 opposite) {
    const sp_vec3 low = sp_vec3_min(corner, opposite);
    const sp_vec3 high = sp_vec3_max(corner, opposite);
    const sp_vec3 middle = {(low.x + high.x) / 2, sides.is_cut ? low.y : high.y,
                            (low.z + high.z) / 2};
    sp_ground_shape *shape = new_shape(sides);
    add_stroke(shape, (sp_stroke){middle, middle, high.x - middle.x, high.z - middle.z, 0});
    return shape;
}

sp_ground_shape *sp_disc_shape(sp_shape_sides sides, sp_vec3 centre, double radius) {
    sp_ground_shape *shape = new_shape(sides);
    add_stroke(shape, (sp_stroke){centre, centre, .radius = radius});
    return shape;
}

sp_ground_shape *sp_path_shape(sp_shape_sides sides, const sp_polyline *line, double width) {
    sp_ground_shape *shape = new_shape(sides);
    for (uint32_t i = 1; i < line->count; i++)
        add_stroke(shape, (sp_stroke){line->points[i - 1], line->points[i], .radius = width / 2});
    return shape;
}

static double plane_height(const sp_ground_shape *shape, sp_vec3 point) {
    return shape->centre.y + sp_dot(shape->rise, sp_subtract(point, shape->centre));
}

// Newell's sum gives the normal of the best plane, and the normal's y is twice the area in plan.
sp_ground_shape *sp_polygon_shape(sp_shape_sides sides, const sp_vec3 *points, uint32_t count) {
    sp_vec3 normal = {0};
    sp_vec3 offsets = {0};
    double perimeter = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sp_vec3 from = sp_subtract(points[i], points[0]);
        const sp_vec3 to = sp_subtract(points[(i + 1) % count], points[0]);
        normal = sp_add(normal, sp_cross(from, to));
        offsets = sp_add(offsets, from);
        perimeter += sp_length_xz(sp_subtract(to, from));
    }
    if (!(fabs(normal.y) > 1e-9 * perimeter * perimeter))
        return NULL;
    sp_ground_shape *shape = new_shape(sides);
    shape->centre = sp_add(points[0], sp_times(offsets, 1.0 / count));
    shape->rise = (sp_vec3){-normal.x / normal.y, 0, -normal.z / normal.y};
    shape->width = 2 * fabs(normal.y) / perimeter;
    shape->is_flat = true;
    shape->digest = sp_hash_bytes(shape->digest, points, count * sizeof *points);
    for (uint32_t i = 0; i < count; i++) {
        *sp_push(&shape->polygon) = points[i];
        shape->low = sp_vec3_min(shape->low, points[i]);
        shape->high = sp_vec3_max(shape->high, points[i]);
        shape->is_flat &= fabs(points[i].y - plane_height(shape, points[i])) < FLAT;
    }
    return shape;
}

sp_ground_shape *sp_grid_shape(bool is_cut, const sp_terrain *grid) {
    sp_ground_shape *shape = new_shape((sp_shape_sides){is_cut, 45});
    shape->grid = grid;
    shape->low = sp_add(sp_vec3_load(grid->origin), (sp_vec3){0, grid->lowest, 0});
    shape->high = sp_add(sp_vec3_load(grid->origin),
                         (sp_vec3){(grid->columns - 1) * grid->spacing[0], grid->highest,
                                   (grid->rows - 1) * grid->spacing[1]});
    shape->cell = fmax(grid->spacing[0], grid->spacing[1]);
    shape->digest = sp_hash_word(shape->digest, grid->digest);
    return shape;
}

sp_ground_shape *sp_ramped_shape(const sp_ground_shape *whole, const sp_haul_ramp *ramp) {
    sp_ground_shape *shape = sp_duplicate(whole, sizeof *whole);
    memset(&shape->strokes, 0, sizeof shape->strokes);
    memset(&shape->polygon, 0, sizeof shape->polygon);
    sp_each(stroke, &whole->strokes) {
        *sp_push(&shape->strokes) = *stroke;
    }
    sp_each(corner, &whole->polygon) {
        *sp_push(&shape->polygon) = *corner;
    }
    shape->tiles = NULL;
    shape->ramp = ramp;
    shape->digest = sp_hash_bytes(shape->digest, ramp, sizeof *ramp);
    return shape;
}

void sp_shape_free(sp_ground_shape *shape) {
    sp_forget_shape_tiles(shape);
    sp_release(&shape->strokes);
    sp_release(&shape->polygon);
    free(shape);
}

// From here on, heights are multiplied by the shape's sign, so that every shape is a cut.

// The point of a floor that is nearest in plan, and how far outside the floor a place is.
typedef struct floor_point {
    sp_vec3 point;
    double outside; // negative inside a box, a disc or a polygon
} floor_point;

// Where a place is along a line in plan: 0 at `from` and 1 at `to`.
static double share_along(sp_vec3 from, sp_vec3 to, sp_vec3 place) {
    const sp_vec3 way = sp_subtract(to, from);
    const double squared = way.x * way.x + way.z * way.z;
    return squared > 0 ? ((place.x - from.x) * way.x + (place.z - from.z) * way.z) / squared : 0;
}

static sp_vec3 nearest_between(sp_vec3 from, sp_vec3 to, sp_vec3 place) {
    const double share = share_along(from, to, place);
    return sp_vec3_mix(from, to, CLAMP(share, 0, 1));
}

static floor_point nearest_on_stroke(const sp_stroke *stroke, sp_vec3 place) {
    const sp_vec3 middle = nearest_between(stroke->from, stroke->to, place);
    const sp_vec3 away = sp_subtract(place, middle);
    const sp_vec3 beyond = {away.x - CLAMP(away.x, -stroke->half_x, stroke->half_x), 0,
                            away.z - CLAMP(away.z, -stroke->half_z, stroke->half_z)};
    const double distance = sp_length_xz(beyond);
    const double within = fmax(fabs(away.x) - stroke->half_x, fabs(away.z) - stroke->half_z);
    const double outside = distance + fmin(within, 0) - stroke->radius;
    place.y = middle.y;
    return (floor_point){
        outside > 0 ? sp_subtract(place, sp_times(beyond, outside / distance)) : place, outside};
}

// Inside a polygon that is not flat, the floor leaves the best plane as the nearest edges do.
static floor_point nearest_on_polygon(const sp_ground_shape *shape, sp_vec3 place) {
    floor_point nearest = {place, INFINITY};
    bool is_inside = false;
    double weights = 0;
    double offset = 0;
    sp_vec3 from = *sp_last(&shape->polygon);
    sp_each(to, &shape->polygon) {
        const sp_vec3 point = nearest_between(from, *to, place);
        const double distance = sp_length_xz(sp_subtract(place, point));
        if (distance < nearest.outside)
            nearest = (floor_point){point, distance};
        weights += 1 / (distance * distance + FLAT);
        offset += (point.y - plane_height(shape, point)) / (distance * distance + FLAT);
        is_inside ^= (from.z > place.z) != (to->z > place.z) &&
                     place.x < sp_mix(from.x, to->x, (place.z - from.z) / (to->z - from.z));
        from = *to;
    }
    place.y = plane_height(shape, place) + offset / weights;
    return is_inside ? (floor_point){place, -nearest.outside} : nearest;
}

static floor_point nearest_on(const sp_ground_shape *shape, sp_vec3 place) {
    floor_point nearest = {place, INFINITY};
    sp_each(stroke, &shape->strokes) {
        const floor_point found = nearest_on_stroke(stroke, place);
        nearest = found.outside < nearest.outside ? found : nearest;
    }
    return shape->polygon.count > 0 ? nearest_on_polygon(shape, place) : nearest;
}

sp_vec3 sp_nearest_on_floor(const sp_ground_shape *shape, sp_vec3 point) {
    if (!shape->grid)
        return nearest_on(shape, point).point;
    point = sp_vec3_max(shape->low, sp_vec3_min(shape->high, point));
    return (sp_vec3){point.x, sp_terrain_height(shape->grid, point.x, point.z), point.z};
}

static double side_height(const sp_ground_shape *shape, double floor, double outside) {
    return sp_shape_sign(shape) * floor + shape->grade * fmax(outside, 0);
}

// The disc around a tile.
typedef struct tile_disc {
    sp_vec3 centre;
    double radius;
} tile_disc;

static tile_disc disc_of(const sp_tile_place *place) {
    const sp_vec3 half = {place->cell[0] * SP_TILE_CELLS / 2, 0,
                          place->cell[1] * SP_TILE_CELLS / 2};
    return (tile_disc){{place->x + half.x, 0, place->z + half.z}, sp_length_xz(half)};
}

static double deepest_of_stroke(const sp_ground_shape *shape, const sp_stroke *stroke,
                                tile_disc disc) {
    const double outside = nearest_on_stroke(stroke, disc.centre).outside - disc.radius;
    return fmin(side_height(shape, stroke->from.y, outside),
                side_height(shape, stroke->to.y, outside));
}

// A large tile is only tested against the grid's edges.
static bool misses_grid(const sp_terrain *grid, const sp_tile_place *place) {
    enum { MOST_TESTED = 4096 };
    const double across = (place->x - grid->origin[0]) / grid->spacing[0];
    const double down = (place->z - grid->origin[2]) / grid->spacing[1];
    const sp_sample_range columns = sp_samples_between(
        across - 0.5, across + SP_TILE_CELLS * place->cell[0] / grid->spacing[0] + 0.5,
        grid->columns);
    const sp_sample_range rows = sp_samples_between(
        down - 0.5, down + SP_TILE_CELLS * place->cell[1] / grid->spacing[1] + 0.5, grid->rows);
    if (MAX(columns.last - columns.first, 0) * MAX(rows.last - rows.first, 0) > MOST_TESTED)
        return false;
    for (int row = rows.first; row <= rows.last; row++)
        for (int column = columns.first; column <= columns.last; column++)
            if (grid->kinds[row * grid->columns + column] == SP_GROUND_SITE)
                return false;
    return true;
}

sp_design_bound sp_bound_design(const sp_ground_shape *shape, const sp_tile_place *place) {
    const double sign = sp_shape_sign(shape);
    const double floor = shape->is_cut ? shape->low.y : shape->high.y;
    if (shape->grid)
        return (sp_design_bound){misses_grid(shape->grid, place) ? sign * INFINITY : floor, false};
    const tile_disc disc = disc_of(place);
    const double outside = nearest_on(shape, disc.centre).outside;
    double deepest =
        shape->polygon.count > 0 ? side_height(shape, floor, outside - disc.radius) : INFINITY;
    sp_each(stroke, &shape->strokes) {
        deepest = fmin(deepest, deepest_of_stroke(shape, stroke, disc));
    }
    return (sp_design_bound){sign * deepest, shape->is_flat && outside < -disc.radius};
}

// Lists the strokes that can be the deepest or the nearest somewhere in a tile.
static void find_strokes(const sp_ground_shape *shape, tile_disc disc, sp_indices *found) {
    const floor_point nearest = nearest_on(shape, disc.centre);
    const double height = side_height(shape, nearest.point.y, nearest.outside + disc.radius);
    for (uint32_t i = 0; i < shape->strokes.count; i++) {
        const sp_stroke *stroke = &shape->strokes.items[i];
        if (nearest_on_stroke(stroke, disc.centre).outside <= nearest.outside + 2 * disc.radius ||
            deepest_of_stroke(shape, stroke, disc) <= height)
            *sp_push(found) = i;
    }
}

// Only strokes where the path comes nearest count, so that the floor is level from side to side.
static bool comes_nearest(const sp_ground_shape *shape, const sp_stroke *stroke, sp_vec3 place) {
    const double share = share_along(stroke->from, stroke->to, place);
    if (share < 0)
        return stroke == shape->strokes.items;
    return share < 1 || stroke == sp_last(&shape->strokes) ||
           share_along(stroke[1].from, stroke[1].to, place) <= 0;
}

static double grid_height(const sp_ground_shape *shape, sp_vec3 place) {
    const sp_terrain *grid = shape->grid;
    const double column = round((place.x - grid->origin[0]) / grid->spacing[0]);
    const double row = round((place.z - grid->origin[2]) / grid->spacing[1]);
    const bool is_designed = column >= 0 && column < grid->columns && row >= 0 &&
                             row < grid->rows &&
                             grid->kinds[(int)row * grid->columns + (int)column] == SP_GROUND_SITE;
    return is_designed ? sp_shape_sign(shape) * sp_terrain_height(grid, place.x, place.z)
                       : INFINITY;
}

static double design_height(const sp_ground_shape *shape, const sp_indices *strokes,
                            sp_vec3 place) {
    if (shape->grid)
        return grid_height(shape, place);
    if (shape->polygon.count > 0) {
        const floor_point nearest = nearest_on_polygon(shape, place);
        return side_height(shape, nearest.point.y, nearest.outside);
    }
    double height = INFINITY;
    sp_each(number, strokes) {
        const sp_stroke *stroke = &shape->strokes.items[*number];
        if (!comes_nearest(shape, stroke, place))
            continue;
        const floor_point nearest = nearest_on_stroke(stroke, place);
        height = fmin(height, side_height(shape, nearest.point.y, nearest.outside));
    }
    return height;
}

static double world_height(const sp_ground_shape *shape, const sp_indices *strokes, sp_vec3 place) {
    const double sign = sp_shape_sign(shape);
    const sp_haul_ramp *ramp = shape->ramp;
    const double height = design_height(shape, strokes, place);
    if (!ramp)
        return sign * height;
    const double on_ramp = ramp->point.y + sp_dot(ramp->rise, sp_subtract(place, ramp->point));
    return sign * fmax(height, sign * on_ramp);
}

double sp_design_height(const sp_ground_shape *shape, sp_vec3 point) {
    sp_indices strokes = {0};
    if (shape->strokes.count > 0)
        find_strokes(shape, (tile_disc){point, 1e-6}, &strokes);
    const double height = world_height(shape, &strokes, point);
    sp_release(&strokes);
    return height;
}

void sp_sample_design(const sp_ground_shape *shape, const sp_tile_place *place, double level,
                      float design[SP_TILE_ROOM]) {
    sp_indices strokes = {0};
    if (shape->strokes.count > 0)
        find_strokes(shape, disc_of(place), &strokes);
    for (int i = 0; i < SP_TILE_ROOM; i++) {
        const div_t at = div(MIN(i, SP_TILE_SAMPLES - 1), SP_TILE_SIDE);
        const sp_vec3 point = {place->x + at.rem * place->cell[0], 0,
                               place->z + at.quot * place->cell[1]};
        design[i] = (float)(world_height(shape, &strokes, point) - level);
    }
    sp_release(&strokes);
}

// A design surface: the floor of a cut or the top of a fill, with sides that run on to the ground.
#pragma once

#include "base/array.h"
#include "ground/tiles.h"
#include "scene/polyline.h"

// A level rectangle with rounded corners, swept from one point to another.
typedef struct sp_stroke {
    sp_vec3 from, to;
    double half_x, half_z, radius;
} sp_stroke;

// The plane by which trucks enter an earthwork.
typedef struct sp_haul_ramp {
    sp_vec3 point;
    sp_vec3 rise; // of the height, along x and z
} sp_haul_ramp;

// A shape has strokes, a polygon or a grid. Free with sp_shape_free.
typedef struct sp_ground_shape {
    bool is_cut;
    double grade;                // of the sides
    SP_ARRAY(sp_stroke) strokes; // each starts where the last ends
    SP_ARRAY(sp_vec3) polygon;
    sp_vec3 centre, rise; // the plane that best fits the polygon
    bool is_flat;         // the floor is one plane
    // Where this grid is SP_GROUND_SITE, its heights are the design. It has no sides.
    const sp_terrain *grid;
    sp_vec3 low, high; // around the floor
    double width;      // of the floor, where it is narrowest
    uint64_t digest;
    const sp_haul_ramp *ramp; // NULL, or a plane that the design does not pass

    double cell;             // the widest spacing of the tiles that the shape is cut into
    bool keeps_floor_coarse; // the shape is dug at once, so a flat floor needs no fine tiles
    struct sp_shape_tile_entry *tiles; // see shape_work.c
    const struct sp_tile_cache *cache; // of the ground that the shape is worked in, or NULL
} sp_ground_shape;

// What the four forms have in common.
typedef struct sp_shape_sides {
    bool is_cut;
    double slope; // degrees
} sp_shape_sides;

// A box's floor is at its lower height for a cut, and at its upper height for a fill.
sp_ground_shape *sp_box_shape(sp_shape_sides sides, sp_vec3 corner, sp_vec3 opposite);
sp_ground_shape *sp_disc_shape(sp_shape_sides sides, sp_vec3 centre, double radius);
sp_ground_shape *sp_path_shape(sp_shape_sides sides, const sp_polyline *line, double width);
// NULL if the polygon has no area in plan.
sp_ground_shape *sp_polygon_shape(sp_shape_sides sides, const sp_vec3 *points, uint32_t count);
// The grid must last as long as the shape.
sp_ground_shape *sp_grid_shape(bool is_cut, const sp_terrain *grid);
// A copy that stops at a ramp. The ramp must last as long as the copy.
sp_ground_shape *sp_ramped_shape(const sp_ground_shape *whole, const sp_haul_ramp *ramp);
void sp_shape_free(sp_ground_shape *shape);

// Multiplying heights by this turns a fill into a cut.
static inline double sp_shape_sign(const sp_ground_shape *shape) {
    return shape->is_cut ? 1 : -1;
}

// What is known of a design over a tile, without sampling it.
typedef struct sp_design_bound {
    double deepest;   // the design is no lower, for a cut, or no higher
    bool is_on_floor; // the whole tile lies on a flat floor
} sp_design_bound;

sp_design_bound sp_bound_design(const sp_ground_shape *shape, const sp_tile_place *place);

// The design's height above `level` at each sample of a tile; infinite where the shape has none.
void sp_sample_design(const sp_ground_shape *shape, const sp_tile_place *place, double level,
                      float design[SP_TILE_ROOM]);

// The design's world height at one place; infinite where the shape has none.
double sp_design_height(const sp_ground_shape *shape, sp_vec3 point);

// The point of the floor that is nearest to a point in plan. All of a grid counts as floor.
sp_vec3 sp_nearest_on_floor(const sp_ground_shape *shape, sp_vec3 point);

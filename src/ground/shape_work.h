// Cutting or filling the ground to a design: all at once, or a volume at a time in lifts. A shape
// remembers what it has measured in each tile, so the work follows what has changed. These
// functions change only that memory, and need the scene's lock.
#pragma once

#include "ground/editor.h"
#include "ground/shape.h"

enum {
    SP_USUAL_SHAPE_TILES = 1 << 12, // a shape's cells are made wider to stay within this many
    SP_MOST_SHAPE_TILES = 1 << 15,
};

// How many tiles the shape would take with its `cell`; any number above `limit` if more than that.
uint32_t sp_count_shape_tiles(const sp_ground_shape *shape, const sp_terrain *terrain,
                              uint32_t limit);

// Whether a shape's sides could reach into a box in plan.
bool sp_shape_may_reach(const sp_ground_shape *shape, const sp_terrain *terrain, sp_vec3 low,
                        sp_vec3 high);

// What is left between the ground and a design.
typedef struct sp_work_left {
    double volume;
    double start;      // the world height at which the work goes on: the top of a cut's ground, or
                       // the bottom of a fill's
    sp_vec3 low, high; // in plan, around the tiles that have work left
} sp_work_left;

sp_work_left sp_measure_work(sp_ground_shape *shape, const sp_terrain *terrain);

// Moves the ground all the way to the design. `kind` must suit the shape.
const sp_terrain *sp_finish_shape(sp_terrain_editor *editor, const sp_terrain *terrain,
                                  sp_ground_shape *shape, sp_edit_kind kind, uint32_t cover);

// A cut or an embankment, which is worked a lift at a time.
typedef struct sp_lifted_shape {
    sp_ground_shape *shape;
    double lift;  // the height of each
    double datum; // the world height from which the lifts count
} sp_lifted_shape;

// The parts in which an earthwork is worked, so that trucks keep a way in and out.
typedef struct sp_work_stages {
    sp_lifted_shape before_ramp; // its shape is NULL if there is no ramp
    sp_lifted_shape rest;
} sp_work_stages;

// How an earthwork's front moves.
typedef struct sp_work_place {
    sp_vec3 from;                 // the front spreads from here
    const sp_work_stages *stages; // NULL for the earthwork's own lifts
} sp_work_place;

// Finds the ground that is left in the lift in hand, nearest in plan to `near`. False for none.
bool sp_find_front(const sp_lifted_shape *work, const sp_terrain *terrain, sp_vec3 near,
                   sp_vec3 *front);

// The world height at which the lift in hand ends.
double sp_lift_level(const sp_lifted_shape *work, const sp_terrain *terrain);

// Cuts or fills a volume, or all that is left, behind a front that spreads from a place.
const sp_terrain *sp_advance_front(sp_terrain_editor *editor, const sp_terrain *terrain,
                                   const sp_lifted_shape *work, sp_vec3 from, double volume);

// The same, through any stages that the place has.
const sp_terrain *sp_work_from(sp_terrain_editor *editor, const sp_terrain *terrain,
                               const sp_lifted_shape *work, sp_work_place place, double volume);

void sp_forget_shape_tiles(sp_ground_shape *shape);

// The shape that EXCAVATE, CUT and EMBANK take, and the tiles that the shape is given.
#pragma once

#include "ground/shape_work.h"
#include "trace/statement.h"

extern const sp_type sp_floor_shape, sp_side_slope;

typedef struct sp_shape_request {
    const sp_value *floor, *slope; // of the two types above
    const sp_value *cell;          // NULL if the statement has no CELL
    bool is_cut;
    bool is_lifted; // the shape is worked a lift at a time, and not made at once
} sp_shape_request;

// Makes a shape for the ground as it is now, which lasts as long as the trace. Past a limit,
// rejects the call and returns NULL.
sp_ground_shape *sp_make_shape(const sp_call *call, const sp_shape_request *request);

// Adds to the first view the ground that a shape has yet to move, and its floor.
void sp_layout_shape(sp_scene *scene, sp_ground_shape *shape);

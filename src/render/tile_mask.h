// A mask of screen tiles, so that a costly pass runs only where the pass can change anything.
#pragma once

#include "render/gpu.h"
#include "render/view.h"

enum { SP_TILE_PIXELS = 16 };

// An oriented box, perhaps sheared or flat, relative to the eye.
typedef struct sp_culling_box {
    sp_vec3 centre, half_edges[3];
} sp_culling_box;

// How far a box, grown by a margin, reaches from its centre along an axis.
static inline double sp_box_reach(const sp_culling_box *box, sp_vec3 axis, double margin) {
    for (int i = 0; i < 3; i++)
        margin += fabs(sp_dot(box->half_edges[i], axis));
    return margin;
}

typedef struct sp_clip_rectangle {
    float left, bottom, right, top; // in clip space
} sp_clip_rectangle;

typedef struct sp_tile_mask {
    sp_size size;
    int columns, rows;
    SP_ARRAY(bool) marks;
    SP_ARRAY(sp_clip_rectangle) rectangles;
    sp_vertex_array array;
} sp_tile_mask;

void sp_tiles_init(sp_tile_mask *tiles);
void sp_tiles_release(sp_tile_mask *tiles);

// Covers a picture of this size, with no tile marked.
void sp_tiles_reset(sp_tile_mask *tiles, sp_size size);

// Marks every tile that may show something within `margin` metres of the box.
void sp_tiles_mark(sp_tile_mask *tiles, const sp_camera *camera, const sp_culling_box *box,
                   double margin);

// These two draw rectangles with the program in use. Each rectangle is an instance of a strip of
// four vertices, with its sp_clip_rectangle as attribute 0.
void sp_tiles_draw(sp_tile_mask *tiles, bool marked);
void sp_tiles_draw_fullscreen(sp_tile_mask *tiles);

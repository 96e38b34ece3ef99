// A coarse grid over the picture, so that a costly pass runs only where it can change anything.
#pragma once

#include "base/array.h"
#include "render/camera.h"

#include <glad/gl.h>

// A box, perhaps sheared or flat, placed from the eye.
typedef struct sp_block {
    sp_vec3 centre, half_edges[3];
} sp_block;

typedef struct sp_rectangle {
    float left, bottom, right, top; // from -1 to 1
} sp_rectangle;

typedef struct sp_tiles {
    sp_size size;
    int columns, rows;
    SP_ARRAY(bool) marks;
    SP_ARRAY(sp_rectangle) rectangles;
    GLuint vertex_array, buffer;
} sp_tiles;

void sp_tiles_init(sp_tiles *tiles);
void sp_tiles_release(sp_tiles *tiles);

// Covers a picture of this size, with none marked.
void sp_tiles_reset(sp_tiles *tiles, sp_size size);

// Marks every tile that may show something within `margin` metres of the block.
void sp_tiles_mark(sp_tiles *tiles, const sp_camera *camera, const sp_block *block, double margin);

// These draw rectangles with the program in use, each an instance of a strip of four vertices with
// its sp_rectangle as attribute 0.
void sp_tiles_draw(sp_tiles *tiles, bool marked);
void sp_tiles_draw_whole(sp_tiles *tiles);

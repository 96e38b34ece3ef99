// The particles that throw shadows: a sample of those that are solid, grown to stand for the rest.
#pragma once

#include "render/drawing.h"
#include "render/tiles.h"

typedef struct sp_spot {
    float centre[3], size;
    float variety;
} sp_spot;

typedef struct sp_casters {
    SP_ARRAY(sp_spot) spots;
    SP_ARRAY(sp_block) blocks; // one around each fluid's
    GLuint vertex_array, buffer;
} sp_casters;

void sp_casters_init(sp_casters *casters);
void sp_casters_release(sp_casters *casters);
void sp_casters_gather(sp_casters *casters, const sp_drawing *drawing);

// As points, with the program in use.
void sp_casters_draw(const sp_casters *casters);

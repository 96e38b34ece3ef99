// What throws its shadow as a round spot: meshes of a few pixels, and a sample of the solid
// particles, grown to stand for the rest.
#pragma once

#include "render/pieces.h"

typedef struct sp_spot {
    float centre[3], size;
    float variety; // of spots under a texel, those whose variety is below their area are kept
} sp_spot;

typedef struct sp_casters {
    SP_ARRAY(sp_spot) spots;
    SP_ARRAY(sp_block) blocks; // around the spots
    GLuint vertex_array, buffer;
} sp_casters;

void sp_casters_init(sp_casters *casters);
void sp_casters_release(sp_casters *casters);
void sp_casters_gather(sp_casters *casters, const sp_drawing *drawing, const sp_pieces *pieces);

// Whether a piece throws a shadow in its own shape.
bool sp_casts_outline(const sp_piece *piece, const sp_tier *tier);

// As points, with the program in use.
void sp_casters_draw(const sp_casters *casters);

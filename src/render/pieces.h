// Every mesh that a frame places, measured from the eye: its instances and its MODEL particles.
#pragma once

#include "render/drawing.h"
#include "render/tiles.h"
#include "render/uploads.h"

// What the GPU is told of a piece.
typedef struct sp_placement {
    float rows[3][4]; // from the mesh's frame to metres about the eye
    uint8_t paint[4];
    uint8_t opacity, selected, two_sided, wetness;
} sp_placement;

typedef struct sp_piece {
    sp_placement placement;
    const sp_gpu_mesh *mesh;
    float centre[3], radius; // a sphere around it
    float scale;             // along its longest axis
    float depth;             // of the centre
    float pixel;             // the width of a pixel at its nearest, in metres
    bool mirrored;
    bool in_view;
} sp_piece;

typedef struct sp_pieces {
    SP_ARRAY(sp_piece) all;
    double nearest; // the least depth of any in view
    uint64_t picture;
    uint32_t mesh_count;
    unsigned finishes; // a bit for each sp_finish in the picture
} sp_pieces;

void sp_pieces_gather(sp_pieces *pieces, const sp_drawing *drawing, sp_uploads *uploads);

// The box around it, turned as it is.
sp_block sp_piece_block(const sp_piece *piece);

static inline bool sp_piece_is_faded(const sp_piece *piece) {
    return piece->placement.opacity < UINT8_MAX;
}

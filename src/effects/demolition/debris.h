// Rubble, splinters, plates and collapsed walls: many copies of a few prototype shapes.
#pragma once

#include "effects/demolition/rubble.h"

enum { SP_DEBRIS_SHAPES = 12 };

typedef struct sp_debris_shapes {
    sp_piece_shape *shapes[SP_DEBRIS_SHAPES]; // each is made on first use
} sp_debris_shapes;

// How many collapsed walls are added with the debris.
static inline uint32_t sp_wall_count(const sp_demolition_spec *spec) {
    return spec->mode == SP_BLAST ? 0 : (spec->debris + 3) / 4;
}

// Adds debris and walls after the fragments, not yet released. Their colours are blended with
// `dust`.
void sp_debris_add(sp_rubble_pieces *all, sp_debris_shapes *prototypes,
                   const sp_demolition_spec *spec, sp_vec3 dust);

void sp_debris_shapes_release(sp_debris_shapes *prototypes);

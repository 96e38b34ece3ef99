// What is drawn of the water: its surfaces, the drops of its falls, and the ground that it has wet.
#pragma once

#include "effects/water/state.h"

// All zeros is an empty picture. The frame points into these arrays until the next drawing.
typedef struct sp_water_picture {
    SP_ARRAY(sp_water_surface) surfaces;
    SP_ARRAY(sp_water_vertex) vertices;
    SP_ARRAY(uint32_t) indices;
    SP_ARRAY(sp_wet_patch) patches;
    SP_ARRAY(sp_particle) drops;
    sp_batch spray;
} sp_water_picture;

void sp_draw_water(sp_water_picture *picture, const sp_water_state *state, const sp_world *world,
                   sp_waters *waters);

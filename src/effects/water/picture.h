// What is drawn of the water: its surfaces, the drops of its falls, and the ground that it has wet.
#pragma once

#include "effects/water/state.h"

// All zeros is an empty one. What each function gives the frame lasts until its next call.
typedef struct sp_water_picture {
    SP_ARRAY(sp_water_surface) surfaces;
    SP_ARRAY(sp_water_vertex) vertices;
    SP_ARRAY(uint32_t) indices;
    SP_ARRAY(sp_wet_patch) patches;
    SP_ARRAY(sp_particle) drops;
    sp_batch spray;
} sp_water_picture;

void sp_draw_surfaces(sp_water_picture *picture, const sp_water_state *state, sp_waters *waters);
void sp_draw_falls(sp_water_picture *picture, const sp_water_state *state, sp_vec3 wind,
                   sp_waters *waters);
void sp_draw_stains(sp_water_picture *picture, const sp_water_state *state, const sp_world *world,
                    sp_waters *waters);

// How far a stream's water is falling from its end; 0 if it is not.
double sp_drop_of(const sp_water_state *state, const sp_reach *reach);

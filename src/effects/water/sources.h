// Sources and sinks: point inflows, rain, and FILL and DRAIN on named ponds.
#pragma once

#include "effects/water/state.h"

void sp_apply_inflows(const sp_water_step *step);
void sp_apply_rain(const sp_water_step *step);

// When rain starts to run off the terrain: the start of the step, a later time, or infinity.
double sp_rain_runoff_start(const sp_water_step *step);

// The volume and the greatest depth of the pond or puddle that a place drains to.
typedef struct sp_pond_storage {
    double volume, depth;
} sp_pond_storage;

sp_pond_storage sp_pond_storage_at(const sp_water_state *state, sp_vec3 point);

// Starts each FILL that is due, and completes any FILL that takes no time.
void sp_start_fills(const sp_water_step *step);

// Adds the step's volume from FILL, and sets each named pond's `demand`.
void sp_fill_named_ponds(const sp_water_step *step);

// Pumps out as much of each named pond's `demand` as the pond holds.
void sp_pump(const sp_water_step *step);

double sp_next_fill_or_drain(const sp_water_step *step);

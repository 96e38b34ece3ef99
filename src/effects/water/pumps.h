// Pumps: FILL, DRAIN and TRANSFER on named ponds.
#pragma once

#include "effects/water/state.h"

// The volume and the greatest depth of the pond or puddle that a place drains to.
typedef struct sp_pond_storage {
    double volume, depth;
} sp_pond_storage;

sp_pond_storage sp_pond_storage_at(const sp_water_state *state, sp_vec3 point);

// Starts each FILL and TRANSFER that is due, and completes any that takes no time.
void sp_start_pond_orders(const sp_water_step *step);

// Adds the step's volume from FILL and from the ledger, and sets the `demand` of every pump.
void sp_fill_named_ponds(const sp_water_step *step);

// Pumps out as much of each `demand` as its pond holds. Returns whether any went into a pond.
bool sp_pump(const sp_water_step *step);

// Notes the transfers that the step has left short.
void sp_finish_pump_step(const sp_water_step *step);

double sp_next_pump_change(const sp_water_step *step);

// Flow routing: streams, and the overflow of ponds and puddles. No water body points at another:
// each pours its outflow on a cell, and whatever water body is there takes the water.
#pragma once

#include "effects/water/state.h"

// These functions add water to the water body at a place, or start a water body there.
void sp_pour_at(const sp_water_step *step, sp_vec3 point, sp_liquid_volume water);
void sp_pour_on_cell(const sp_water_step *step, uint32_t cell, sp_liquid_volume water);

// Takes losses from the water that streams held at the step's start, and moves the rest downstream.
void sp_advance_streams(const sp_water_step *step);

// Passes new inflow down the streams and over ponds' spill points, until no water moves.
void sp_route_water(const sp_water_step *step);

// Merges puddles that touch, and lets each puddle run down any slope that it has reached.
void sp_spread_puddles(const sp_water_step *step);
void sp_finish_stream_step(const sp_water_step *step);

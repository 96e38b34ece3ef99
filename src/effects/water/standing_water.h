// Ponds, which fill the terrain's basins, and puddles: round sheets on level ground that deepen a
// little as they widen. A pond has its basin's index. A `hollow` is a basin with no children.
#pragma once

#include "effects/water/state.h"

// The basin of the active pond over a hollow, whether or not the pond holds water.
uint32_t sp_pond_over(const sp_water_state *state, uint32_t hollow);
bool sp_drains_to_pond(const sp_water_state *state, sp_vec3 point, uint32_t basin);
sp_pond_geometry sp_pond_shape(const sp_water_state *state, uint32_t basin);

// Whether a basin's bottom is under the sea. Such a basin has no pond: its inflow is runoff.
bool sp_holds_sea(const sp_water_state *state, uint32_t basin);

// The water level over a hollow. For a dry hollow or SP_NO_BASIN, that is sp_sea_level.
double sp_level_over(const sp_water_state *state, uint32_t hollow);

void sp_add_to_pond(sp_water_state *state, uint32_t hollow, sp_liquid_volume water);
sp_liquid_volume sp_take_from_pond(sp_water_state *state, uint32_t hollow, double volume);
void sp_apply_pond_losses(const sp_water_step *step);
void sp_finish_pond_step(const sp_water_step *step);

// Takes the water above a pond's spill level, or merges the pond with its sibling if both are full.
sp_liquid_volume sp_take_overflow(sp_water_state *state, uint32_t number);

double sp_puddle_depth(const sp_puddle *puddle);
double sp_puddle_radius(const sp_puddle *puddle);
sp_puddle *sp_puddle_at(const sp_water_state *state, sp_vec3 point); // NULL if there is none
void sp_add_to_puddle(const sp_water_step *step, sp_vec3 point, sp_liquid_volume water);
sp_liquid_volume sp_take_from_puddle(const sp_water_step *step, sp_puddle *puddle, double volume);
void sp_apply_puddle_losses(const sp_water_step *step);
void sp_merge_puddles(const sp_water_step *step);

// Takes from the pond whose hollow a point drains to, or else from any puddle at the point.
sp_liquid_volume sp_take_standing_water(const sp_water_step *step, sp_vec3 point, double volume);

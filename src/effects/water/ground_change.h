// Keeps the water's drainage map up with the ground, and moves the water from each map to the next.
#pragma once

#include "effects/water/state.h"

// Gives the state a drainage map of the ground, and an empty pond for each basin, on first need.
void sp_ensure_drainage(const sp_water_step *step);

// Takes the ground at the step's start. If the ground has changed under water or in rain, and an
// analysis is due, moves the water onto a new map.
void sp_follow_ground(const sp_water_step *step);

// When a step must end for the water to follow the ground, or infinity.
double sp_next_ground_check(const sp_water_step *step);

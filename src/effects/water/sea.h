// The sea: a level below which all ground is under water. The sea is outside the balance, so water
// that reaches it is runoff.
#pragma once

#include "effects/water/state.h"

// Takes the sea's level at the step's start, and gives up the ponds and puddles that it covers.
void sp_update_sea(const sp_water_step *step);

// The area of the site that lies under the sea. The state must have its drainage map.
double sp_area_under_sea(sp_water_state *state);

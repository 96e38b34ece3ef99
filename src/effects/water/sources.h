// Sources: point inflows and rain.
#pragma once

#include "effects/water/state.h"

void sp_apply_inflows(const sp_water_step *step);
void sp_apply_rain(const sp_water_step *step);

// When rain starts to run off the terrain: the start of the step, a later time, or infinity.
double sp_rain_runoff_start(const sp_water_step *step);

// Steps the water. Steps are short after a change and lengthen from then, so the work grows with
// the number of changes and hardly with time. The wetting must be prepared first.
#pragma once

#include "effects/water/state.h"

// Takes the next whole step if that ends by `limit`, and says whether it did.
bool sp_step_water(sp_water_state *state, sp_world *world, double limit);

// Takes a short step to a time before the end of the next whole one. No step may follow it.
void sp_show_water(sp_water_state *state, sp_world *world, double time);

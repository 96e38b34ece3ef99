// Emits paste, each particle at the roomiest of several places in its source.
#pragma once

#include "effects/paste/body.h"

// The time of the first birth from `from` on, or a time before which there is no birth.
double sp_paste_next_birth(const sp_particle_system *system, double from, double horizon);

// Before a step: moves the origin to the step's births if they are far from it. Returns their
// largest size, or 0 if there are no births.
float sp_paste_prepare_births(sp_paste_body *body, const sp_paste_step *step);

// Adds the step's births, clear of the masses in the grids, and moves them to the step's end.
void sp_paste_emit(sp_paste_body *body, const sp_paste_step *step);

// Keeps the grid of awake masses and their lists of neighbours, and steps the masses by them.
#pragma once

#include "effects/paste/body.h"

// Puts the awake masses in the scratch's grid, numbered by their indices in the state. `births`
// says whether the step may add to the grid.
void sp_paste_fill_grid(sp_paste_body *body, const sp_paste_step *step, bool births);

// Steps the masses of the grid, except riders.
void sp_paste_move_masses(sp_paste_body *body, const sp_paste_step *step);

void sp_neighbour_lists_release(sp_neighbour_lists *lists);

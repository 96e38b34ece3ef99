// Steps the water to a time: how long each step is, and what a step does in what order.
#pragma once

#include "effects/history.h"
#include "effects/water/state.h"

typedef struct sp_water_solver {
    sp_history history;
    sp_world *world;
    sp_drainage_cache maps;
    sp_water_state state; // after a whole step
    sp_water_state shown; // `state` after a partial step to the world's time
} sp_water_solver;

sp_water_solver sp_water_solver_of(sp_checkpoint_store *checkpoints);
void sp_water_solver_release(sp_water_solver *solver);

// Seeks to the last whole step by the world's time, and steps a copy on into `shown`. Returns the
// share done by the deadline. The wetting must be prepared first.
double sp_solve_water(sp_water_solver *solver, sp_world *world, int64_t deadline);

// A player's memory of the water: the state after the last whole step, and checkpoints to go back
// to.
#pragma once

#include "effects/water/state.h"

// All zeros is an empty one.
typedef struct sp_water_history {
    sp_water_state latest, shown;
    SP_ARRAY(sp_water_state) checkpoints;
    size_t bytes;
    int thinnings; // one step in two to this power leaves a checkpoint
} sp_water_history;

void sp_water_history_release(sp_water_history *history);

// As sp_simulator's `prepare`.
double sp_water_history_prepare(sp_water_history *history, const sp_scene *scene, double time,
                                int64_t deadline);

// It lasts until the next call, and needs sp_wet_until for that time.
const sp_water_state *sp_water_at(sp_water_history *history, const sp_scene *scene, double time);

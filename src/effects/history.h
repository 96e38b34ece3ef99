// Brings a simulation that advances in steps to any time: forward by stepping, backward by way of
// checkpoints, and provisionally past the live edge. A solver's struct begins with an sp_history.
#pragma once

#include "base/checkpoints.h"
#include "scene/lookahead.h"

typedef struct sp_history sp_history;

typedef struct sp_solver_type {
    // Takes the next whole step if that step ends by `limit`, and says whether it did.
    bool (*step)(sp_history *solver, double limit);
    // Gives the time and the work of the present state, and if `copy` is set, a copy of the state.
    sp_checkpoint (*save)(const sp_history *solver, bool copy);
    // Replaces the present state with a copy of a saved one, or with the first state if NULL.
    void (*restore)(sp_history *solver, const void *state);
    sp_checkpoint_type checkpoint;
} sp_solver_type;

struct sp_history {
    const sp_solver_type *type;
    sp_checkpoint_store *store;
    sp_checkpoint_series series;
    sp_lookahead lookahead;
    void *last_final;   // while provisional, the last state before the live edge
    double goal, start; // of the work that a deadline interrupted, to report progress
};

// `interval` is the work between checkpoints, until the store has to thin them.
sp_history sp_history_of(const sp_solver_type *type, sp_checkpoint_store *store, uint64_t interval);
void sp_history_release(sp_history *history);

// Works towards the last whole step that ends by `time`, until sp_wall_microseconds() passes
// `deadline`. Returns the share done, which is 1 on arrival.
double sp_history_seek(sp_history *history, const sp_clock *clock, double time, int64_t deadline);

// A player's checkpoints: copies of simulation states to go back to, all under one memory budget.
// A checkpoint only saves time, so dropping one never changes a frame.
#pragma once

#include "base/array.h"
#include "base/lock.h"

#include <stdbool.h>

#define SP_CHECKPOINT_BUDGET ((size_t)512 << 20)

typedef struct sp_checkpoint {
    double time;
    uint64_t work; // a count that grows with the cost of simulating from the start to here
    void *state;   // of the type that the series knows
    size_t bytes;
} sp_checkpoint;

typedef struct sp_checkpoint_type {
    // The size of a state, leaving out what it shares with the checkpoint at time `previous`.
    size_t (*size)(const void *state, double previous);
    void (*destroy)(void *state);
} sp_checkpoint_type;

// The checkpoints of one simulation: the water, a paste, or a block of particles.
typedef struct sp_checkpoint_series {
    const sp_checkpoint_type *type;
    uint64_t interval; // the work between checkpoints
    SP_ARRAY(sp_checkpoint) checkpoints;
    uint32_t place; // in the store's list, while the series has checkpoints
} sp_checkpoint_series;

typedef struct sp_checkpoint_store {
    sp_lock lock; // taken by sp_checkpoint_try_add, which worker threads call
    size_t budget, bytes;
    SP_ARRAY(sp_checkpoint_series *) series;
} sp_checkpoint_store;

#define SP_CHECKPOINT_STORE(bytes) ((sp_checkpoint_store){SP_LOCK_INITIALIZER, .budget = (bytes)})

// Whether the series should keep a state that has taken this much work.
bool sp_checkpoint_is_due(const sp_checkpoint_series *series, uint64_t work);

// The series takes the state. Call sp_checkpoints_trim afterwards.
void sp_checkpoint_add(sp_checkpoint_store *store, sp_checkpoint_series *series,
                       sp_checkpoint checkpoint);

// The same for a worker thread, which may not trim: a full store destroys the state.
void sp_checkpoint_try_add(sp_checkpoint_store *store, sp_checkpoint_series *series,
                           sp_checkpoint checkpoint);

// While the store is over budget, every series drops every other checkpoint.
void sp_checkpoints_trim(sp_checkpoint_store *store);

// Drops all the checkpoints of a series, and frees its memory.
void sp_checkpoints_clear(sp_checkpoint_store *store, sp_checkpoint_series *series);

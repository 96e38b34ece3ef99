// A block of particles from one run, at some whole step. A block is only a cache: the run gives the
// same block again, to the bit.
#pragma once

#include "base/checkpoints.h"
#include "fluid/collider_schedule.h"

typedef struct sp_block_id {
    uint32_t fluid, run;
    uint64_t index;
} sp_block_id;

// Where blocks keep their checkpoints, and how often they take a checkpoint.
typedef struct sp_checkpoint_plan {
    sp_checkpoint_store *store;
    int32_t interval; // in steps; 0 to take none
} sp_checkpoint_plan;

// The arrays that a block keeps for a particle driver, beside the arrays of sp_lanes.
enum { SP_DRIVER_ARRAYS = 18 };

typedef struct sp_block {
    sp_block_id id;
    uint32_t size;  // the number of lanes when full
    uint32_t width; // the length of each array; a driver's blocks widen as they fill
    sp_lanes lanes;
    float *driver_arrays; // end to end; NULL without a particle driver
    sp_vec3 origin;
    bool has_origin;
    int64_t first_step;
    int32_t step;                         // counted from `first_step`
    int32_t quiet_from;                   // the lanes have not changed since this step
    sp_checkpoint_series history;         // with times that count steps
    const struct sp_saved_lanes *restore; // to be loaded before the next step
    sp_particle *particles;               // made on first use
    sp_particle_output output;
    const struct sp_block *upcoming; // a block of the same size to prefetch, or NULL
    sp_prefetch prefetch;            // what is left of that block's lanes
} sp_block;

// The conditions that a block last met. The blocks of a still source all have the same.
typedef struct sp_last_conditions {
    const sp_step_span *span; // NULL if they are of no use to another block
    sp_vec3 origin;
    double mass;
    sp_conditions conditions;
    sp_colliders colliders;
} sp_last_conditions;

// What one thread needs to work on blocks.
typedef struct sp_scratch {
    const sp_kernel *kernel;
    sp_checkpoint_plan *plan;
    sp_samples samples;
    sp_lane_appearance lane_appearance;
    sp_collider_schedule short_step;
    sp_last_conditions advancing, showing;
} sp_scratch;

void sp_scratch_open(sp_scratch *scratch, const sp_kernel *kernel, sp_checkpoint_plan *plan);
void sp_scratch_close(sp_scratch *scratch);

// To be called when the collider schedules are made again.
void sp_scratch_forget(sp_scratch *scratch);

// How many lanes a run's blocks have: a power of two, for about half a second of births.
uint32_t sp_block_size(const sp_run *run);

sp_block *sp_block_create(uint32_t size, bool driven);
void sp_block_destroy(sp_block *block);

// Makes room for this many lanes in a driver's block. The arrays may move.
void sp_block_reserve(sp_block *block, uint32_t lanes);

// Resets the block to the start of `id`, with no particle born yet.
void sp_block_start(sp_block *block, const sp_particle_system *system, sp_block_id id);

// Copies all but the checkpoints into a block of the same size and kind.
void sp_block_copy(sp_block *to, const sp_block *from);

// Chooses the best state from which to reach a step, and returns the step of that state.
int64_t sp_block_seek(sp_block *block, int64_t step);

// Loads the state that sp_block_seek chose, and spawns lanes up to `output.end`.
void sp_block_load(sp_block *block, const sp_particle_system *system, sp_scratch *scratch);

// Steps to the end of the collider schedule.
void sp_block_advance(sp_block *block, const sp_particle_system *system,
                      const sp_collider_schedule *schedule, sp_scratch *scratch);

// Fills in `output` for a time within the block's step. `short_step` runs from that step's start.
void sp_block_show(sp_block *block, const sp_particle_system *system,
                   const sp_collider_schedule *short_step, double time, bool with_particles,
                   sp_scratch *scratch);

static inline const sp_run *sp_run_of(const sp_block *block, const sp_particle_system *system) {
    return &system->emitter->runs.items[block->id.run];
}

static inline const sp_birth *sp_birth_of(const sp_block *block, const sp_particle_system *system) {
    return &system->record->births.items[sp_run_of(block, system)->birth];
}

sp_random_key sp_random_key_of(const sp_block *block, const sp_particle_system *system);
sp_shape sp_shape_of(const sp_domain *domain, sp_vec3 origin);

// Starts the particles of the lanes up to `end`.
void sp_block_spawn(sp_block *block, const sp_particle_system *system, uint32_t end,
                    sp_scratch *scratch);

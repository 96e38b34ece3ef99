// The particles alive at a time. A seek replays them from birth, and play steps the cached
// blocks; both run the same kernel, so the answer never depends on what was asked before.
#pragma once

#include "base/checkpoints.h"
#include "base/jobs.h"
#include "fluid/fluids.h"

typedef struct sp_simulation sp_simulation;

// Other settings for one fluid object. NAN leaves a setting as written.
typedef struct sp_variation {
    sp_id fluid;
    double rate, restitution, friction;
    double timestep; // for every fluid object
} sp_variation;

#define SP_AS_WRITTEN ((sp_variation){SP_NO_ID, NAN, NAN, NAN, NAN})

sp_simulation *sp_simulation_create(sp_jobs *jobs, int lanes, sp_checkpoint_store *store);
void sp_simulation_destroy(sp_simulation *simulation);

// Returns false, and changes nothing, if the settings pass a limit.
bool sp_simulation_vary(sp_simulation *simulation, const sp_scene *scene, sp_variation variation);

// Sets the frame's fluids for the world's time, and returns them. They last until the next call.
sp_fluid *sp_simulate(sp_simulation *simulation, const sp_world *world, bool with_particles,
                      sp_frame *frame);

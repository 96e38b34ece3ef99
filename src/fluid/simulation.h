// The particles alive at a time. A seek replays each particle from birth, and play steps the cached
// blocks; both run the same kernel, so the answer never depends on what was asked before.
#pragma once

#include "base/checkpoints.h"
#include "base/jobs.h"
#include "fluid/fluids.h"
#include "fluid/overrides.h"

typedef struct sp_simulation sp_simulation;

sp_simulation *sp_simulation_create(sp_jobs *jobs, int lanes, sp_checkpoint_store *store);
void sp_simulation_destroy(sp_simulation *simulation);

// Returns false, and changes nothing, if the settings pass a limit.
bool sp_simulation_override(sp_simulation *simulation, const sp_scene *scene,
                            sp_overrides overrides);

// Sets and returns the frame's fluids for the world's time. The fluids last until the next call.
sp_fluid *sp_simulate(sp_simulation *simulation, const sp_world *world, bool with_particles,
                      sp_frame *frame);

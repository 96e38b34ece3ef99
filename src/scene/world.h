// The world: the state that is derived from the recording, and that one effect hands on to another.
// All players of a trace share one world, under the scene's lock. It is derived in phases, each
// from the phases before it; engine/player.c runs them. Only an effect's `prepare` is given a world
// that it may change.
#pragma once

#include "scene/scene.h"

#include <assert.h>

typedef enum sp_phase {
    SP_PHASE_GROUND,    // the ledger and the ground, and then the objects that stand on it
    SP_PHASE_MATERIAL,  // the contents of containers, and the balance
    SP_PHASE_WATER,     // wet ground, ponds and streams, and the objects that float
    SP_PHASE_PARTICLES, // fluid objects, dust and paste
    SP_PHASE_MESHES,    // geometry that is generated: rubble, and the surfaces of fluid objects
} sp_phase;

typedef struct sp_world {
    const sp_scene *scene;
    double time;    // of the frame that is being derived, on the recording's clock
    sp_phase phase; // that is running; the phases before it are complete up to `time`

    struct sp_ledger *ledger;   // SP_PHASE_GROUND
    sp_ground_view *ground;     // SP_PHASE_GROUND
    struct sp_wetting *wetting; // SP_PHASE_WATER
} sp_world;

// Every function through which a later phase reads an earlier one begins with this assertion.
#define sp_assert_derived(world, earlier_phase, until)                                             \
    assert((earlier_phase) < (world)->phase && (until) <= (world)->time)

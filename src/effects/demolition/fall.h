// How the structure moves while it still hangs together, and when and how each piece leaves it.
#pragma once

#include "effects/demolition/charge.h"
#include "effects/demolition/rubble.h"

enum { SP_TOPPLE_STEPS = 256 };

typedef struct sp_fall {
    const sp_charge *charge;
    double height;
    double end; // all has been released by then

    double sweep; // of an implosion: how long after its middle its ends fail

    sp_vec3 hinge, axis; // of a topple
    double depth;        // of its base, the way that it topples
    double angles[SP_TOPPLE_STEPS + 1];
} sp_fall;

// `whole` is the structure before it is cut.
void sp_fall_plan(sp_fall *fall, const sp_charge *charge, const sp_solid *whole);

// Sets `released`, `start`, `velocity` and `spin`.
void sp_fall_release(const sp_fall *fall, sp_rubble *rubble);

// Before it is released.
sp_stance sp_fall_stance(const sp_fall *fall, const sp_rubble *rubble, double time);

// Time enough for its rock to come to rest on level ground.
double sp_blast_duration(const sp_charge *charge);

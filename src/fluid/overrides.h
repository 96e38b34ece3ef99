// Settings that one player uses in place of the trace's.
#pragma once

#include "siteplay/frame.h"

#include <math.h>

// NAN leaves a setting as written.
typedef struct sp_overrides {
    sp_id fluid;
    double rate; // replaces each SETRATE above 0
    double restitution, friction;
    double timestep; // for every fluid object
} sp_overrides;

#define SP_NO_OVERRIDES ((sp_overrides){SP_NO_ID, NAN, NAN, NAN, NAN})

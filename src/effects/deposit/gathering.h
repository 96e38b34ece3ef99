// Turns the many tracers of a volley into a few arrivals. Those that come down wait a little for
// others, and are then counted together: by container, and on the ground by place.
#pragma once

#include "effects/deposit/tracers.h"

typedef struct sp_touchdown {
    uint32_t vessel; // SP_NO_VESSEL for the ground
    sp_vec3 point, velocity;
} sp_touchdown;

typedef struct sp_gathering {
    uint32_t count;  // of the whole volley
    uint32_t fewest; // in a patch on the ground, on average
    sp_indices vessels;
    SP_ARRAY(sp_touchdown) grounded;
    double vessels_due, grounded_due; // when each list is counted
    sp_arrivals arrivals;
} sp_gathering;

void sp_gathering_release(sp_gathering *gathering);
void sp_gathering_begin(sp_gathering *gathering, const sp_volley *volley);
void sp_gather(sp_gathering *gathering, const sp_touchdown *down, double time);

// Counts those that have waited long enough.
void sp_gathering_pass(sp_gathering *gathering, double time);

// Counts the rest.
const sp_arrivals *sp_gathering_end(sp_gathering *gathering, double time);

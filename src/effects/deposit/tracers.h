// Where a feed's material goes. A volley of tracers is born at one instant and flown by the kernel
// that flies the visible particles; each stands for an equal share of what follows it.
#pragma once

#include "effects/deposit/record.h"

// No tracer is followed for longer, in seconds.
#define SP_LONGEST_FLIGHT 30.0

// Some of a volley that land together. Nothing after `time` has any part in it.
typedef struct sp_arrival {
    double time, share;
    uint32_t vessel;         // SP_NO_VESSEL for the ground
    sp_vec3 point, velocity; // these three are for the ground
    double radius;
} sp_arrival;

typedef SP_ARRAY(sp_arrival) sp_arrivals;

typedef struct sp_volley {
    const sp_feed *feed;
    const sp_run *run; // of the fluid object's births at that time
    double time;
    uint32_t count; // a power of two, up to SP_LARGEST_BLOCK
    bool heaps;
} sp_volley;

typedef struct sp_tracers sp_tracers;

sp_tracers *sp_tracers_create(void);
void sp_tracers_destroy(sp_tracers *tracers);

// A volley at a time reads the recording no further ahead than this.
double sp_flight_time(const sp_fluid_record *fluid, double time);

// The answer lasts until the next call. What never lands is left out.
const sp_arrivals *sp_tracers_fly(sp_tracers *tracers, const sp_world *world,
                                  const sp_volley *volley);

// Finds where a discharge's material goes. A batch of tracers is born at one instant and moved by
// the visible particles' kernel. Each tracer stands for an equal share of the material.
#pragma once

#include "effects/deposit/record.h"

// Tracers of one batch that land together. An arrival depends on nothing after its `time`.
typedef struct sp_arrival {
    double time, share;
    uint32_t container;      // SP_NO_CONTAINER for the ground
    sp_vec3 point, velocity; // `point`, `velocity` and `radius` are only for the ground
    double radius;
} sp_arrival;

typedef SP_ARRAY(sp_arrival) sp_arrivals;

typedef struct sp_tracer_batch {
    const sp_discharge *discharge;
    const sp_run *run; // of the fluid object's births at that time
    double time;
    uint32_t count; // a power of two, up to SP_LARGEST_BLOCK
    bool heaps;
} sp_tracer_batch;

// The obstacle that stands for every heap.
extern const sp_obstacle sp_heap_obstacle;

typedef struct sp_tracers sp_tracers;

sp_tracers *sp_tracers_create(void);
void sp_tracers_destroy(sp_tracers *tracers);

// A batch that starts at a time reads the recording no further ahead than this.
double sp_flight_time(const sp_fluid_record *fluid, double time);

// The arrivals are valid until the next call. Tracers that never land are left out.
const sp_arrivals *sp_tracers_fly(sp_tracers *tracers, const sp_world *world,
                                  const sp_tracer_batch *batch);

// Finds where a discharge's material goes. A batch of tracers is born at one instant and moved by
// the visible particles' kernel. Each tracer stands for an equal share of the material.
#pragma once

#include "effects/deposit/record.h"

// In place of a container: the material ends in a sink, or where nothing takes a deposit.
#define SP_NOWHERE (SP_NO_CONTAINER - 1)

#define SP_SMALLEST_LANDING 0.05 // metres of radius

// Tracers of one batch that land together. An arrival depends on nothing after its `time`.
typedef struct sp_arrival {
    double time, share;
    uint32_t container;      // SP_NO_CONTAINER for the ground, or SP_NOWHERE
    sp_vec3 point, velocity; // `point`, `velocity` and `radius` are only for the ground
    double radius;
} sp_arrival;

typedef SP_ARRAY(sp_arrival) sp_arrivals;

typedef struct sp_tracer_batch {
    const sp_discharge *discharge;
    const sp_birth *birth;
    double time;
    uint32_t count; // a power of two, up to SP_LARGEST_BLOCK
    bool heaps;
    bool tests_aim; // a POUR … INTO arrives where its tracers land, which may not be its container
} sp_tracer_batch;

// The run that a fluid object is emitting at a time, or NULL.
static inline const sp_run *sp_stream_at(const sp_fluid_record *fluid, double time) {
    const uint32_t count = sp_count_until(&fluid->emitter.runs, time);
    const sp_run *run = count > 0 ? &fluid->emitter.runs.items[count - 1] : NULL;
    return run && run->rate > 0 && time < run->end ? run : NULL;
}

typedef struct sp_tracers sp_tracers;

sp_tracers *sp_tracers_create(void);
void sp_tracers_destroy(sp_tracers *tracers);

#define SP_LONGEST_FLIGHT 30.0 // seconds for which a tracer is followed
#define SP_TRACER_LEAD 0.3 // seconds past its last arrival for which a batch may read the recording

// The arrivals are valid until the next call. They are in order of time, and their shares make 1.
const sp_arrivals *sp_tracers_fly(sp_tracers *self, const sp_world *world,
                                  const sp_tracer_batch *batch);

// When particles are born. Births come in runs, within which no setting changes, so the
// time of any particle is a formula and no particle is ever stored.
#pragma once

#include "base/array.h"

#include <stdbool.h>

#define SP_OPEN_RUN ((uint64_t)1 << 62)
#define SP_NO_BURST UINT32_MAX

// Particle j of a run is born at start + (lead + j)/rate, or at `start` when the rate is 0.
typedef struct sp_run {
    double start, end;
    double rate, lead;
    double life;
    double horizon; // when all particles of this run and of every earlier run are dead
    uint64_t first; // the number of particle 0, for its random draws
    uint64_t count;
    uint32_t birth; // the index of the run's sp_birth
    uint32_t burst; // the index of a burst's sp_source_pose, or SP_NO_BURST
} sp_run;

typedef struct sp_emitter {
    SP_ARRAY(sp_run) runs; // in order of birth
    bool open;             // the last run is the stream, and has no end yet
    double lead;           // how much more of the rate's integral the next birth needs
    uint64_t streamed, burst;
} sp_emitter;

#define SP_NEW_EMITTER ((sp_emitter){.lead = 1})

// Ends the stream's run. A birth due exactly now is left to the next run.
void sp_emitter_close(sp_emitter *emitter, double now);

// Opening a stream or adding a burst needs the stream closed, and a run with `start`, `life` and
// `birth`; also a stream's `rate`, or a burst's `count` and `burst`.
void sp_emitter_open(sp_emitter *emitter, sp_run run);
void sp_emitter_burst(sp_emitter *emitter, sp_run run);

// The emitter that a trace would have had, with this rate for each rate above 0.
sp_emitter sp_emitter_at_rate(const sp_emitter *emitter, double rate);

// The number of the first run that may have particles alive at a time.
uint32_t sp_first_living_run(const sp_emitter *emitter, double time);

// The stream's rate at a time, or 0.
double sp_rate_at(const sp_emitter *emitter, double time);

double sp_birth_time(const sp_run *run, uint64_t particle);

// How many particles of a run are born by a time, and how many have reached the end of their life.
uint64_t sp_born_by(const sp_run *run, double time);
uint64_t sp_expired_by(const sp_run *run, double time);

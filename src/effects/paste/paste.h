// Particles that push and drag on each other.
#pragma once

#include "effects/simulator.h"

extern const sp_statement_group sp_paste_statements;

// Gives the scene its record of them.
void sp_paste_open(sp_scene *scene);
void sp_paste_close(sp_scene *scene);

sp_simulator *sp_paste_simulator(sp_resources resources);

// Likewise, with this many bytes for checkpoints.
sp_simulator *sp_paste_simulator_within(sp_resources resources, size_t budget);

// What a paste simulator has done so far.
typedef struct sp_paste_effort {
    double seconds;      // of simulation, without the stretches that it skipped
    uint64_t mass_steps; // one for each awake mass in each step
    size_t bytes;        // that its checkpoints hold now
} sp_paste_effort;

sp_paste_effort sp_paste_effort_of(const sp_simulator *base);

// The paste effect: particles that push and drag on each other.
#pragma once

#include "effects/effect.h"

extern const sp_statement_group sp_paste_statements;

// The work that a paste simulator has done so far.
typedef struct sp_paste_effort {
    double seconds;      // of simulation, without the idle stretches that it skipped
    uint64_t mass_steps; // one for each awake mass in each step
} sp_paste_effort;

sp_paste_effort sp_paste_effort_of(const sp_simulator *base);

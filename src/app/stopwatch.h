// Adds up where the time goes, for --stats.
#pragma once

#include <stdint.h>

typedef enum sp_phase {
    // Once in a run.
    SP_PHASE_START_GL,
    SP_PHASE_READ,
    // For each frame.
    SP_PHASE_SIMULATE,
    SP_PHASE_DRAW,
    SP_PHASE_READ_BACK,
    SP_PHASE_WRITE,
    SP_PHASE_COUNT,
} sp_phase;

typedef struct sp_stopwatch {
    int64_t last; // all in microseconds
    int64_t totals[SP_PHASE_COUNT], longest[SP_PHASE_COUNT];
    uint64_t laps[SP_PHASE_COUNT];
} sp_stopwatch;

sp_stopwatch sp_stopwatch_start(void);

// Charges the time since the last lap to this phase.
void sp_stopwatch_lap(sp_stopwatch *watch, sp_phase phase);

// A table on standard error.
void sp_stopwatch_print(const sp_stopwatch *watch);

// Names the current OpenGL context's renderer and version on standard error.
void sp_print_renderer(void);

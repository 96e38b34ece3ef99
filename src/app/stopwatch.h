// Adds up where the time goes, for --stats.
#pragma once

#include "base/instant.h"

typedef enum sp_lap {
    // Once in a run.
    SP_LAP_START_GL,
    SP_LAP_READ,
    // For each frame.
    SP_LAP_SIMULATE,
    SP_LAP_DRAW,
    SP_LAP_READ_BACK,
    SP_LAP_WRITE,
    SP_LAP_COUNT,
} sp_lap;

typedef struct sp_stopwatch {
    int64_t last; // all in microseconds
    int64_t totals[SP_LAP_COUNT], longest[SP_LAP_COUNT];
    uint64_t laps[SP_LAP_COUNT];
} sp_stopwatch;

sp_stopwatch sp_stopwatch_start(void);

// Adds the time since the last call to this lap's total.
void sp_stopwatch_lap(sp_stopwatch *watch, sp_lap lap);

// Prints a table on standard error.
void sp_stopwatch_print(const sp_stopwatch *watch);

// Names the current OpenGL context's renderer and version on standard error.
void sp_print_renderer(void);

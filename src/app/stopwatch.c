#include "app/stopwatch.h"
#include "base/memory.h"

#include <glad/gl.h>
#include <inttypes.h>
#include <stdio.h>

sp_stopwatch sp_stopwatch_start(void) {
    return (sp_stopwatch){.last = sp_wall_microseconds()};
}

void sp_stopwatch_lap(sp_stopwatch *watch, sp_lap lap) {
    const int64_t now = sp_wall_microseconds();
    watch->totals[lap] += now - watch->last;
    watch->longest[lap] = MAX(watch->longest[lap], now - watch->last);
    watch->laps[lap]++;
    watch->last = now;
}

void sp_stopwatch_print(const sp_stopwatch *watch) {
    static const char *const names[SP_LAP_COUNT] = {
        [SP_LAP_START_GL] = "start OpenGL", [SP_LAP_READ] = "read the trace",
        [SP_LAP_SIMULATE] = "simulate",     [SP_LAP_DRAW] = "draw",
        [SP_LAP_READ_BACK] = "read back",   [SP_LAP_WRITE] = "write"};
    const uint64_t frames = watch->laps[SP_LAP_SIMULATE];
    fprintf(stderr, "%" PRIu64 " frame%s\n%-15s %12s %12s %12s\n", frames, frames == 1 ? "" : "s",
            "", "total ms", "ms a frame", "longest ms");
    for (sp_lap lap = 0; lap < SP_LAP_COUNT; lap++) {
        if (watch->laps[lap] == 0)
            continue;
        const double total = (double)watch->totals[lap] / 1000;
        fprintf(stderr, "%-15s %12.1f", names[lap], total);
        if (lap >= SP_LAP_SIMULATE && frames > 0)
            fprintf(stderr, " %12.3f %12.3f", total / (double)frames,
                    (double)watch->longest[lap] / 1000);
        fputc('\n', stderr);
    }
}

void sp_print_renderer(void) {
    fprintf(stderr, "renderer: %s, OpenGL %s\n", (const char *)glGetString(GL_RENDERER),
            (const char *)glGetString(GL_VERSION));
}

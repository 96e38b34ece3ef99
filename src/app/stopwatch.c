#include "app/stopwatch.h"
#include "base/instant.h"
#include "base/memory.h"

#include <glad/gl.h>
#include <inttypes.h>
#include <stdio.h>

sp_stopwatch sp_stopwatch_start(void) {
    return (sp_stopwatch){.last = sp_wall_microseconds()};
}

void sp_stopwatch_lap(sp_stopwatch *watch, sp_phase phase) {
    const int64_t now = sp_wall_microseconds();
    watch->totals[phase] += now - watch->last;
    watch->longest[phase] = MAX(watch->longest[phase], now - watch->last);
    watch->laps[phase]++;
    watch->last = now;
}

void sp_stopwatch_print(const sp_stopwatch *watch) {
    static const char *const names[SP_PHASE_COUNT] = {
        [SP_PHASE_START_GL] = "start OpenGL", [SP_PHASE_READ] = "read the trace",
        [SP_PHASE_SIMULATE] = "simulate",     [SP_PHASE_DRAW] = "draw",
        [SP_PHASE_READ_BACK] = "read back",   [SP_PHASE_WRITE] = "write"};
    const uint64_t frames = watch->laps[SP_PHASE_SIMULATE];
    fprintf(stderr, "%" PRIu64 " frame%s\n%-15s %12s %12s %12s\n", frames, frames == 1 ? "" : "s",
            "", "total ms", "ms a frame", "longest ms");
    for (sp_phase phase = 0; phase < SP_PHASE_COUNT; phase++) {
        if (watch->laps[phase] == 0)
            continue;
        const double total = (double)watch->totals[phase] / 1000;
        fprintf(stderr, "%-15s %12.1f", names[phase], total);
        if (phase >= SP_PHASE_SIMULATE && frames > 0)
            fprintf(stderr, " %12.3f %12.3f", total / (double)frames,
                    (double)watch->longest[phase] / 1000);
        fputc('\n', stderr);
    }
}

void sp_print_renderer(void) {
    fprintf(stderr, "renderer: %s, OpenGL %s\n", (const char *)glGetString(GL_RENDERER),
            (const char *)glGetString(GL_VERSION));
}

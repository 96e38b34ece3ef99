#include "fluid/emitter.h"

#include "base/instant.h"

#include <float.h>

// Bursts are numbered apart, so that adding a burst leaves the stream's draws alone.
#define FIRST_BURST_NUMBER ((uint64_t)1 << 63)

double sp_birth_time(const sp_run *run, uint64_t particle) {
    return run->rate > 0 ? sp_instant(run->start + (run->lead + (double)particle) / run->rate)
                         : run->start;
}

// The integral gives the count to within rounding; the birth times themselves settle the count.
uint64_t sp_born_by(const sp_run *run, double time) {
    if (time < run->start || run->rate == 0)
        return time < run->start ? 0 : run->count;
    const double estimate = (time - run->start) * run->rate - run->lead;
    const double doubt = 2 + run->rate * (SP_TICK + 4 * DBL_EPSILON * time);
    uint64_t low = (uint64_t)CLAMP(estimate - doubt, 0, (double)run->count);
    uint64_t high = (uint64_t)CLAMP(estimate + doubt + 1, 0, (double)run->count);
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (sp_birth_time(run, middle) <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return MIN(low, run->count);
}

uint64_t sp_expired_by(const sp_run *run, double time) {
    return sp_born_by(run, sp_instant(time - run->life));
}

uint32_t sp_first_living_run(const sp_emitter *emitter, double time) {
    const uint32_t count = emitter->runs.count;
    return count > 0
               ? sp_array_count_until(&emitter->runs.items->horizon, count, sizeof(sp_run), time)
               : 0;
}

double sp_rate_at(const sp_emitter *emitter, double time) {
    const uint32_t count = sp_count_until(&emitter->runs, time);
    const sp_run *run = count > 0 ? &emitter->runs.items[count - 1] : NULL;
    return run && time < run->end ? run->rate : 0;
}

static void end_last_run(sp_emitter *emitter, double end) {
    sp_run *run = sp_last(&emitter->runs);
    run->end = end;
    // A tick late, so that rounding never hides a particle's last instant.
    run->horizon = nextafter(end + run->life + SP_TICK, INFINITY);
    if (emitter->runs.count > 1)
        run->horizon = fmax(run->horizon, run[-1].horizon);
}

void sp_emitter_close(sp_emitter *emitter, double now) {
    if (!emitter->open)
        return;
    emitter->open = false;
    sp_run *run = sp_last(&emitter->runs);
    if (run->start == now) {
        emitter->runs.count--;
        return;
    }
    const uint64_t born = sp_born_by(run, sp_instant_before(now));
    const double lacking = run->lead + (double)born - run->rate * (now - run->start);
    emitter->lead = sp_birth_time(run, born) == now ? 0 : CLAMP(lacking, DBL_MIN, 1);
    emitter->streamed += born;
    run->count = born;
    end_last_run(emitter, now);
}

void sp_emitter_open(sp_emitter *emitter, sp_run run) {
    if (run.rate <= 0 && emitter->lead != 0) // no birth is due now, and none will follow
        return;
    run.lead = emitter->lead;
    run.first = emitter->streamed;
    run.count = run.rate > 0 ? SP_OPEN_RUN : 1;
    run.burst = SP_NO_BURST;
    *sp_push(&emitter->runs) = run;
    end_last_run(emitter, INFINITY);
    emitter->open = true;
}

void sp_emitter_burst(sp_emitter *emitter, sp_run run) {
    run.first = FIRST_BURST_NUMBER + emitter->burst;
    emitter->burst += run.count;
    *sp_push(&emitter->runs) = run;
    end_last_run(emitter, run.start);
}

sp_emitter sp_emitter_at_rate(const sp_emitter *emitter, double rate) {
    sp_emitter result = SP_NEW_EMITTER;
    sp_each(written, &emitter->runs) {
        sp_run run = *written;
        if (run.rate == 0 && run.burst == SP_NO_BURST)
            continue;
        sp_emitter_close(&result, run.start);
        if (run.burst != SP_NO_BURST) {
            sp_emitter_burst(&result, run);
            continue;
        }
        run.rate = rate;
        sp_emitter_open(&result, run);
        if (run.end < INFINITY) {
            sp_emitter_close(&result, run.end);
            sp_emitter_open(&result,
                            (sp_run){.start = run.end, .life = run.life, .birth = run.birth});
        }
    }
    return result;
}

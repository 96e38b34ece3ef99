#include "fluid/limits.h"

#include "fluid/driver.h"
#include "trace/parser.h"

// Paste costs hundreds of steps for each particle, and more where sizes differ.
#define MOST_FRESH_PASTE 50000.0 // particles born within
#define FRESH 2.0                // seconds
#define FINEST_PASTE 0.001
#define COARSEST_PASTE 2.0
#define WIDEST_PASTE_SPREAD 8.0 // the largest size over the smallest

// The most particles that a fluid object can have alive from now on, at this rate and life.
static double peak_count(const sp_fluid_record *fluid, double rate, double life, double now) {
    double streamed = 0;
    double burst = 0;
    const sp_emitter *emitter = &fluid->emitter;
    for (uint32_t i = sp_first_living_run(emitter, now); i < emitter->runs.count; i++) {
        const sp_run *run = &emitter->runs.items[i];
        *(run->burst == SP_NO_BURST ? &streamed : &burst) +=
            (double)(sp_born_by(run, now) - sp_expired_by(run, now));
    }
    return burst + fmax(streamed, rate * life);
}

// Counts afresh, with one fluid object's stream at its coming rate and life.
static double total_peak_count(const sp_scene *scene, const sp_fluid_record *changing, double rate,
                               double life) {
    const sp_fluids *fluids = scene->fluids;
    const double now = scene->clock.now;
    sp_indices living = {0};
    sp_lifetimes_at(&fluids->lifetimes, now, &living);
    double total = 0;
    sp_each(number, &living) {
        const sp_fluid_record *fluid = fluids->records.items[*number];
        total += fluid == changing ? peak_count(fluid, rate, life, now)
                                   : peak_count(fluid, fluid->rate, fluid->birth.life, now);
    }
    sp_release(&living);
    return total;
}

// The reserved count only grows, which is cheap, and is counted afresh on reaching the limit.
static bool reserve_particles(const sp_call *call, const sp_value *argument,
                              const sp_fluid_record *fluid, double rate, double life,
                              double burst) {
    sp_fluids *fluids = call->scene->fluids;
    const double more = fmax(rate * life - fluid->rate * fluid->birth.life, 0) + burst;
    double reserved = fluids->reserved + more;
    if (more > 0 && reserved > fluids->max_particles)
        reserved = total_peak_count(call->scene, fluid, rate, life) + burst;
    if (more > 0 && reserved > fluids->max_particles) {
        sp_reject(call, argument, SP_CODE_LIMIT,
                  "%.9g particles would be alive at once, which is past the limit of %.0f "
                  "(--max-particles)",
                  reserved, fluids->max_particles);
        return false;
    }
    fluids->reserved = reserved;
    return true;
}

// A stream counts for its steady state, or for its recent births if those are more.
static bool allow_fresh_paste(const sp_call *call, const sp_value *argument,
                              const sp_fluid_record *fluid, double rate, double burst) {
    const double now = call->scene->clock.now;
    const sp_emitter *emitter = &fluid->emitter;
    double streamed = 0;
    for (uint32_t i = emitter->runs.count; i-- > 0 && emitter->runs.items[i].end > now - FRESH;) {
        const sp_run *run = &emitter->runs.items[i];
        if (fluid->births.items[run->birth].paste > 0)
            *(run->burst == SP_NO_BURST ? &streamed : &burst) +=
                (double)(sp_born_by(run, now) - sp_born_by(run, now - FRESH));
    }
    const double fresh = burst + fmax(streamed, rate * FRESH);
    if (fresh > MOST_FRESH_PASTE)
        sp_reject(
            call, argument, SP_CODE_LIMIT,
            "%.9g particles of paste would be born within %g s, which is past the limit of %.0f",
            fresh, FRESH, MOST_FRESH_PASTE);
    return fresh <= MOST_FRESH_PASTE;
}

// The largest size over the smallest, among these settings and the paste that may still be alive.
static double spread_of_sizes(const sp_fluid_record *fluid, const sp_birth *birth, double now) {
    double smallest = birth->size;
    double largest = birth->largest_size;
    const sp_emitter *emitter = &fluid->emitter;
    for (uint32_t i = sp_first_living_run(emitter, now); i < emitter->runs.count; i++) {
        const sp_run *run = &emitter->runs.items[i];
        const sp_birth *earlier = &fluid->births.items[run->birth];
        if (earlier->paste > 0 && (run->start < now || run->burst != SP_NO_BURST)) {
            smallest = fmin(smallest, earlier->size);
            largest = fmax(largest, earlier->largest_size);
        }
    }
    return largest / smallest;
}

static bool allow_paste_sizes(const sp_call *call, const sp_value *argument,
                              const sp_fluid_record *fluid, const sp_birth *birth) {
    if (birth->size < FINEST_PASTE || birth->largest_size > COARSEST_PASTE) {
        const sp_units units = sp_parser_units(call->parser);
        sp_reject(call, argument, SP_CODE_LIMIT,
                  "a size of %g is past the limit for paste, which is from %g to %g %s",
                  (birth->size < FINEST_PASTE ? birth->size : birth->largest_size) / units.length,
                  FINEST_PASTE / units.length, COARSEST_PASTE / units.length,
                  sp_length_name(units));
        return false;
    }
    const double spread = spread_of_sizes(fluid, birth, call->scene->clock.now);
    if (spread > WIDEST_PASTE_SPREAD)
        sp_reject(call, argument, SP_CODE_LIMIT,
                  "sizes in one paste would differ %.3g times over, which is past the limit of %g",
                  spread, WIDEST_PASTE_SPREAD);
    return spread <= WIDEST_PASTE_SPREAD;
}

static bool can_stop_early(const sp_fluid_record *fluid) {
    const sp_physics *physics = sp_last(&fluid->physics);
    return fluid->driver || fluid->birth.paste > 0 || isfinite(physics->floor) ||
           physics->ground_sink || physics->ground_deposit ||
           physics->bounces.end > physics->bounces.first ||
           physics->sinks.end > physics->sinks.first ||
           physics->targets.end > physics->targets.first;
}

// A seek replays each living particle from birth. This only warns, as the stream may soon stop.
static void warn_of_slow_seeks(const sp_call *call, const sp_value *argument,
                               const sp_fluid_record *fluid, double count, double age) {
    const double steps = count * age / call->scene->clock.timestep;
    if (steps > SP_SLOW_SEEK && !can_stop_early(fluid))
        sp_warn(call, argument, SP_CODE_LIMIT,
                "a seek may have to take %.2g steps of particles, and past %g that is slow; add a "
                "sink first, or use a shorter life or a longer TIMESTEP",
                steps, SP_SLOW_SEEK);
}

bool sp_allow_stream(const sp_call *call, const sp_value *argument, const sp_fluid_record *fluid,
                     double rate, double life) {
    if (life > SP_LONGEST_LIFE * (fluid->driver ? SP_DRIVER_STEP : call->scene->clock.timestep)) {
        sp_reject(call, argument, SP_CODE_LIMIT,
                  "a life of %g s is past the limit of %.0f steps; a longer TIMESTEP allows more",
                  life, SP_LONGEST_LIFE);
        return false;
    }
    if (fluid->birth.paste > 0 && rate > fluid->rate &&
        !allow_fresh_paste(call, argument, fluid, rate, 0))
        return false;
    if (!reserve_particles(call, argument, fluid, rate, life, 0))
        return false;
    if (rate > SP_HIGHEST_RATE)
        sp_reject(call, argument, SP_CODE_LIMIT, "%g particles a second is past the limit of %g",
                  rate, SP_HIGHEST_RATE);
    else if (rate > fluid->rate || life > fluid->birth.life)
        warn_of_slow_seeks(call, argument, fluid, rate * life, life / 2);
    return rate <= SP_HIGHEST_RATE;
}

bool sp_allow_birth(const sp_call *call, const sp_value *argument, const sp_fluid_record *fluid,
                    const sp_birth *birth) {
    const sp_birth *old = &fluid->birth;
    const bool changes_paste = birth->paste != old->paste;
    const bool resized = birth->size != old->size || birth->largest_size != old->largest_size;
    if (changes_paste && !allow_fresh_paste(call, argument, fluid, fluid->rate, 0))
        return false;
    if (birth->paste > 0 && (changes_paste || resized) &&
        !allow_paste_sizes(call, argument, fluid, birth))
        return false;
    return sp_allow_stream(call, argument, fluid, fluid->rate, birth->life);
}

bool sp_allow_new_stream(const sp_call *call, const sp_value *argument, double rate, double life) {
    return reserve_particles(call, argument, &(sp_fluid_record){0}, 0, 0, rate * life);
}

bool sp_allow_burst(const sp_call *call, const sp_value *count, const sp_fluid_record *fluid) {
    if (fluid->birth.paste > 0 &&
        !allow_fresh_paste(call, count, fluid, fluid->rate, count->number))
        return false;
    if (!reserve_particles(call, count, fluid, fluid->rate, fluid->birth.life, count->number))
        return false;
    warn_of_slow_seeks(call, count, fluid, count->number, fluid->birth.life);
    return true;
}

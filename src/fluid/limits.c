#include "fluid/limits.h"

#include "fluid/effect.h"

// The most that it can have alive from now on, if it goes on at this rate and life.
static double claim_of(const sp_fluid_record *fluid, double rate, double life, double now) {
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

// Counts afresh, with one fluid object's stream as it is about to be.
static double count_claims(const sp_scene *scene, const sp_fluid_record *changing, double rate,
                           double life) {
    const sp_fluids *fluids = scene->fluids;
    const double now = scene->clock.now;
    sp_numbers living = {0};
    sp_lifetimes_at(&fluids->lifetimes, now, &living);
    double total = 0;
    sp_each(number, &living) {
        const sp_fluid_record *fluid = fluids->records.items[*number];
        total += fluid == changing ? claim_of(fluid, rate, life, now)
                                   : claim_of(fluid, fluid->rate, fluid->birth.life, now);
    }
    sp_release(&living);
    return total;
}

// The running claim only grows, which is cheap; it is counted afresh when it reaches the limit.
static bool make_room(const sp_call *call, const sp_value *argument, const sp_fluid_record *fluid,
                      double rate, double life, double burst) {
    sp_fluids *fluids = call->scene->fluids;
    const double more = fmax(rate * life - fluid->rate * fluid->birth.life, 0) + burst;
    double claimed = fluids->claimed + more;
    if (more > 0 && claimed > fluids->max_particles)
        claimed = count_claims(call->scene, fluid, rate, life) + burst;
    if (more > 0 && claimed > fluids->max_particles) {
        sp_reject(call, argument, SP_CODE_LIMIT,
                  "%.9g particles would be alive at once, which is past the limit of %.0f "
                  "(--max-particles)",
                  claimed, fluids->max_particles);
        return false;
    }
    fluids->claimed = claimed;
    return true;
}

bool sp_allow_stream(const sp_call *call, const sp_value *argument, const sp_fluid_record *fluid,
                     double rate, double life) {
    if (life > SP_LONGEST_LIFE * (fluid->effect ? SP_EFFECT_STEP : call->scene->clock.timestep)) {
        sp_reject(call, argument, SP_CODE_LIMIT,
                  "a life of %g s is past the limit of %.0f steps; a longer TIMESTEP allows more",
                  life, SP_LONGEST_LIFE);
        return false;
    }
    if (!make_room(call, argument, fluid, rate, life, 0))
        return false;
    if (rate > SP_HIGHEST_RATE)
        sp_reject(call, argument, SP_CODE_LIMIT, "%g particles a second is past the limit of %g",
                  rate, SP_HIGHEST_RATE);
    return rate <= SP_HIGHEST_RATE;
}

bool sp_allow_new_stream(const sp_call *call, const sp_value *argument, double rate, double life) {
    return make_room(call, argument, &(sp_fluid_record){0}, 0, 0, rate * life);
}

bool sp_allow_burst(const sp_call *call, const sp_value *count, const sp_fluid_record *fluid) {
    return make_room(call, count, fluid, fluid->rate, fluid->birth.life, count->number);
}

#include "effects/water/state.h"

#define DRAINING_TIME (3 * 86400.0) // for saturated ground to make room again

#define COPY(to, from, array)                                                                      \
    ((to)->array.items = sp_duplicate((from)->array.items, BYTES(from, array)),                    \
     (to)->array.capacity = (from)->array.count)

#define BYTES(state, array) ((state)->array.count * sizeof *(state)->array.items)

void sp_water_state_copy(sp_water_state *to, const sp_water_state *from) {
    sp_water_state_release(to);
    *to = *from;
    COPY(to, from, splashes);
    COPY(to, from, pools);
    COPY(to, from, puddles);
    COPY(to, from, reaches);
    COPY(to, from, bodies);
    COPY(to, from, fillings);
    sp_each(reach, &to->reaches) {
        sp_course_keep(reach->course);
    }
}

void sp_water_state_release(sp_water_state *state) {
    sp_each(reach, &state->reaches) {
        sp_course_drop(reach->course);
    }
    sp_release(&state->splashes);
    sp_release(&state->pools);
    sp_release(&state->puddles);
    sp_release(&state->reaches);
    sp_release(&state->bodies);
    sp_release(&state->fillings);
    *state = (sp_water_state){0};
}

size_t sp_water_state_size(const sp_water_state *state, double since) {
    size_t courses = 0;
    sp_each(reach, &state->reaches) {
        if (reach->course->traced >= since)
            courses += reach->course->nodes.capacity * sizeof(sp_node);
    }
    return courses + sizeof *state + BYTES(state, splashes) + BYTES(state, pools) +
           BYTES(state, puddles) + BYTES(state, reaches) + BYTES(state, bodies) +
           BYTES(state, fillings);
}

static uint64_t hash_parcel(uint64_t hash, const sp_parcel *parcel) {
    return sp_hash_bytes(hash, parcel, sizeof *parcel);
}

static uint64_t hash_lump(uint64_t hash, const sp_parcel *water, const sp_bed *bed) {
    return SP_HASH_VALUES(hash_parcel(hash, water), bed->area, bed->depth, bed->wet);
}

uint64_t sp_water_state_hash(const sp_water_state *state, uint64_t hash) {
    const sp_water_balance *totals = &state->totals;
    hash = SP_HASH_VALUES(hash_parcel(hash, &state->film), totals->poured, totals->rained,
                          totals->soaked, totals->evaporated, totals->pumped, totals->runoff,
                          state->rain_depth, state->stormy_until, state->film_rate);
    sp_each(pool, &state->pools) {
        if (pool->active && pool->bed.area > 0)
            hash = SP_HASH_VALUES(hash_lump(hash, &pool->water, &pool->bed),
                                  (double)(pool - state->pools.items), pool->overflow, pool->mark);
    }
    sp_each(puddle, &state->puddles) {
        hash = SP_HASH_VALUES(hash_lump(hash, &puddle->water, &puddle->bed), puddle->centre.x,
                              puddle->centre.z);
    }
    sp_each(reach, &state->reaches) {
        hash = SP_HASH_VALUES(hash_lump(hash, &reach->water, &reach->bed), reach->tail, reach->head,
                              reach->flow, reach->waiting.volume,
                              reach->course->nodes.items[reach->first].cell, reach->last);
    }
    sp_each(body, &state->bodies) {
        hash = SP_HASH_VALUES(hash_parcel(hash, &body->held), body->id, body->drift[0],
                              body->drift[1]);
    }
    return hash;
}

sp_water_balance sp_balance_of(const sp_water_state *state) {
    sp_water_balance balance = state->totals;
    balance.standing = state->film.volume;
    balance.lost = balance.evaporated + balance.pumped + balance.runoff;
    sp_each(pool, &state->pools) {
        balance.standing += pool->water.volume;
    }
    sp_each(puddle, &state->puddles) {
        balance.standing += puddle->water.volume;
    }
    sp_each(reach, &state->reaches) {
        balance.flowing += reach->water.volume + reach->waiting.volume;
    }
    sp_each(body, &state->bodies) {
        balance.soaked += body->held.volume;
    }
    return balance;
}

// Darcy's law under gravity alone: the ground takes its permeability, less for a thicker liquid.
sp_loss sp_loss_of(const sp_water_step *step, sp_bed *bed, double area, const sp_liquid *liquid) {
    if (area > bed->area) {
        bed->depth *= bed->area / area;
        bed->area = area;
    }
    bed->wet = step->to;
    bed->depth = fmax(bed->depth, step->state->rain_depth);
    const double soaked = fmin(step->soil.permeability / liquid->viscosity * step->duration,
                               fmax(step->room - bed->depth, 0));
    const double depth = soaked + step->evaporation * liquid->volatility * step->duration;
    step->state->soaking |= soaked > 1e-9 * step->room;
    return (sp_loss){depth, depth > 0 ? soaked / depth : 0};
}

void sp_lose(const sp_water_step *step, sp_bed *bed, sp_loss loss, double volume) {
    const double soaked = volume * loss.soaking;
    step->state->totals.soaked += soaked;
    step->state->totals.evaporated += volume - soaked;
    if (bed->area > 0)
        bed->depth += soaked / bed->area;
}

double sp_drained(const sp_water_step *step, double depth) {
    return fmax(depth - step->room * step->duration / DRAINING_TIME, 0);
}

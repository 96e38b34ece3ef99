#include "effects/water/state.h"

#define DRAINING_TIME (3 * 86400.0) // for saturated ground to drain

#define EACH_ARRAY(DO)                                                                             \
    DO(inflows) DO(ponds) DO(puddles) DO(reaches) DO(objects) DO(pumping) DO(transfers)
#define BYTES(state, array) ((state)->array.count * sizeof *(state)->array.items)
#define COPY(array)                                                                                \
    to->array = old.array;                                                                         \
    sp_reserve(&to->array, from->array.count);                                                     \
    to->array.count = from->array.count;                                                           \
    for (uint32_t i = 0; i < from->array.count; i++)                                               \
        to->array.items[i] = from->array.items[i];
#define RELEASE(array) sp_release(&state->array);
#define ADD_SIZE(array) size += BYTES(state, array);

static void release_paths(const sp_water_state *state) {
    sp_each(reach, &state->reaches) {
        sp_flow_path_unref(reach->path);
    }
}

// The copy goes into the arrays that `to` has already.
void sp_water_state_copy(sp_water_state *to, const sp_water_state *from) {
    const sp_water_state old = *to;
    release_paths(to);
    *to = *from;
    EACH_ARRAY(COPY);
    sp_each(reach, &to->reaches) {
        reach->path->references++;
    }
}

void sp_water_state_release(sp_water_state *state) {
    release_paths(state);
    EACH_ARRAY(RELEASE);
    *state = (sp_water_state){0};
}

size_t sp_water_state_size(const sp_water_state *state, double since) {
    size_t size = sizeof *state;
    EACH_ARRAY(ADD_SIZE);
    sp_each(reach, &state->reaches) {
        if (reach->path->traced >= since)
            size += reach->path->nodes.capacity * sizeof(sp_path_node);
    }
    return size;
}

static uint64_t hash_volume(uint64_t hash, const sp_liquid_volume *water) {
    return sp_hash_bytes(hash, water, sizeof *water);
}

static uint64_t hash_water_body(uint64_t hash, const sp_liquid_volume *water, const sp_bed *bed) {
    return SP_HASH_VALUES(hash_volume(hash, water), bed->area, bed->depth, bed->wet_at);
}

uint64_t sp_water_state_hash(const sp_water_state *state, uint64_t hash) {
    const sp_water_balance *totals = &state->totals;
    hash = SP_HASH_VALUES(hash_volume(hash, &state->film_store), totals->poured, totals->rained,
                          totals->soaked, totals->evaporated, totals->pumped, totals->runoff,
                          state->rain_depth, state->storm_end, state->film_rate);
    sp_each(pond, &state->ponds) {
        if (pond->active && pond->bed.area > 0)
            hash = SP_HASH_VALUES(hash_water_body(hash, &pond->water, &pond->bed),
                                  (double)(pond - state->ponds.items), pond->overflow,
                                  pond->high_water);
    }
    sp_each(puddle, &state->puddles) {
        hash = SP_HASH_VALUES(hash_water_body(hash, &puddle->water, &puddle->bed), puddle->centre.x,
                              puddle->centre.z);
    }
    sp_each(reach, &state->reaches) {
        hash = SP_HASH_VALUES(hash_water_body(hash, &reach->water, &reach->bed), reach->back,
                              reach->front, reach->flow, reach->waiting.volume,
                              reach->path->nodes.items[reach->first].cell, reach->last);
    }
    sp_each(object, &state->objects) {
        hash = SP_HASH_VALUES(hash_volume(hash, &object->held), object->id, object->drift[0],
                              object->drift[1]);
    }
    return hash;
}

sp_water_balance sp_balance_of(const sp_water_state *state) {
    sp_water_balance balance = state->totals;
    balance.standing = state->film_store.volume;
    balance.lost = balance.evaporated + balance.pumped + balance.runoff;
    sp_each(pond, &state->ponds) {
        balance.standing += pond->water.volume;
    }
    sp_each(puddle, &state->puddles) {
        balance.standing += puddle->water.volume;
    }
    sp_each(reach, &state->reaches) {
        balance.flowing += reach->water.volume + reach->waiting.volume;
    }
    sp_each(object, &state->objects) {
        balance.soaked += object->held.volume;
    }
    return balance;
}

// Darcy's law under gravity alone: the infiltration rate is permeability over relative viscosity.
sp_loss sp_loss_of(const sp_water_step *step, sp_bed *bed, double area, const sp_liquid *liquid) {
    if (area > bed->area) {
        bed->depth *= bed->area / area;
        bed->area = area;
    }
    bed->wet_at = step->to;
    bed->depth = fmax(bed->depth, step->state->rain_depth);
    const double soaked = fmin(step->soil.permeability / liquid->viscosity * step->duration,
                               fmax(step->soil_capacity - bed->depth, 0));
    const double depth = soaked + step->evaporation * liquid->volatility * step->duration;
    step->state->infiltrating |= soaked > 1e-9 * step->soil_capacity;
    return (sp_loss){depth, depth > 0 ? soaked / depth : 0};
}

void sp_record_loss(const sp_water_step *step, sp_bed *bed, sp_loss loss, double volume) {
    const double soaked = volume * loss.infiltrated_share;
    step->state->totals.soaked += soaked;
    step->state->totals.evaporated += volume - soaked;
    if (bed->area > 0)
        bed->depth += soaked / bed->area;
}

double sp_after_percolation(const sp_water_step *step, double depth) {
    return fmax(depth - step->soil_capacity * step->duration / DRAINING_TIME, 0);
}

// Static lumps in the terrain's hollows: they fill, spill, join and part.
#include "effects/water/lumps.h"

uint32_t sp_pond_over(const sp_water_state *state, uint32_t hollow) {
    while (!state->pools.items[hollow].active)
        hollow = state->map->basins.items[hollow].whole;
    return hollow;
}

bool sp_drains_to_pond(const sp_water_state *state, uint32_t cell, uint32_t basin) {
    return cell != SP_NO_CELL && state->map->hollow[cell] != SP_NO_BASIN &&
           sp_pond_over(state, state->map->hollow[cell]) == basin;
}

sp_fullness sp_pond_shape(const sp_water_state *state, uint32_t basin) {
    return sp_basin_at_volume(state->map, &state->map->basins.items[basin],
                              state->pools.items[basin].water.volume);
}

double sp_level_over(const sp_water_state *state, uint32_t hollow) {
    if (hollow == SP_NO_BASIN)
        return -INFINITY;
    const uint32_t basin = sp_pond_over(state, hollow);
    return state->pools.items[basin].water.volume > 0 ? sp_pond_shape(state, basin).level
                                                      : -INFINITY;
}

void sp_open_ponds(sp_water_state *state) {
    sp_each(basin, &state->map->basins) {
        *sp_push(&state->pools) =
            (sp_pool){.mark = basin->base, .active = basin->parts[0] == SP_NO_BASIN};
    }
}

void sp_add_to_pond(sp_water_state *state, uint32_t hollow, sp_parcel parcel) {
    sp_parcel_add(&state->pools.items[sp_pond_over(state, hollow)].water, parcel);
}

// It has sunk to the pass between its parts, and each is left full.
static void part(sp_water_state *state, uint32_t whole) {
    const sp_basin *basins = state->map->basins.items;
    sp_pool *pools = state->pools.items;
    sp_pool rest = pools[whole];
    pools[whole] = (sp_pool){0};
    for (int i = 0; i < 2; i++) {
        const uint32_t number = basins[whole].parts[i];
        pools[number] = rest;
        pools[number].water =
            sp_parcel_take(&rest.water, i == 0 ? basins[number].capacity : INFINITY);
        pools[number].bed.area = sp_pond_shape(state, number).area;
    }
}

static void join(sp_water_state *state, uint32_t whole) {
    const sp_basin *basin = &state->map->basins.items[whole];
    sp_pool *parts[2] = {&state->pools.items[basin->parts[0]],
                         &state->pools.items[basin->parts[1]]};
    sp_pool both = *parts[parts[0]->mark < parts[1]->mark];
    both.water = parts[0]->water;
    sp_parcel_add(&both.water, parts[1]->water);
    both.bed.area = parts[0]->bed.area + parts[1]->bed.area;
    if (both.bed.area > 0)
        both.bed.depth =
            sp_mix(parts[0]->bed.depth, parts[1]->bed.depth, parts[1]->bed.area / both.bed.area);
    both.spilt = 0;
    *parts[0] = *parts[1] = (sp_pool){0};
    state->pools.items[whole] = both;
}

sp_parcel sp_take_from_pond(sp_water_state *state, uint32_t hollow, double volume) {
    sp_parcel taken = {0};
    while (true) {
        const uint32_t basin = sp_pond_over(state, hollow);
        sp_parcel *water = &state->pools.items[basin].water;
        const double above = water->volume - state->map->basins.items[basin].below;
        const double wanted = volume - taken.volume;
        sp_parcel_add(&taken, sp_parcel_take(water, fmin(wanted, above)));
        if (basin == hollow || wanted <= above)
            return taken;
        part(state, basin);
    }
}

// Soaking and evaporation are the same all over, so the level falls by that depth whatever the
// shape.
static void sink_to(const sp_water_step *step, uint32_t number, double level, sp_loss loss) {
    const sp_basin *basin = &step->state->map->basins.items[number];
    sp_pool *pool = &step->state->pools.items[number];
    const double left = sp_basin_volume(step->state->map, basin, level);
    sp_lose(step, &pool->bed, loss, sp_parcel_take(&pool->water, pool->water.volume - left).volume);
    if (level >= basin->base || basin->parts[0] == SP_NO_BASIN)
        return;
    part(step->state, number);
    for (int i = 0; i < 2; i++)
        sink_to(step, basin->parts[i], level, loss);
}

void sp_sink_ponds(const sp_water_step *step) {
    sp_each(pool, &step->state->pools) {
        pool->spilt = 0;
        if (pool->water.volume == 0) {
            pool->bed.depth = sp_drained(step, pool->bed.depth);
            continue;
        }
        const uint32_t number = (uint32_t)(pool - step->state->pools.items);
        const sp_fullness shape = sp_pond_shape(step->state, number);
        const sp_loss loss = sp_loss_of(step, &pool->bed, shape.area, &pool->water.liquid);
        if (loss.depth > 0)
            sink_to(step, number, shape.level - loss.depth, loss);
    }
}

// To within rounding, as it is left by a spill.
static bool is_full(const sp_water_state *state, uint32_t basin) {
    const sp_pool *pool = &state->pools.items[basin];
    return pool->active &&
           pool->water.volume >= state->map->basins.items[basin].capacity * (1 - 1e-9);
}

bool sp_spill_ponds(const sp_water_step *step) {
    sp_water_state *state = step->state;
    const sp_basin *basins = state->map->basins.items;
    bool spilt = false;
    for (uint32_t i = 0; i < state->pools.count; i++) {
        sp_pool *pool = &state->pools.items[i];
        const double excess = pool->water.volume - basins[i].capacity;
        if (excess <= 1e-12 * basins[i].capacity)
            continue;
        const sp_basin *whole = basins[i].whole == SP_NO_BASIN ? NULL : &basins[basins[i].whole];
        if (whole && is_full(state, whole->parts[0]) && is_full(state, whole->parts[1])) {
            join(state, basins[i].whole);
            continue;
        }
        pool->spilt += excess;
        sp_pour_on_cell(step, basins[i].outlet, sp_parcel_take(&pool->water, excess));
        spilt = true;
    }
    return spilt;
}

// The banks dry from the top down, as the pond left them.
static void move_mark(const sp_water_step *step, sp_pool *pool, double level) {
    const double dry = step->to - sp_drying_time(&pool->water.liquid, step->evaporation);
    if (level >= pool->mark) {
        pool->mark = level;
        pool->marked = step->to;
    } else if (dry > pool->marked) {
        pool->mark = sp_mix(pool->mark, level, (dry - pool->marked) / (step->to - pool->marked));
        pool->marked = dry;
    }
}

void sp_close_ponds(const sp_water_step *step) {
    sp_each(pool, &step->state->pools) {
        pool->overflow = pool->spilt / step->duration;
        if (pool->water.volume == 0)
            continue;
        pool->bed.wet = step->to;
        move_mark(step, pool,
                  sp_pond_shape(step->state, (uint32_t)(pool - step->state->pools.items)).level);
    }
}

#include "effects/water/sources.h"

#include "effects/deposit/landings.h"
#include "effects/water/lumps.h"
#include "effects/water/wetting.h"

#define STORM_TAIL 1800.0 // seconds after rain, while its streams still run off the terrain

void sp_survey_water(const sp_water_step *step) {
    sp_water_state *state = step->state;
    if (state->map || !state->terrain)
        return;
    state->map = sp_drainage_of(step->world, state->terrain);
    sp_open_ponds(state);
}

void sp_change_terrain(const sp_water_step *step) {
    sp_water_state *state = step->state;
    const sp_terrain *terrain = sp_terrain_at(step->scene, step->from);
    if (terrain == state->terrain)
        return;
    sp_water_state old = {0};
    sp_water_state_copy(&old, state);
    sp_each(reach, &state->reaches) {
        sp_course_drop(reach->course);
    }
    state->pools.count = state->puddles.count = state->reaches.count = 0;
    state->terrain = terrain;
    state->map = NULL;
    const sp_water_balance before = sp_balance_of(&old);
    if (before.standing > old.film.volume || before.flowing > 0)
        sp_survey_water(step);
    for (uint32_t i = 0; i < old.pools.count; i++)
        sp_pour_at(step, sp_cell_point(old.map, old.map->basins.items[i].bottom),
                   old.pools.items[i].water);
    sp_each(puddle, &old.puddles) {
        sp_pour_at(step, puddle->centre, puddle->water);
    }
    sp_each(reach, &old.reaches) {
        sp_parcel_add(&reach->water, reach->waiting);
        sp_pour_at(step, sp_station_at(reach->course, reach->head).point, reach->water);
    }
    sp_water_state_release(&old);
}

static const sp_splash *splash_of(const sp_water_step *step, uint32_t number) {
    return &step->world->wetting->splashes.items[number];
}

static sp_targets targets_of(const sp_water_step *step) {
    sp_vec3 low = {INFINITY, 0, INFINITY};
    sp_vec3 high = {-INFINITY, 0, -INFINITY};
    sp_each(number, &step->state->splashes) {
        const sp_splash *splash = splash_of(step, *number);
        const sp_vec3 around = {splash->radius, 0, splash->radius};
        low = sp_vec3_min(low, sp_subtract(splash->point, around));
        high = sp_vec3_max(high, sp_add(splash->point, around));
    }
    return step->state->splashes.count > 0 ? sp_targets_within(step, low, high) : (sp_targets){0};
}

static void land(const sp_water_step *step, const sp_splash *splash, const sp_targets *targets) {
    sp_water_state *state = step->state;
    const double from = fmax(splash->start, step->from);
    const double to = fmin(splash->end, step->to);
    if (to <= from)
        return;
    sp_parcel parcel = {splash->rate * (to - from),
                        *sp_liquid_at(step->scene, splash->fluid, splash->start)};
    state->totals.poured += parcel.volume;
    sp_adhere(step, targets, splash->point, splash->radius, &parcel);
    const double clinging = (fmin(splash->runs, to) - from) / (to - from);
    sp_parcel_add(&state->film, sp_parcel_take(&parcel, clinging * parcel.volume));
    if (parcel.volume > 0)
        sp_survey_water(step);
    sp_pour_at(step, splash->point, parcel);
}

// All the film is one lump, which goes as a sheet of its depth would.
static void sink_film(const sp_water_step *step, bool renewed) {
    sp_water_state *state = step->state;
    if (state->film.volume == 0)
        return;
    const sp_liquid *liquid = &state->film.liquid;
    const double soaking = step->room > 0 ? step->soil.permeability / liquid->viscosity : 0;
    const double drying = sp_drying_rate(liquid, step->evaporation);
    if (soaking + drying == 0)
        return;
    if (renewed || state->film_rate == 0)
        state->film_rate = state->film.volume * (soaking + drying) / liquid->film;
    sp_lose(step, &(sp_bed){0}, (sp_loss){0, soaking / (soaking + drying)},
            sp_parcel_take(&state->film, state->film_rate * step->duration).volume);
}

void sp_land_splashes(const sp_water_step *step) {
    sp_water_state *state = step->state;
    const sp_splashes *all = &step->world->wetting->splashes;
    while (state->splashes_seen < all->count && all->items[state->splashes_seen].start < step->to)
        *sp_push(&state->splashes) = state->splashes_seen++;
    sp_targets targets = targets_of(step);
    const double film = state->film.volume;
    uint32_t kept = 0;
    sp_each(number, &state->splashes) {
        land(step, splash_of(step, *number), &targets);
        if (splash_of(step, *number)->end > step->to)
            state->splashes.items[kept++] = *number;
    }
    state->splashes.count = kept;
    sp_release(&targets);
    sink_film(step, state->film.volume > film);
}

double sp_rain_runs_from(const sp_water_step *step) {
    if (step->rain == 0 || !step->state->terrain)
        return INFINITY;
    if (step->rain > step->soil.permeability)
        return step->from;
    return step->from + fmax(step->room - step->state->rain_depth, 0) / step->rain;
}

// Gives the volume that it has handed to streams and ponds.
static double gather_rain(const sp_water_step *step, double running, double soaking) {
    sp_water_state *state = step->state;
    const sp_drainage *map = state->map;
    double gathered = 0;
    double open = state->terrain->site_area; // whole cells of ponds may add up to a little more
    for (uint32_t i = 0; i < state->pools.count; i++) {
        sp_pool *pool = &state->pools.items[i];
        if (!pool->active)
            continue;
        const double covered =
            pool->water.volume > 0 ? fmin(sp_pond_shape(state, i).area, open) : 0;
        const double direct = soaking * covered;
        open -= covered;
        const double sheet = running * map->basins.items[i].sheet;
        state->totals.soaked -= direct;
        gathered += sheet;
        sp_parcel_add(&pool->water, (sp_parcel){direct + sheet, sp_muddy_water});
    }
    sp_each(spring, &map->springs) {
        const double volume = running * spring->area;
        gathered += volume;
        sp_pour_on_cell(step, spring->cell, (sp_parcel){volume, sp_muddy_water});
    }
    return gathered;
}

// The open ground is one column of soil. What it cannot take runs, and what no hollow catches
// leaves.
void sp_land_rain(const sp_water_step *step) {
    sp_water_state *state = step->state;
    const sp_terrain *terrain = state->terrain;
    const double fallen = step->rain * step->duration;
    const double soaking = fmin(fmin(fallen, step->soil.permeability * step->duration),
                                fmax(step->room - state->rain_depth, 0));
    state->rain_depth =
        fallen > 0 ? state->rain_depth + soaking : sp_drained(step, state->rain_depth);
    if (fallen == 0 || !terrain)
        return;
    const double area = terrain->site_area;
    const double running = fallen - soaking;
    state->totals.poured += fallen * area;
    state->totals.rained += fallen * area;
    state->totals.soaked += soaking * area;
    if (running > 0) {
        sp_survey_water(step);
        state->stormy_until = step->to + STORM_TAIL;
    }
    if (state->map)
        state->totals.runoff += fmax(running * area - gather_rain(step, running, soaking), 0);
}

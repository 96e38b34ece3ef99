#include "effects/water/sources.h"

#include "base/spare.h"
#include "effects/deposit/landings.h"
#include "effects/water/ground_change.h"
#include "effects/water/objects.h"
#include "effects/water/routing.h"
#include "effects/water/sea.h"
#include "effects/water/standing_water.h"
#include "effects/water/wetting.h"

#define STORM_RECESSION 1800.0 // seconds after rain, during which its streams count as runoff

static void find_objects_near_inflows(const sp_water_step *step, sp_object_footprints *targets) {
    sp_vec3 low = {INFINITY, 0, INFINITY};
    sp_vec3 high = {-INFINITY, 0, -INFINITY};
    sp_each(number, &step->state->inflows) {
        const sp_point_inflow *inflow = &step->world->wetting->inflows.items[*number];
        const sp_vec3 around = {inflow->radius, 0, inflow->radius};
        low = sp_vec3_min(low, sp_subtract(inflow->point, around));
        high = sp_vec3_max(high, sp_add(inflow->point, around));
    }
    if (step->state->inflows.count > 0)
        sp_footprints_within(step, low, high, targets);
}

static void apply_inflow(const sp_water_step *step, const sp_point_inflow *inflow,
                         const sp_object_footprints *targets) {
    sp_water_state *state = step->state;
    const double from = fmax(inflow->start, step->from);
    const double to = fmin(inflow->end, step->to);
    if (to <= from)
        return;
    sp_liquid_volume water = {inflow->rate * (to - from),
                              *sp_liquid_at(step->scene, inflow->fluid, inflow->start)};
    state->totals.poured += water.volume;
    if (sp_is_at_sea(state, inflow->point)) {
        state->totals.runoff += water.volume;
        return;
    }
    sp_intercept_water(step, targets, inflow->point, inflow->radius, &water);
    const double clinging = (fmin(inflow->runoff_start, to) - from) / (to - from);
    sp_liquid_add(&state->film_store, sp_liquid_take(&water, clinging * water.volume));
    if (water.volume > 0)
        sp_ensure_drainage(step);
    sp_pour_at(step, inflow->point, water);
}

// The film is one water body, which infiltrates and evaporates like a sheet of the film's depth.
static void apply_film_losses(const sp_water_step *step, bool renewed) {
    sp_water_state *state = step->state;
    if (state->film_store.volume == 0)
        return;
    const sp_liquid *liquid = &state->film_store.liquid;
    const double infiltration =
        step->soil_capacity > 0 ? step->soil.permeability / liquid->viscosity : 0;
    const double drying = sp_drying_rate(liquid, step->evaporation);
    if (infiltration + drying == 0)
        return;
    if (renewed || state->film_rate == 0)
        state->film_rate = state->film_store.volume * (infiltration + drying) / liquid->film_depth;
    sp_record_loss(step, &(sp_bed){0}, (sp_loss){0, infiltration / (infiltration + drying)},
                   sp_liquid_take(&state->film_store, state->film_rate * step->duration).volume);
}

void sp_apply_inflows(const sp_water_step *step) {
    sp_water_state *state = step->state;
    const sp_point_inflows *all = &step->world->wetting->inflows;
    while (state->inflows_seen < all->count && all->items[state->inflows_seen].start < step->to)
        *sp_push(&state->inflows) = state->inflows_seen++;
    static sp_spare spare;
    sp_object_footprints targets;
    sp_borrow(&targets, &spare);
    find_objects_near_inflows(step, &targets);
    const double film = state->film_store.volume;
    uint32_t kept = 0;
    sp_each(number, &state->inflows) {
        apply_inflow(step, &all->items[*number], &targets);
        if (all->items[*number].end > step->to)
            state->inflows.items[kept++] = *number;
    }
    state->inflows.count = kept;
    sp_give_back(&targets, &spare);
    apply_film_losses(step, state->film_store.volume > film);
}

double sp_rain_runoff_start(const sp_water_step *step) {
    if (step->rain == 0 || !sp_terrain_at(step->scene, step->from))
        return INFINITY;
    if (step->rain > step->soil.permeability)
        return step->from;
    return step->from + fmax(step->soil_capacity - step->state->rain_depth, 0) / step->rain;
}

// Hands rain to ponds and channel heads. Returns the volume of runoff that they received.
static double distribute_rain(const sp_water_step *step, double runoff, double infiltration) {
    sp_water_state *state = step->state;
    const sp_drainage *map = state->map;
    double gathered = 0;
    double open = map->grid.site_area; // whole cells of ponds may add up to a little more
    for (uint32_t i = 0; i < state->ponds.count; i++) {
        sp_pond_state *pond = &state->ponds.items[i];
        if (!pond->active || sp_holds_sea(state, i))
            continue;
        const double covered =
            pond->water.volume > 0 ? fmin(sp_pond_shape(state, i).area, open) : 0;
        const double direct = infiltration * covered;
        open -= covered;
        const double sheet_flow = runoff * map->basins.items[i].sheet_area;
        state->totals.soaked -= direct;
        gathered += sheet_flow;
        sp_liquid_add(&pond->water, (sp_liquid_volume){direct + sheet_flow, sp_muddy_water});
    }
    sp_each(head, &map->channel_heads) {
        const double volume = runoff * head->area;
        gathered += volume;
        sp_pour_on_cell(step, head->cell, (sp_liquid_volume){volume, sp_muddy_water});
    }
    return gathered;
}

// The open ground is one column of soil. Rain that does not infiltrate runs to hollows or off site.
void sp_apply_rain(const sp_water_step *step) {
    sp_water_state *state = step->state;
    const sp_terrain *terrain = state->terrain;
    const double fallen = step->rain * step->duration;
    const double infiltration = fmin(fmin(fallen, step->soil.permeability * step->duration),
                                     fmax(step->soil_capacity - state->rain_depth, 0));
    state->rain_depth = fallen > 0 ? state->rain_depth + infiltration
                                   : sp_after_percolation(step, state->rain_depth);
    if (fallen == 0 || !terrain)
        return;
    const double runoff = fallen - infiltration;
    if (runoff > 0 || state->sea.present || terrain->tiles)
        sp_ensure_drainage(step);
    const double area = state->map ? state->map->grid.site_area : terrain->site_area;
    state->totals.poured += fallen * area;
    state->totals.rained += fallen * area;
    const double at_sea = state->sea.present ? sp_area_under_sea(state) : 0;
    state->totals.soaked += infiltration * (area - at_sea);
    state->totals.runoff += infiltration * at_sea;
    if (runoff > 0)
        state->storm_end = step->to + STORM_RECESSION;
    if (state->map)
        state->totals.runoff +=
            fmax(runoff * area - distribute_rain(step, runoff, infiltration), 0);
}

sp_pond_storage sp_pond_storage_at(const sp_water_state *state, sp_vec3 point) {
    const uint32_t hollow = sp_hollow_at(state->map, point);
    if (hollow == SP_NO_BASIN) {
        const sp_puddle *puddle = sp_puddle_at(state, point);
        return puddle ? (sp_pond_storage){puddle->water.volume, sp_puddle_depth(puddle)}
                      : (sp_pond_storage){0};
    }
    const uint32_t basin = sp_pond_over(state, hollow);
    const double bottom = sp_cell_height(state->map, state->map->basins.items[basin].bottom);
    return (sp_pond_storage){state->ponds.items[basin].water.volume,
                             sp_pond_shape(state, basin).level - bottom};
}

// Returns the volume added.
static double add_water(const sp_water_step *step, sp_vec3 point, double volume) {
    const sp_liquid_volume water = {volume, sp_clean_water};
    if (volume <= 0)
        return 0;
    sp_ensure_drainage(step);
    step->state->totals.poured += volume;
    const uint32_t hollow = sp_hollow_at(step->state->map, point);
    if (hollow == SP_NO_BASIN)
        sp_pour_at(step, point, water);
    else
        sp_add_to_pond(step->state, hollow, water);
    return volume;
}

static double pump_out(const sp_water_step *step, sp_vec3 point, double volume) {
    sp_water_state *state = step->state;
    const uint32_t hollow = sp_hollow_at(state->map, point);
    sp_puddle *puddle = hollow == SP_NO_BASIN ? sp_puddle_at(state, point) : NULL;
    const double taken = hollow != SP_NO_BASIN ? sp_take_from_pond(state, hollow, volume).volume
                         : puddle              ? sp_take_from_puddle(step, puddle, volume).volume
                                               : 0;
    state->totals.pumped += taken;
    return taken;
}

void sp_start_fills(const sp_water_step *step) {
    sp_water_state *state = step->state;
    for (uint32_t i = 0; i < sp_named_pond_count(step->scene); i++) {
        const sp_named_pond pond = sp_named_pond_of(step->scene, i);
        if (pond.created > step->from)
            break;
        if (i == state->pumping.count)
            *sp_push(&state->pumping) = (sp_pond_pumping){0};
        sp_pond_pumping *progress = &state->pumping.items[i];
        while (progress->started < sp_count_until(&pond.schedule->fillings, step->from)) {
            const sp_filling *fill = &pond.schedule->fillings.items[progress->started++];
            const double change = fill->volume - sp_pond_storage_at(state, pond.point).volume;
            progress->end = fill->end;
            if (fill->end > step->from)
                progress->rate = change / (fill->end - step->from);
            else if (change > 0)
                progress->added += add_water(step, pond.point, change);
            else
                progress->taken += pump_out(step, pond.point, -change);
        }
    }
}

void sp_fill_named_ponds(const sp_water_step *step) {
    for (uint32_t i = 0; i < step->state->pumping.count; i++) {
        const sp_named_pond pond = sp_named_pond_of(step->scene, i);
        sp_pond_pumping *progress = &step->state->pumping.items[i];
        const double filled = step->from < progress->end ? progress->rate * step->duration : 0;
        progress->added += add_water(step, pond.point, filled);
        progress->demand =
            sp_number_at(&pond.schedule->drains, step->from, 0) * step->duration - fmin(filled, 0);
    }
}

void sp_pump(const sp_water_step *step) {
    for (uint32_t i = 0; i < step->state->pumping.count; i++) {
        sp_pond_pumping *progress = &step->state->pumping.items[i];
        if (progress->demand <= 0)
            continue;
        const double taken =
            pump_out(step, sp_named_pond_of(step->scene, i).point, progress->demand);
        progress->demand -= taken;
        progress->taken += taken;
    }
}

double sp_next_fill_or_drain(const sp_water_step *step) {
    double next = INFINITY;
    for (uint32_t i = 0; i < sp_named_pond_count(step->scene); i++) {
        const sp_volume_schedule *schedule = sp_named_pond_of(step->scene, i).schedule;
        const uint32_t given = sp_count_until(&schedule->fillings, step->from);
        next = fmin(next, sp_next_change(&schedule->drains, step->from));
        if (given < schedule->fillings.count)
            next = fmin(next, schedule->fillings.items[given].time);
        if (given > 0 && schedule->fillings.items[given - 1].end > step->from)
            next = fmin(next, schedule->fillings.items[given - 1].end);
    }
    return next;
}

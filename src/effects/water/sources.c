#include "effects/water/sources.h"

#include "base/spare.h"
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

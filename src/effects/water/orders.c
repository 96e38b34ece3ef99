// DRAIN and FILL, for a CONTAINER that names a pond.
#include "effects/deposit/landings.h"
#include "effects/water/lumps.h"
#include "effects/water/sources.h"

// The hollow that a place drains to, if it drains to one.
static uint32_t hollow_at(const sp_water_state *state, sp_vec3 point) {
    const uint32_t cell = sp_cell_at(state->map, point.x, point.z);
    return cell == SP_NO_CELL ? SP_NO_BASIN : state->map->hollow[cell];
}

sp_gathering sp_gathering_at(const sp_water_state *state, sp_vec3 point) {
    const uint32_t hollow = hollow_at(state, point);
    if (hollow == SP_NO_BASIN) {
        const sp_puddle *puddle = sp_puddle_at(state, point);
        return puddle ? (sp_gathering){puddle->water.volume, sp_puddle_depth(puddle)}
                      : (sp_gathering){0};
    }
    const uint32_t basin = sp_pond_over(state, hollow);
    const double bottom = sp_cell_height(state->map, state->map->basins.items[basin].bottom);
    return (sp_gathering){state->pools.items[basin].water.volume,
                          sp_pond_shape(state, basin).level - bottom};
}

static void add(const sp_water_step *step, sp_vec3 point, double volume) {
    const sp_parcel parcel = {volume, sp_clean_water};
    if (volume <= 0)
        return;
    sp_survey_water(step);
    step->state->totals.poured += volume;
    const uint32_t hollow = hollow_at(step->state, point);
    if (hollow == SP_NO_BASIN)
        sp_pour_at(step, point, parcel);
    else
        sp_add_to_pond(step->state, hollow, parcel);
}

static double take(sp_water_state *state, sp_vec3 point, double volume) {
    const uint32_t hollow = hollow_at(state, point);
    sp_puddle *puddle = hollow == SP_NO_BASIN ? sp_puddle_at(state, point) : NULL;
    const double taken = hollow != SP_NO_BASIN ? sp_take_from_pond(state, hollow, volume).volume
                         : puddle              ? sp_parcel_take(&puddle->water, volume).volume
                                               : 0;
    state->totals.pumped += taken;
    return taken;
}

void sp_start_fillings(const sp_water_step *step) {
    sp_water_state *state = step->state;
    for (uint32_t i = 0; i < sp_named_pond_count(step->scene); i++) {
        const sp_named_pond pond = sp_named_pond_of(step->scene, i);
        if (pond.created > step->from)
            break;
        if (i == state->fillings.count)
            *sp_push(&state->fillings) = (sp_pond_filling){0};
        sp_pond_filling *own = &state->fillings.items[i];
        while (own->started < sp_count_until(&pond.schedule->fillings, step->from)) {
            const sp_filling *order = &pond.schedule->fillings.items[own->started++];
            const double change = order->volume - sp_gathering_at(state, pond.point).volume;
            own->end = order->end;
            if (order->end > step->from)
                own->rate = change / (order->end - step->from);
            else if (change > 0)
                add(step, pond.point, change);
            else
                take(state, pond.point, -change);
        }
    }
}

sp_demands sp_fill_named_ponds(const sp_water_step *step) {
    sp_demands demands = {0};
    for (uint32_t i = 0; i < step->state->fillings.count; i++) {
        const sp_named_pond pond = sp_named_pond_of(step->scene, i);
        const sp_pond_filling *own = &step->state->fillings.items[i];
        const double filled = step->from < own->end ? own->rate * step->duration : 0;
        add(step, pond.point, filled);
        *sp_push(&demands) =
            sp_number_at(&pond.schedule->drains, step->from, 0) * step->duration - fmin(filled, 0);
    }
    return demands;
}

void sp_pump(const sp_water_step *step, sp_demands *demands) {
    for (uint32_t i = 0; i < demands->count; i++)
        if (demands->items[i] > 0)
            demands->items[i] -=
                take(step->state, sp_named_pond_of(step->scene, i).point, demands->items[i]);
}

double sp_next_order(const sp_water_step *step) {
    double next = INFINITY;
    for (uint32_t i = 0; i < sp_named_pond_count(step->scene); i++) {
        const sp_volume_schedule *orders = sp_named_pond_of(step->scene, i).schedule;
        const uint32_t given = sp_count_until(&orders->fillings, step->from);
        next = fmin(next, sp_next_change(&orders->drains, step->from));
        if (given < orders->fillings.count)
            next = fmin(next, orders->fillings.items[given].time);
        if (given > 0 && orders->fillings.items[given - 1].end > step->from)
            next = fmin(next, orders->fillings.items[given - 1].end);
    }
    return next;
}

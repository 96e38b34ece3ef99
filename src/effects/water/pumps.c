#include "effects/water/pumps.h"

#include "effects/deposit/landings.h"
#include "effects/water/ground_change.h"
#include "effects/water/routing.h"
#include "effects/water/standing_water.h"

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

static void add_water(const sp_water_step *step, uint32_t pond, sp_liquid_volume water) {
    const sp_vec3 point = sp_named_pond_of(step->scene, pond).point;
    if (water.volume <= 0)
        return;
    sp_ensure_drainage(step);
    step->state->totals.poured += water.volume;
    const uint32_t hollow = sp_hollow_at(step->state->map, point);
    if (hollow == SP_NO_BASIN)
        sp_pour_at(step, point, water);
    else
        sp_add_to_pond(step->state, hollow, water);
}

static sp_liquid_volume pump_out(const sp_water_step *step, uint32_t pond, double volume) {
    sp_water_state *state = step->state;
    const sp_vec3 point = sp_named_pond_of(step->scene, pond).point;
    const sp_liquid_volume taken = sp_take_standing_water(step, point, volume);
    state->totals.pumped += taken.volume;
    state->pumping.items[pond].taken += taken.volume;
    return taken;
}

static void supply(const sp_water_step *step, uint32_t pond, double volume) {
    add_water(step, pond, (sp_liquid_volume){volume, sp_clean_water});
    step->state->pumping.items[pond].added += fmax(volume, 0);
}

// Adds what the ledger has moved into a pond by a time, and the pond has yet to receive.
static void receive(const sp_water_step *step, uint32_t pond, double time, double most) {
    sp_pond_pumping *progress = &step->state->pumping.items[pond];
    const double due = sp_moved_into_pond(step->world, pond, time) - progress->received;
    const double volume = CLAMP(due, 0, most);
    add_water(step, pond, (sp_liquid_volume){volume, sp_clean_water});
    progress->received += volume;
}

// Returns whether any water went into a pond.
static bool run_transfer(const sp_water_step *step, sp_pond_transfer *transfer) {
    const sp_pond_order *order = &sp_pond_orders_of(step->scene)->items[transfer->order];
    if (transfer->demand <= 0)
        return false;
    const sp_liquid_volume water = pump_out(step, order->from, transfer->demand);
    transfer->demand -= water.volume;
    transfer->moved += water.volume;
    if (order->into == SP_NO_POND)
        return false;
    step->state->pumping.items[order->from].passed += water.volume;
    add_water(step, order->into, water);
    return water.volume > 0;
}

static void start_fill(const sp_water_step *step, const sp_pond_order *fill) {
    sp_pond_pumping *progress = &step->state->pumping.items[fill->into];
    const sp_vec3 point = sp_named_pond_of(step->scene, fill->into).point;
    const double change = fill->volume - sp_pond_storage_at(step->state, point).volume;
    progress->end = fill->end;
    if (fill->end > step->from)
        progress->rate = change / (fill->end - step->from);
    else if (change > 0)
        supply(step, fill->into, change);
    else
        pump_out(step, fill->into, -change);
}

static void start_order(const sp_water_step *step, uint32_t number) {
    const sp_pond_order *order = &sp_pond_orders_of(step->scene)->items[number];
    const double at_once = order->end > step->from ? 0 : order->volume;
    if (order->is_fill) {
        start_fill(step, order);
        return;
    }
    sp_pond_transfer *transfer = sp_push(&step->state->transfers);
    *transfer = (sp_pond_transfer){number, .demand = at_once, .short_from = INFINITY};
    if (order->from == SP_NO_POND)
        receive(step, order->into, step->from, at_once);
    else
        run_transfer(step, transfer);
}

// A transfer is kept at the instant of its end, so that findings can read what it has moved.
static void drop_ended_transfers(const sp_water_step *step) {
    sp_water_state *state = step->state;
    uint32_t kept = 0;
    sp_each(transfer, &state->transfers) {
        if (sp_pond_orders_of(step->scene)->items[transfer->order].end >= step->from)
            state->transfers.items[kept++] = *transfer;
    }
    state->transfers.count = kept;
}

void sp_start_pond_orders(const sp_water_step *step) {
    sp_water_state *state = step->state;
    while (state->pumping.count < sp_named_pond_count(step->scene) &&
           sp_named_pond_of(step->scene, state->pumping.count).created <= step->from)
        *sp_push(&state->pumping) = (sp_pond_pumping){0};
    drop_ended_transfers(step);
    while (state->orders_seen < sp_count_until(sp_pond_orders_of(step->scene), step->from))
        start_order(step, state->orders_seen++);
    for (uint32_t i = 0; i < state->pumping.count; i++)
        receive(step, i, step->from, INFINITY);
}

// The volume that a transfer out of a pond is to move in the step.
static double demand_of(const sp_water_step *step, const sp_pond_transfer *transfer) {
    const sp_pond_order *order = &sp_pond_orders_of(step->scene)->items[transfer->order];
    return order->from != SP_NO_POND && step->from < order->end
               ? order->volume * (step->duration / (order->end - order->time))
               : 0;
}

// What an order moves at once at the step's end belongs to the next step.
void sp_fill_named_ponds(const sp_water_step *step) {
    sp_water_state *state = step->state;
    const bool ends_at_order =
        sp_count_until(sp_pond_orders_of(step->scene), step->to) > state->orders_seen;
    for (uint32_t i = 0; i < state->pumping.count; i++) {
        const sp_changes *drains = sp_named_pond_of(step->scene, i).drains;
        sp_pond_pumping *progress = &state->pumping.items[i];
        const double filled = step->from < progress->end ? progress->rate * step->duration : 0;
        supply(step, i, filled);
        receive(step, i, ends_at_order ? sp_instant_before(step->to) : step->to, INFINITY);
        progress->demand = sp_number_at(drains, step->from, 0) * step->duration - fmin(filled, 0);
    }
    sp_each(transfer, &state->transfers) {
        transfer->demand = demand_of(step, transfer);
    }
}

bool sp_pump(const sp_water_step *step) {
    bool has_passed = false;
    sp_each(transfer, &step->state->transfers) {
        has_passed |= run_transfer(step, transfer);
    }
    for (uint32_t i = 0; i < step->state->pumping.count; i++) {
        sp_pond_pumping *progress = &step->state->pumping.items[i];
        if (progress->demand > 0)
            progress->demand -= pump_out(step, i, progress->demand).volume;
    }
    return has_passed;
}

void sp_finish_pump_step(const sp_water_step *step) {
    sp_each(transfer, &step->state->transfers) {
        if (transfer->demand > SP_LEAST_VOLUME && transfer->short_from == INFINITY)
            transfer->short_from =
                step->to - step->duration * transfer->demand / demand_of(step, transfer);
    }
}

static double sooner_end(const sp_water_step *step, double next, double end) {
    return end > step->from ? fmin(next, end) : next;
}

double sp_next_pump_change(const sp_water_step *step) {
    const sp_water_state *state = step->state;
    const sp_pond_orders *orders = sp_pond_orders_of(step->scene);
    const uint32_t given = sp_count_until(orders, step->from);
    double next = given < orders->count ? orders->items[given].time : INFINITY;
    for (uint32_t i = state->orders_seen; i < given; i++)
        next = sooner_end(step, next, orders->items[i].end);
    sp_each(transfer, &state->transfers) {
        next = sooner_end(step, next, orders->items[transfer->order].end);
    }
    sp_each(progress, &state->pumping) {
        next = sooner_end(step, next, progress->end);
    }
    for (uint32_t i = 0; i < sp_named_pond_count(step->scene); i++)
        next = fmin(next, sp_next_change(sp_named_pond_of(step->scene, i).drains, step->from));
    return next;
}

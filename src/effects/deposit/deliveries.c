// Deliveries: steady flows on their way to a container or the ground.
#include "effects/deposit/ledger_parts.h"

#define LUMP_TIME 0.25 // seconds over which a volume that left in no time arrives

static bool is_pooling(const sp_delivery *delivery) {
    return delivery->started && delivery->container == SP_NO_CONTAINER &&
           delivery->material.mode == SP_POOLS;
}

void sp_add_delivery(sp_ledger *ledger, sp_delivery delivery) {
    if (delivery.container == SP_NO_CONTAINER && delivery.material.mode == SP_VANISHES)
        delivery.container = SP_NOWHERE;
    delivery.sent = ledger->state.now;
    *sp_push(&ledger->state.deliveries) = delivery;
}

void sp_end_group(sp_ledger *ledger, uint64_t group) {
    const double now = ledger->state.now;
    sp_each(delivery, &ledger->state.deliveries) {
        if (delivery->group != group)
            continue;
        sp_landing *landing = &delivery->landing;
        landing->end =
            fmax(now + (landing->start - delivery->sent), nextafter(landing->start, INFINITY));
        if (delivery->sent == now && !delivery->started) {
            delivery->container = SP_NOWHERE;
            landing->rate = 0;
        }
    }
}

void sp_deliver_lump(sp_ledger *ledger, uint32_t first, double volume) {
    sp_add_to_total(ledger, SP_AIRBORNE, volume);
    for (uint32_t i = first; i < ledger->state.deliveries.count; i++) {
        sp_landing *landing = &ledger->state.deliveries.items[i].landing;
        landing->end = landing->start + LUMP_TIME;
        landing->rate /= landing->end - landing->start;
    }
}

static void start_delivery(sp_ledger *ledger, sp_delivery *delivery) {
    delivery->started = true;
    sp_landing landing = delivery->landing;
    landing.end = INFINITY;
    if (delivery->container == SP_NOWHERE)
        return;
    if (delivery->container != SP_NO_CONTAINER) {
        sp_receive_material(ledger, delivery->container, &delivery->material);
    } else if (delivery->material.mode == SP_POOLS) {
        delivery->logged = ledger->landings.count;
        *sp_push(&ledger->landings) = landing;
    } else if (sp_is_piling(ledger, delivery)) {
        delivery->logged = sp_start_piling(ledger, delivery);
    }
}

static void end_delivery(sp_ledger *ledger, const sp_delivery *delivery) {
    if (delivery->container < SP_NOWHERE)
        sp_touch_account(ledger, delivery->container);
    else if (is_pooling(delivery))
        ledger->landings.items[delivery->logged].end = delivery->landing.end;
    else if (sp_is_piling(ledger, delivery))
        sp_end_move(ledger, delivery->logged);
}

void sp_step_deliveries(sp_ledger *ledger) {
    sp_ledger_state *state = &ledger->state;
    uint32_t kept = 0;
    sp_each(delivery, &state->deliveries) {
        if (!delivery->started && delivery->landing.start <= state->now)
            start_delivery(ledger, delivery);
        if (delivery->landing.end <= state->now)
            end_delivery(ledger, delivery);
        else
            state->deliveries.items[kept++] = *delivery;
    }
    state->deliveries.count = kept;
}

void sp_restore_landings(sp_ledger *ledger, double time) {
    ledger->landings.count = sp_count_until(&ledger->landings, time);
    sp_each(delivery, &ledger->state.deliveries) {
        if (is_pooling(delivery))
            ledger->landings.items[delivery->logged].end = INFINITY;
    }
}

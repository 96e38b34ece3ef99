// Totals: the balance of the whole site.
#include "effects/deposit/ledger_parts.h"

static double total_at(const sp_ledger *ledger, sp_heading heading, double time) {
    return fmax(sp_volume_at(&ledger->totals[heading], time), 0);
}

void sp_add_to_total(sp_ledger *ledger, sp_heading heading, double volume) {
    sp_volume_track *total = &ledger->totals[heading];
    const double now = ledger->state.now;
    sp_volume_set(total, now, total_at(ledger, heading, now) + volume,
                  sp_volume_rate_at(total, now));
}

sp_material_balance sp_balance_at(const sp_ledger *ledger, const sp_indices *containers,
                                  double time) {
    sp_material_balance balance = {.dug = total_at(ledger, SP_DUG, time),
                                   .supplied = total_at(ledger, SP_SUPPLIED, time),
                                   .airborne = total_at(ledger, SP_AIRBORNE, time),
                                   .placed = total_at(ledger, SP_PLACED, time),
                                   .removed = total_at(ledger, SP_REMOVED, time)};
    sp_each(number, containers) {
        const sp_container_record *container = sp_container_of(ledger->scene, *number);
        const sp_contents contents = sp_account_at(ledger, container, time);
        balance.supplied += contents.supplied;
        *(container->is_pond ? &balance.placed : &balance.held) += contents.volume;
        balance.removed += contents.removed;
    }
    sp_each(number, &ledger->scene->effects->deposit->earthworks) {
        const sp_container_record *container = sp_container_of(ledger->scene, *number);
        *(container->earthwork->lifts.shape->is_cut ? &balance.dug : &balance.placed) +=
            sp_earthwork_at(ledger, container, time).done;
    }
    return balance;
}

static void add_rates(const sp_ledger *ledger, double rates[SP_HEADINGS]) {
    sp_each(interval, &ledger->state.intervals) {
        if (interval->source == SP_NO_CONTAINER)
            rates[interval->digs ? SP_DUG : SP_SUPPLIED] += interval->flow;
        if (!sp_is_open_container(ledger, interval->target))
            rates[interval->flies ? SP_AIRBORNE : SP_REMOVED] += interval->flow;
    }
    sp_each(delivery, &ledger->state.deliveries) {
        if (delivery->discharge == SP_NOT_FOUND && delivery->landing.end == INFINITY)
            rates[SP_AIRBORNE] += delivery->landing.rate;
        if (!delivery->started)
            continue;
        rates[SP_AIRBORNE] -= delivery->landing.rate;
        if (!sp_is_open_container(ledger, delivery->container))
            rates[delivery->container == SP_NO_CONTAINER ? SP_PLACED : SP_REMOVED] +=
                delivery->landing.rate;
    }
}

void sp_update_totals(sp_ledger *ledger) {
    const double now = ledger->state.now;
    double rates[SP_HEADINGS] = {0};
    add_rates(ledger, rates);
    for (sp_heading heading = 0; heading < SP_HEADINGS; heading++)
        if (rates[heading] != sp_volume_rate_at(&ledger->totals[heading], now))
            sp_volume_set(&ledger->totals[heading], now, total_at(ledger, heading, now),
                          rates[heading]);
    if (ledger->state.deliveries.count == 0) // in place of what rounding has left
        sp_volume_set(&ledger->totals[SP_AIRBORNE], now, 0, rates[SP_AIRBORNE]);
}

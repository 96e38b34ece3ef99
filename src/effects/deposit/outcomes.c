// Outcomes: the volume of each discharge, and the tallies that findings need.
#include "effects/deposit/ledger_parts.h"

static sp_discharge_outcome resolve(sp_ledger *ledger, const sp_discharge *discharge) {
    sp_discharge_outcome outcome = {.scale = 1, .from = discharge->from, .resolved = true};
    if (discharge->kind == SP_TOP_UP) {
        outcome.scale =
            fmax(discharge->volume - sp_touch_account(ledger, discharge->into)->volume, 0);
    } else if (discharge->kind != SP_STREAM) {
        const double nominal = sp_nominal_volume(discharge);
        const sp_ledger_entry *entry =
            outcome.from == SP_NO_CONTAINER ? NULL : sp_touch_account(ledger, outcome.from);
        const bool draws = entry && (entry->loaded || nominal == 0);
        outcome.scale = draws ? fmin(discharge->volume, entry->volume) : nominal;
        outcome.from = draws ? outcome.from : SP_NO_CONTAINER;
    }
    outcome.exhausted = outcome.scale == 0;
    return outcome;
}

static void replace_outcome(sp_ledger *ledger, uint32_t number, sp_discharge_outcome outcome) {
    const double now = ledger->state.now;
    const sp_discharge_outcome old = ledger->outcomes.items[number];
    if (ledger->undoable)
        *sp_push(&ledger->replaced_outcomes) = (sp_replaced_outcome){number, old};
    ledger->outcomes.items[number] = outcome;
    if (!ledger->checks)
        return;
    while (ledger->tallies.count <= number)
        *sp_push(&ledger->tallies) =
            (sp_discharge_tally){.started = INFINITY, .exhausted = INFINITY};
    if (!old.resolved)
        ledger->tallies.items[number].started = now;
    if (outcome.exhausted)
        ledger->tallies.items[number].exhausted = now;
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, number);
    ledger->tallies.items[number].was_short |=
        outcome.exhausted || (discharge->kind == SP_TRANSFER && outcome.scale < discharge->volume);
}

const sp_discharge_outcome *sp_outcome_of(sp_ledger *ledger, uint32_t number) {
    while (ledger->outcomes.count <= number)
        *sp_push(&ledger->outcomes) = (sp_discharge_outcome){0};
    if (!ledger->outcomes.items[number].resolved)
        replace_outcome(ledger, number, resolve(ledger, sp_discharge_of(ledger->scene, number)));
    return &ledger->outcomes.items[number];
}

void sp_exhaust_outcome(sp_ledger *ledger, uint32_t number) {
    sp_discharge_outcome outcome = *sp_outcome_of(ledger, number);
    outcome.exhausted = true;
    replace_outcome(ledger, number, outcome);
}

void sp_restore_outcomes(sp_ledger *ledger) {
    while (ledger->replaced_outcomes.count > 0) {
        const sp_replaced_outcome *replaced =
            &ledger->replaced_outcomes.items[--ledger->replaced_outcomes.count];
        ledger->outcomes.items[replaced->discharge] = replaced->outcome;
    }
}

void sp_tally_spill(sp_ledger *ledger, uint32_t discharge, double volume) {
    if (!ledger->checks)
        return;
    sp_discharge_tally *tally = &ledger->tallies.items[discharge];
    if (tally->spilled == 0)
        tally->spilled_from = ledger->state.now;
    tally->spilled += volume;
}

// Tallies a discharge's part in the overflow of a container that it flows into.
static void tally_inflow(sp_ledger *ledger, uint32_t discharge, uint32_t container, double volume) {
    if (discharge == SP_NOT_FOUND || container >= SP_NOWHERE || volume == 0)
        return;
    const sp_ledger_entry *entry = sp_latest_entry(ledger, container);
    if (entry->spill > 0)
        sp_tally_spill(ledger, discharge, volume * fmin(entry->spill / entry->inflow, 1));
}

void sp_tally_until(sp_ledger *ledger, double time) {
    const double elapsed = time - ledger->state.now;
    sp_each(interval, &ledger->state.intervals) {
        ledger->tallies.items[interval->discharge].moved += interval->flow * elapsed;
        tally_inflow(ledger, interval->discharge, interval->target, interval->flow * elapsed);
    }
    sp_each(delivery, &ledger->state.deliveries) {
        if (delivery->started)
            tally_inflow(ledger, delivery->discharge, delivery->container,
                         delivery->landing.rate * elapsed);
    }
}

// Accounts: each container's latest entry, and its contents through time.
#include "effects/deposit/ledger_parts.h"

#include "base/instant.h"

static const sp_account *account_of(const sp_ledger *ledger, uint32_t number) {
    static const sp_account none;
    return number < ledger->accounts.count && ledger->accounts.items[number]
               ? ledger->accounts.items[number]
               : &none;
}

static sp_account_terms first_terms(const sp_container_record *container) {
    return (sp_account_terms){.limit = sp_rating_at(container, -INFINITY).limit,
                              .material = sp_material_of_type(container->material_type)};
}

sp_contents sp_account_at(const sp_ledger *ledger, const sp_container_record *container,
                          double time) {
    const sp_account *account = account_of(ledger, container->number);
    const uint32_t count = sp_count_until(&account->terms, time);
    const sp_account_terms terms =
        count > 0 ? account->terms.items[count - 1] : first_terms(container);
    return (sp_contents){.time = time,
                         .volume = fmin(fmax(sp_volume_at(&account->volume, time), 0), terms.limit),
                         .limit = terms.limit,
                         .overflowed = sp_volume_at(&account->overflowed, time),
                         .supplied = sp_volume_at(&account->supplied, time),
                         .removed = sp_volume_at(&account->removed, time),
                         .material = terms.material};
}

double sp_account_steady_until(const sp_ledger *ledger, const sp_container_record *container,
                               double time) {
    return sp_volume_steady_until(&account_of(ledger, container->number)->volume, time);
}

void sp_adjust_volume(sp_ledger_entry *entry, double change) {
    entry->volume += change;
    *(change > 0 ? &entry->supplied : &entry->removed) += fabs(change);
}

// Puts a volume that rounding has left near the end of its course on that end.
static void settle(sp_ledger_entry *entry, const sp_container_record *container) {
    if (entry->rate > 0 && entry->volume >= entry->limit * (1 - SP_FULL_ROUNDING))
        entry->volume = entry->limit;
    if (entry->rate < 0 && entry->volume <= -entry->rate * SP_TICK)
        entry->volume = 0;
    entry->loaded |= entry->volume > 0 || entry->inflow > 0;
    if (entry->filling == SP_NOT_FOUND)
        return;
    const sp_filling *filling = &container->schedule.fillings.items[entry->filling];
    if (filling->end > entry->time)
        return;
    const double volume = fmin(filling->volume, entry->limit);
    if (fabs(volume - entry->volume) > fabs(entry->fill_rate) * SP_TICK)
        sp_adjust_volume(entry, volume - entry->volume);
    entry->volume = volume;
    entry->filling = SP_NOT_FOUND;
}

static sp_account *open_account(const sp_container_record *container) {
    const sp_account_terms terms = first_terms(container);
    sp_account *account = sp_new_zeroed(sp_account, 1);
    account->latest = (sp_ledger_entry){
        .time = -1, .limit = terms.limit, .material = terms.material, .filling = SP_NOT_FOUND};
    return account;
}

static void carry_forward(sp_ledger_entry *entry, double time) {
    const double elapsed = time - entry->time;
    entry->time = time;
    entry->volume = MIN(MAX(entry->volume + entry->rate * elapsed, 0), entry->limit);
    entry->supplied += entry->supply * elapsed;
    entry->removed += entry->removal * elapsed;
    entry->overflowed += entry->spill * elapsed;
}

sp_ledger_entry *sp_touch_account(sp_ledger *ledger, uint32_t container) {
    const sp_container_record *own = sp_container_of(ledger->scene, container);
    while (ledger->accounts.count <= container)
        *sp_push(&ledger->accounts) = NULL;
    if (!ledger->accounts.items[container])
        ledger->accounts.items[container] = open_account(own);
    sp_ledger_entry *entry = sp_latest_entry(ledger, container);
    if (entry->time == ledger->state.now)
        return entry;
    if (ledger->undoable)
        *sp_push(&ledger->replaced_entries) = (sp_replaced_entry){container, *entry};
    carry_forward(entry, ledger->state.now);
    settle(entry, own);
    *sp_push(&ledger->touched) = container;
    return entry;
}

static bool has_terms(const sp_ledger_entry *entry, const sp_account_terms *terms) {
    const sp_deposit_material *a = &entry->material;
    const sp_deposit_material *b = &terms->material;
    return entry->limit == terms->limit && a->type == b->type && a->mode == b->mode &&
           a->finish == b->finish && a->slope == b->slope && a->color[0] == b->color[0] &&
           a->color[1] == b->color[1] && a->color[2] == b->color[2];
}

void sp_post_entry(sp_ledger *ledger, uint32_t container) {
    sp_account *account = ledger->accounts.items[container];
    const sp_ledger_entry *entry = &account->latest;
    sp_volume_set(&account->volume, entry->time, entry->volume, entry->rate);
    sp_volume_set(&account->overflowed, entry->time, entry->overflowed, entry->spill);
    sp_volume_set(&account->supplied, entry->time, entry->supplied, entry->supply);
    sp_volume_set(&account->removed, entry->time, entry->removed, entry->removal);
    if (account->terms.count == 0 || !has_terms(entry, sp_last(&account->terms)))
        *sp_push(&account->terms) = (sp_account_terms){entry->time, entry->limit, entry->material};
}

void sp_restore_accounts(sp_ledger *ledger, double time) {
    while (ledger->replaced_entries.count > 0) {
        const sp_replaced_entry *replaced =
            &ledger->replaced_entries.items[--ledger->replaced_entries.count];
        sp_account *account = ledger->accounts.items[replaced->container];
        account->latest = replaced->entry;
        sp_volume_rewind(&account->volume, time);
        sp_volume_rewind(&account->overflowed, time);
        sp_volume_rewind(&account->supplied, time);
        sp_volume_rewind(&account->removed, time);
        account->terms.count = sp_count_until(&account->terms, time);
    }
}

void sp_account_destroy(sp_account *account) {
    sp_release(&account->volume);
    sp_release(&account->overflowed);
    sp_release(&account->supplied);
    sp_release(&account->removed);
    sp_release(&account->terms);
    free(account);
}

void sp_receive_material(sp_ledger *ledger, uint32_t container,
                         const sp_deposit_material *arriving) {
    sp_deposit_material *material = &sp_touch_account(ledger, container)->material;
    const sp_material_type *own = sp_container_of(ledger->scene, container)->material_type;
    if (!own || own == arriving->type)
        *material = *arriving;
    else if (arriving->mode != SP_VANISHES)
        material->mode = arriving->mode;
}

void sp_receive_directly(sp_ledger *ledger, const sp_discharge_interval *interval) {
    const bool has_type = sp_touch_account(ledger, interval->target)->material.type;
    if (interval->source != SP_NO_CONTAINER) {
        sp_receive_material(ledger, interval->target,
                            &sp_touch_account(ledger, interval->source)->material);
    } else if (!has_type) {
        const sp_deposit_material dirt = sp_material_of_type(sp_material_type_named("DIRT"));
        sp_receive_material(ledger, interval->target, &dirt);
    }
}

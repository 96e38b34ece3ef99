#include "effects/deposit/accounts.h"

#include "effects/deposit/hold.h"
#include "effects/deposit/windows.h"
#include "scene/drape.h"

#define ROUNDING 1e-12  // of a container's capacity; this near to full or empty is taken for it
#define SPILL_DELAY 0.2 // seconds
#define SPILL_RADIUS 0.2

static const sp_vessel *vessel_of(const sp_ledger *ledger, uint32_t number) {
    return ledger->scene->effects->deposit->vessels.items[number];
}

static const sp_entries *entries_of(const sp_ledger *ledger, uint32_t number) {
    static const sp_entries none;
    return number < ledger->accounts.count ? &ledger->accounts.items[number] : &none;
}

sp_entry sp_account_at(const sp_ledger *ledger, const sp_vessel *vessel, double time) {
    const sp_entries *entries = entries_of(ledger, vessel->number);
    const uint32_t count = sp_count_until(entries, time);
    if (count == 0)
        return (sp_entry){
            .time = time, .stuff = sp_stuff_of(vessel->material), .filling = SP_NOT_FOUND};
    sp_entry entry = entries->items[count - 1];
    const double elapsed = time - entry.time;
    entry.time = time;
    entry.volume = fmin(fmax(entry.volume + entry.rate * elapsed, 0), sp_capacity_of(vessel));
    entry.overflowed += entry.spill * elapsed;
    return entry;
}

double sp_account_steady_until(const sp_ledger *ledger, const sp_vessel *vessel, double time) {
    const sp_entries *entries = entries_of(ledger, vessel->number);
    const uint32_t next = sp_count_until(entries, time);
    if (next > 0 && entries->items[next - 1].rate != 0)
        return time;
    return next < entries->count ? entries->items[next].time : INFINITY;
}

static void take_to(sp_entry *entry, double volume, double capacity) {
    entry->volume = fmin(volume, capacity);
    entry->filling = SP_NOT_FOUND;
}

sp_entry *sp_account_touch(sp_ledger *ledger, uint32_t vessel) {
    while (ledger->accounts.count <= vessel)
        *sp_push(&ledger->accounts) = (sp_entries){0};
    sp_entries *entries = &ledger->accounts.items[vessel];
    const double now = ledger->desk.now;
    if (entries->count > 0 && sp_last(entries)->time == now)
        return sp_last(entries);
    const sp_vessel *own = vessel_of(ledger, vessel);
    sp_entry entry = sp_account_at(ledger, own, now);
    const sp_filling *filling =
        entry.filling == SP_NOT_FOUND ? NULL : &own->orders.fillings.items[entry.filling];
    if (filling && filling->end <= now)
        take_to(&entry, filling->volume, sp_capacity_of(own));
    *sp_push(entries) = entry;
    *sp_push(&ledger->touched) = vessel;
    if (ledger->lookahead.provisional)
        *sp_push(&ledger->changed) = vessel;
    return sp_last(entries);
}

void sp_account_fill(sp_ledger *ledger, uint32_t vessel, uint32_t filling) {
    const sp_vessel *own = vessel_of(ledger, vessel);
    const sp_filling *order = &own->orders.fillings.items[filling];
    sp_entry *entry = sp_account_touch(ledger, vessel);
    if (order->end > order->time) {
        entry->filling = filling;
        entry->fill_rate = (order->volume - entry->volume) / (order->end - order->time);
        return;
    }
    take_to(entry, order->volume, sp_capacity_of(own));
    entry->overflowed += order->volume - entry->volume;
}

// A container with a MATERIAL keeps its look, but not its way of overflowing.
void sp_account_receive(sp_ledger *ledger, const sp_delivery *delivery) {
    sp_stuff *stuff = &sp_account_touch(ledger, delivery->vessel)->stuff;
    const sp_material *own = vessel_of(ledger, delivery->vessel)->material;
    if (!own || own == delivery->stuff.material)
        *stuff = delivery->stuff;
    else if (delivery->stuff.fate != SP_VANISHES)
        stuff->fate = delivery->stuff.fate;
}

static double net_inflow(const sp_ledger *ledger, const sp_vessel *vessel) {
    const sp_desk *desk = &ledger->desk;
    const sp_scene *scene = ledger->scene;
    double rate = -sp_number_at(&vessel->orders.drains, desk->now, 0);
    if (vessel->rained_on <= desk->now)
        rate += sp_number_at(&scene->fluids->rain, desk->now, 0) / 3.6e6 * vessel->area;
    sp_each(delivery, &desk->deliveries) {
        if (delivery->started && delivery->vessel == vessel->number)
            rate += delivery->landing.rate;
    }
    sp_each(window, &desk->windows) {
        if (scene->effects->deposit->feeds.items[window->feed].from == vessel->number)
            rate -= window->flow;
    }
    return rate;
}

// The one with the highest rim under a point. As overflow only ever goes down, it cannot circle.
static uint32_t vessel_under(sp_ledger *ledger, const sp_hold *above, sp_vec3 point) {
    const double limit = sp_hold_centre(above, 1).y;
    uint32_t found = SP_NO_VESSEL;
    double highest = -INFINITY;
    sp_vessels_at(ledger->scene, ledger->desk.now, &ledger->found);
    sp_each(number, &ledger->found) {
        const sp_hold hold =
            sp_hold_at(ledger->scene, vessel_of(ledger, *number), ledger->desk.now);
        const double rim = sp_hold_centre(&hold, 1).y;
        if (!hold.vessel->unlisted && rim < limit && rim > highest &&
            sp_hold_covers(&hold, point)) {
            highest = rim;
            found = *number;
        }
    }
    return found;
}

static void overflow(sp_ledger *ledger, const sp_vessel *vessel, sp_entry *entry, double spill) {
    if (spill == entry->spill && (spill == 0 || vessel->obstacle.carrier == SP_NO_ID))
        return;
    sp_stop_sending(ledger, entry->sender);
    entry->spill = spill;
    entry->sender = sp_new_sender(ledger);
    if (spill == 0)
        return;
    const double now = ledger->desk.now;
    const sp_hold hold = sp_hold_at(ledger->scene, vessel, now);
    if (!hold.pose.placed)
        return;
    sp_vec3 point = sp_hold_lip(&hold);
    point.y = sp_terrain_height(sp_terrain_at(ledger->scene, now), point.x, point.z);
    const double start = fmax(now + SPILL_DELAY, nextafter(now, INFINITY));
    sp_deliver(ledger, &(sp_delivery){
                           .landing = {start, INFINITY, spill, point, SPILL_RADIUS, {0}, SP_NO_ID},
                           .stuff = entry->stuff,
                           .vessel = vessel_under(ledger, &hold, point),
                           .sender = entry->sender});
}

// When its rate changes by itself.
static double alarm_for(const sp_vessel *vessel, const sp_entry *entry) {
    double time = INFINITY;
    if (entry->rate != 0)
        time = entry->time +
               ((entry->rate > 0 ? sp_capacity_of(vessel) : 0) - entry->volume) / entry->rate;
    if (entry->filling != SP_NOT_FOUND)
        time = fmin(time, vessel->orders.fillings.items[entry->filling].end);
    return fmax(time, nextafter(entry->time, INFINITY));
}

// When the overflow of one that is carried must be looked at again.
static double alarm_for_moving(const sp_ledger *ledger, uint32_t number) {
    const sp_scene *scene = ledger->scene;
    const sp_entity *carrier = scene->entities.items[vessel_of(ledger, number)->obstacle.carrier];
    const double since = sp_last(entries_of(ledger, number))->time;
    const double still = sp_still_until(scene, carrier, since);
    return fmin(still > since ? still : since + sp_window_of_movement(scene, since, 0),
                carrier->destroyed);
}

void sp_accounts_review(sp_ledger *ledger) {
    sp_each(alarm, &ledger->desk.alarms) {
        if (alarm->for_moving)
            alarm->time = alarm_for_moving(ledger, alarm->vessel);
    }
}

static void settle(sp_ledger *ledger, const sp_vessel *vessel) {
    sp_entry *entry = sp_last(&ledger->accounts.items[vessel->number]);
    const double capacity = sp_capacity_of(vessel);
    double rate = entry->filling == SP_NOT_FOUND ? net_inflow(ledger, vessel) : entry->fill_rate;
    if (!sp_vessel_exists(ledger->scene, vessel, entry->time))
        rate = 0;
    if (entry->rate > 0 && entry->volume >= capacity * (1 - ROUNDING))
        entry->volume = capacity;
    if (entry->rate < 0 && entry->volume <= -entry->rate * SP_TICK)
        entry->volume = 0;
    const bool full = rate > 0 && entry->volume == capacity;
    entry->rate = full || (rate < 0 && entry->volume == 0) ? 0 : rate;
    overflow(ledger, vessel, entry, full ? rate : 0);
    const double time = alarm_for(vessel, entry);
    if (time < INFINITY)
        *sp_push(&ledger->desk.alarms) = (sp_alarm){time, vessel->number, false};
    if (full && vessel->obstacle.carrier != SP_NO_ID)
        *sp_push(&ledger->desk.alarms) =
            (sp_alarm){alarm_for_moving(ledger, vessel->number), vessel->number, true};
}

void sp_accounts_settle(sp_ledger *ledger) {
    sp_desk *desk = &ledger->desk;
    uint32_t kept = 0;
    sp_each(alarm, &desk->alarms) {
        if (alarm->time <= desk->now)
            sp_account_touch(ledger, alarm->vessel);
        if (sp_last(entries_of(ledger, alarm->vessel))->time < desk->now)
            desk->alarms.items[kept++] = *alarm;
    }
    desk->alarms.count = kept;
    sp_each(number, &ledger->touched) {
        settle(ledger, vessel_of(ledger, *number));
    }
    ledger->touched.count = 0;
}

// A statement that is under way is not counted yet, so the ledger is told that the recording grew.
double sp_account_now(sp_scene *scene, const sp_vessel *vessel) {
    sp_ledger *ledger = scene->effects->deposit->ledger;
    ledger->lookahead.statements = UINT64_MAX;
    sp_ledger_work(ledger, scene->clock.now, INT64_MAX);
    return sp_account_at(ledger, vessel, scene->clock.now).volume;
}

#include "effects/deposit/ledger.h"

#include "base/instant.h"
#include "effects/deposit/accounts.h"
#include "effects/deposit/windows.h"
#include "scene/clock.h"
#include "scene/drape.h"

#define copy_array(to, from)                                                                       \
    do {                                                                                           \
        (to)->count = 0;                                                                           \
        sp_each(item, from) {                                                                      \
            *sp_push(to) = *item;                                                                  \
        }                                                                                          \
    } while (0)

sp_ledger *sp_ledger_create(const sp_world *world) {
    sp_ledger *ledger = sp_new_zeroed(sp_ledger, 1);
    ledger->scene = world->scene;
    ledger->world = world;
    ledger->desk.now = -1;
    return ledger;
}

static void release_desk(sp_desk *desk) {
    sp_release(&desk->windows);
    sp_release(&desk->deliveries);
    sp_release(&desk->alarms);
}

void sp_ledger_destroy(sp_ledger *ledger) {
    release_desk(&ledger->desk);
    release_desk(&ledger->saved);
    sp_each(entries, &ledger->accounts) {
        sp_release(entries);
    }
    sp_release(&ledger->accounts);
    sp_release(&ledger->landings);
    sp_release(&ledger->tippings);
    sp_release(&ledger->touched);
    sp_release(&ledger->found);
    sp_release(&ledger->saved_showing);
    sp_release(&ledger->changed);
    sp_heaps_release(&ledger->heaps);
    sp_dispose(&ledger->tracers, sp_tracers_destroy);
    free(ledger);
}

// Where one that has started is written down, or NULL.
static sp_landing *log_of(const sp_ledger *ledger, const sp_delivery *delivery) {
    if (!delivery->started || delivery->vessel != SP_NO_VESSEL)
        return NULL;
    return delivery->stuff.fate == SP_POOLS ? &ledger->landings.items[delivery->logged]
                                            : &ledger->tippings.items[delivery->logged].landing;
}

void sp_deliver(sp_ledger *ledger, const sp_delivery *delivery) {
    if (delivery->vessel == SP_NO_VESSEL && delivery->stuff.fate == SP_VANISHES)
        return;
    *sp_push(&ledger->desk.deliveries) = *delivery;
    sp_last(&ledger->desk.deliveries)->delay = delivery->landing.start - ledger->desk.now;
}

void sp_stop_sending(sp_ledger *ledger, uint64_t sender) {
    sp_each(delivery, &ledger->desk.deliveries) {
        if (delivery->sender == sender)
            delivery->landing.end = fmax(ledger->desk.now + delivery->delay,
                                         nextafter(delivery->landing.start, INFINITY));
    }
}

static void start_delivery(sp_ledger *ledger, sp_delivery *delivery) {
    delivery->started = true;
    sp_landing landing = delivery->landing;
    landing.end = INFINITY;
    if (delivery->vessel != SP_NO_VESSEL) {
        sp_account_receive(ledger, delivery);
    } else if (delivery->stuff.fate == SP_POOLS) {
        delivery->logged = ledger->landings.count;
        *sp_push(&ledger->landings) = landing;
    } else {
        delivery->logged = ledger->tippings.count;
        *sp_push(&ledger->tippings) = (sp_tipping){landing, delivery->stuff};
    }
}

static void end_delivery(sp_ledger *ledger, const sp_delivery *delivery) {
    const sp_landing *landing = &delivery->landing;
    if (delivery->vessel != SP_NO_VESSEL) {
        sp_account_touch(ledger, delivery->vessel);
        return;
    }
    log_of(ledger, delivery)->end = landing->end;
    if (delivery->stuff.fate == SP_HEAPS)
        sp_heaps_tip(&ledger->heaps, ledger->scene, landing, &delivery->stuff, landing->end);
}

static void turn_deliveries(sp_ledger *ledger) {
    sp_desk *desk = &ledger->desk;
    uint32_t kept = 0;
    sp_each(delivery, &desk->deliveries) {
        if (!delivery->started && delivery->landing.start <= desk->now)
            start_delivery(ledger, delivery);
        if (delivery->landing.end <= desk->now)
            end_delivery(ledger, delivery);
        else
            desk->deliveries.items[kept++] = *delivery;
    }
    desk->deliveries.count = kept;
}

static void read_news(sp_ledger *ledger) {
    const sp_deposit_record *record = ledger->scene->effects->deposit;
    sp_desk *desk = &ledger->desk;
    for (; desk->news < record->news.count; desk->news++) {
        const sp_news *news = &record->news.items[desk->news];
        if (news->time > desk->now)
            break;
        if (news->kind == SP_NEW_FLOW)
            sp_windows_wake(ledger, news->number);
        else if (news->kind == SP_NEW_FILLING)
            sp_account_fill(ledger, news->number, news->filling);
        else
            sp_account_touch(ledger, news->number);
    }
}

static void read_rain(sp_ledger *ledger) {
    const sp_scene *scene = ledger->scene;
    const uint32_t rains = sp_count_until(&scene->fluids->rain, ledger->desk.now);
    if (rains == ledger->desk.rains)
        return;
    ledger->desk.rains = rains;
    sp_vessels_at(scene, ledger->desk.now, &ledger->found);
    sp_each(number, &ledger->found) {
        if (scene->effects->deposit->vessels.items[*number]->rained_on <= ledger->desk.now)
            sp_account_touch(ledger, *number);
    }
}

static double next_event(const sp_ledger *ledger) {
    const sp_desk *desk = &ledger->desk;
    const sp_deposit_record *record = ledger->scene->effects->deposit;
    double next = sp_next_change(&ledger->scene->fluids->rain, desk->now);
    if (desk->news < record->news.count)
        next = MIN(next, record->news.items[desk->news].time);
    sp_each(window, &desk->windows) {
        next = MIN(next, window->next);
    }
    sp_each(delivery, &desk->deliveries) {
        next = MIN(next, delivery->started ? delivery->landing.end : delivery->landing.start);
    }
    sp_each(alarm, &desk->alarms) {
        next = MIN(next, alarm->time);
    }
    return next;
}

static void copy_desk(sp_desk *to, const sp_desk *from) {
    to->now = from->now;
    to->news = from->news;
    to->rains = from->rains;
    to->senders = from->senders;
    copy_array(&to->windows, &from->windows);
    copy_array(&to->deliveries, &from->deliveries);
    copy_array(&to->alarms, &from->alarms);
}

static void save(sp_ledger *ledger) {
    copy_desk(&ledger->saved, &ledger->desk);
    copy_array(&ledger->saved_showing, &ledger->heaps.showing);
}

static void take_back(sp_ledger *ledger) {
    const double then = ledger->saved.now;
    copy_desk(&ledger->desk, &ledger->saved);
    sp_each(number, &ledger->changed) {
        sp_entries *entries = &ledger->accounts.items[*number];
        entries->count = sp_count_until(entries, then);
    }
    ledger->changed.count = 0;
    ledger->landings.count = sp_count_until(&ledger->landings, then);
    ledger->tippings.count = sp_count_until(&ledger->tippings, then);
    sp_each(delivery, &ledger->desk.deliveries) {
        if (log_of(ledger, delivery))
            log_of(ledger, delivery)->end = INFINITY;
    }
    sp_heaps *heaps = &ledger->heaps;
    heaps->mounds.count = sp_count_until(&heaps->mounds, then);
    copy_array(&heaps->showing, &ledger->saved_showing);
    sp_each(number, &heaps->showing) {
        heaps->mounds.items[*number].buried = INFINITY;
    }
}

static void follow_recording(sp_ledger *ledger) {
    const sp_clock *clock = &ledger->scene->clock;
    if (!sp_recording_has_grown(&ledger->lookahead, clock))
        return;
    if (sp_lookahead_must_restore(&ledger->lookahead, clock))
        take_back(ledger);
    sp_windows_review(ledger);
    sp_accounts_review(ledger);
}

// How far ahead the volleys of an instant may read.
static double tracer_reach(const sp_ledger *ledger, double time) {
    const sp_deposit_record *record = ledger->scene->effects->deposit;
    double ahead = 0;
    for (uint32_t i = ledger->desk.news; i < record->news.count; i++) {
        const sp_news *news = &record->news.items[i];
        if (news->time > time)
            break;
        if (news->kind == SP_NEW_FLOW)
            ahead = fmax(ahead, sp_flight_time(record->feeds.items[news->number].fluid, time));
    }
    sp_each(window, &ledger->desk.windows) {
        if (window->next <= time)
            ahead = fmax(ahead, sp_flight_time(record->feeds.items[window->feed].fluid, time));
    }
    return ahead;
}

static void take_instant(sp_ledger *ledger, double time) {
    if (!ledger->lookahead.provisional &&
        sp_lookahead_must_save(&ledger->lookahead, time + tracer_reach(ledger, time)))
        save(ledger);
    ledger->desk.now = time;
    read_news(ledger);
    read_rain(ledger);
    sp_windows_turn(ledger);
    turn_deliveries(ledger);
    sp_accounts_settle(ledger);
}

// What is provisional would be taken back between turns, so it is done in one.
double sp_ledger_work(sp_ledger *ledger, double time, int64_t deadline) {
    double done = 1;
    ledger->working = true;
    follow_recording(ledger);
    for (double next; done >= 1 && (next = next_event(ledger)) <= time;) {
        take_instant(ledger, next);
        if (deadline < INT64_MAX && next < time && !ledger->lookahead.provisional &&
            sp_wall_microseconds() > deadline)
            done = fmin(next / time, 0.999);
    }
    ledger->working = false;
    return done;
}

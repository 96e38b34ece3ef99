// Rates: each container's net inflow, overflow and next timer.
#include "effects/deposit/ledger_parts.h"

#include "effects/deposit/posed_container.h"
#include "scene/drape.h"

#define SPILL_DELAY 0.2 // seconds
#define SPILL_RADIUS 0.2

// The flows of a container, in m³/s.
typedef struct container_flows {
    double in, out; // from and to the rest of the site
    double rain;
} container_flows;

static container_flows flows_of(const sp_ledger *ledger, const sp_container_record *container) {
    const sp_ledger_state *state = &ledger->state;
    container_flows flows = {0};
    if (container->rained_on <= state->now)
        flows.rain =
            sp_number_at(&ledger->scene->fluids->rain, state->now, 0) / 3.6e6 * container->area;
    sp_each(delivery, &state->deliveries) {
        if (delivery->started && delivery->container == container->number)
            flows.in += delivery->landing.rate;
    }
    sp_each(interval, &state->intervals) {
        if (interval->source == container->number)
            flows.out += interval->flow;
        if (interval->target == container->number)
            flows.in += interval->flow;
    }
    return flows;
}

// Whether a container is empty, and is asked for more than flows in.
static bool is_overdrawn(const sp_ledger *ledger, uint32_t number) {
    const sp_ledger_entry *entry = sp_latest_entry(ledger, number);
    if (entry->time < ledger->state.now || entry->volume > 0 || entry->filling != SP_NOT_FOUND)
        return false;
    const container_flows flows = flows_of(ledger, sp_container_of(ledger->scene, number));
    return !sp_is_open_container(ledger, number) ||
           flows.out * (1 - SP_FULL_ROUNDING) > flows.in + flows.rain;
}

// Ends the newest discharge that draws on an overdrawn container. Returns false if there is none.
static bool exhaust_a_discharge(sp_ledger *ledger) {
    for (uint32_t i = ledger->state.intervals.count; i-- > 0;) {
        sp_discharge_interval *interval = &ledger->state.intervals.items[i];
        if (interval->flow == 0 || interval->source == SP_NO_CONTAINER ||
            !is_overdrawn(ledger, interval->source))
            continue;
        sp_exhaust_interval(ledger, interval);
        return true;
    }
    return false;
}

// The container with the highest rim under a point. Overflow only goes down, so it cannot loop.
static uint32_t container_under(sp_ledger *ledger, const sp_posed_container *above, sp_vec3 point) {
    const double limit = sp_container_centre(above, 1).y;
    uint32_t found = SP_NO_CONTAINER;
    double highest = -INFINITY;
    sp_containers_at(ledger->scene, ledger->state.now, &ledger->found);
    sp_each(number, &ledger->found) {
        const sp_container_record *container = sp_container_of(ledger->scene, *number);
        if (container->unlisted || !sp_container_may_cover(container, point))
            continue;
        const sp_posed_container posed =
            sp_pose_container(ledger->scene, container, ledger->state.now);
        const double rim = sp_container_centre(&posed, 1).y;
        if (rim < limit && rim > highest && sp_container_covers(&posed, point)) {
            highest = rim;
            found = *number;
        }
    }
    return found;
}

// Sends material over a container's rim.
static void add_spill(sp_ledger *ledger, const sp_container_record *container,
                      const sp_ledger_entry *entry, double rate, uint64_t group) {
    const double now = ledger->state.now;
    const sp_posed_container posed = sp_pose_container(ledger->scene, container, now);
    sp_vec3 point = container->earthwork ? entry->progress.spill : sp_overflow_point(&posed);
    point.y = sp_terrain_height(sp_terrain_at(ledger->scene, now), point.x, point.z);
    const double start = fmax(now + SPILL_DELAY, nextafter(now, INFINITY));
    const uint32_t below = container->earthwork ? SP_NO_CONTAINER
                           : posed.pose.placed  ? container_under(ledger, &posed, point)
                                                : SP_NOWHERE;
    sp_add_delivery(
        ledger,
        (sp_delivery){.landing = {start, INFINITY, rate, point, SPILL_RADIUS, {0, 0, 0}, SP_NO_ID},
                      .material = entry->material,
                      .container = below,
                      .discharge = SP_NOT_FOUND,
                      .group = group});
}

double sp_spill_excess(sp_ledger *ledger, uint32_t number) {
    const sp_container_record *container = sp_container_of(ledger->scene, number);
    sp_ledger_entry *entry = sp_touch_account(ledger, number);
    entry->loaded |= entry->volume > 0;
    if (!container->earthwork)
        entry->limit = sp_rating_at(container, entry->time).limit;
    const double excess = entry->volume - entry->limit;
    entry->volume = fmin(entry->volume, entry->limit);
    if (excess <= entry->limit * SP_FULL_ROUNDING)
        return 0;
    entry->overflowed += excess;
    add_spill(ledger, container, entry, excess, ++ledger->state.group_count);
    sp_deliver_lump(ledger, ledger->state.deliveries.count - 1, excess);
    return excess;
}

static void overflow(sp_ledger *ledger, const sp_container_record *container,
                     sp_ledger_entry *entry, double spill) {
    if (spill == entry->spill &&
        (spill == 0 || (container->obstacle.carrier == SP_NO_ID && !container->earthwork)))
        return;
    sp_end_group(ledger, entry->group);
    entry->spill = spill;
    entry->group = ++ledger->state.group_count;
    if (spill > 0)
        add_spill(ledger, container, entry, spill, entry->group);
}

// When a container becomes full or empty, or its FILL ends.
static double next_rate_change(const sp_container_record *container, const sp_ledger_entry *entry) {
    double time = INFINITY;
    if (entry->rate != 0)
        time = entry->time + ((entry->rate > 0 ? entry->limit : 0) - entry->volume) / entry->rate;
    if (entry->filling != SP_NOT_FOUND)
        time = fmin(time, container->schedule.fillings.items[entry->filling].end);
    return fmax(time, nextafter(entry->time, INFINITY));
}

double sp_next_overflow_move(const sp_ledger *ledger, uint32_t number) {
    const sp_scene *scene = ledger->scene;
    const sp_entity *carrier =
        scene->entities.items[sp_container_of(scene, number)->obstacle.carrier];
    const double since = sp_latest_entry(ledger, number)->time;
    const double still = sp_still_until(scene, carrier, since);
    return fmin(still > since ? still : since + sp_movement_interval(scene, since, 0),
                carrier->destroyed);
}

// Sets an entry's exchange with the outside, and returns the net inflow. A FILL makes up the
// difference from its own rate, and a DRAIN of an empty container takes only what is left over.
static double balance_flows(sp_ledger_entry *entry, container_flows flows, double drain) {
    const double net = flows.in - flows.out;
    entry->inflow = flows.in;
    if (entry->filling != SP_NOT_FOUND) {
        const double rate = entry->volume > 0 ? entry->fill_rate : fmax(entry->fill_rate, 0);
        entry->supply = fmax(rate - net, 0);
        entry->removal = fmax(net - rate, 0);
        return rate;
    }
    const double gain = entry->volume > 0 ? net + flows.rain : fmax(net + flows.rain, 0);
    entry->supply = flows.rain;
    entry->removal = entry->volume > 0 ? drain : fmin(drain, gain);
    return gain - entry->removal;
}

static void update_account(sp_ledger *ledger, const sp_container_record *container) {
    sp_ledger_entry *entry = sp_latest_entry(ledger, container->number);
    const double drain =
        container->is_pond ? 0 : sp_number_at(&container->schedule.drains, entry->time, 0);
    const double rate = sp_is_open_container(ledger, container->number)
                            ? balance_flows(entry, flows_of(ledger, container), drain)
                            : 0;
    const bool full = rate > 0 && entry->volume == entry->limit;
    entry->rate = full ? 0 : rate;
    if (container->earthwork)
        sp_start_earthwork_moves(ledger, container);
    overflow(ledger, container, entry, full ? rate : 0);
    const double time = next_rate_change(container, entry);
    if (time < INFINITY)
        *sp_push(&ledger->state.timers) = (sp_ledger_timer){time, container->number, false};
    if (full && container->obstacle.carrier != SP_NO_ID)
        *sp_push(&ledger->state.timers) = (sp_ledger_timer){
            sp_next_overflow_move(ledger, container->number), container->number, true};
}

void sp_update_accounts(sp_ledger *ledger) {
    sp_ledger_state *state = &ledger->state;
    sp_each(timer, &state->timers) {
        if (timer->time <= state->now)
            sp_touch_account(ledger, timer->container);
    }
    do {
        while (exhaust_a_discharge(ledger))
            sp_step_deliveries(ledger);
    } while (sp_settle_earthworks(ledger));
    uint32_t kept = 0;
    sp_each(timer, &state->timers) {
        if (sp_latest_entry(ledger, timer->container)->time < state->now)
            state->timers.items[kept++] = *timer;
    }
    state->timers.count = kept;
    sp_each(number, &ledger->touched) {
        update_account(ledger, sp_container_of(ledger->scene, *number));
        sp_post_entry(ledger, *number);
    }
    ledger->touched.count = 0;
}

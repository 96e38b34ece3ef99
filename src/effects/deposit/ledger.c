#include "effects/deposit/ledger.h"

#include "base/instant.h"
#include "effects/deposit/posed_container.h"
#include "fluid/kernel/kernel.h"
#include "ground/ground.h"
#include "scene/drape.h"

#define ROUNDING 1e-12  // of a container's capacity; contents this near to full count as full
#define SPILL_DELAY 0.2 // seconds
#define SPILL_RADIUS 0.2
#define LUMP_TIME 0.25 // seconds over which a volume that left in no time arrives

#define FIRST_INTERVAL 0.5     // seconds
#define INTERVAL_TRAVEL 0.75   // metres that a source moves in an interval
#define SHORTEST_INTERVAL 0.25 // seconds, of an interval during a movement
#define LONGEST_INTERVAL 1.0

// A long movement with no statement gets this many intervals for each e-fold rise in its age.
enum { INTERVALS_PER_E_FOLD = 512 };

enum { FEW_TRACERS = 16, MOVING_TRACERS = 32, FIRST_TRACERS = 64, HEAP_TRACERS = 256 };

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
    ledger->state.now = -1;
    return ledger;
}

static void release_state(sp_ledger_state *state) {
    sp_release(&state->intervals);
    sp_release(&state->deliveries);
    sp_release(&state->timers);
}

void sp_ledger_destroy(sp_ledger *ledger) {
    release_state(&ledger->state);
    release_state(&ledger->saved);
    sp_each(entries, &ledger->accounts) {
        sp_release(entries);
    }
    sp_each(spells, &ledger->dry_spells) {
        sp_release(spells);
    }
    sp_release(&ledger->accounts);
    sp_release(&ledger->totals);
    sp_release(&ledger->outcomes);
    sp_release(&ledger->dry_spells);
    sp_release(&ledger->changed_fluids);
    sp_release(&ledger->changed_outcomes);
    sp_release(&ledger->landings);
    sp_release(&ledger->tippings);
    sp_release(&ledger->touched);
    sp_release(&ledger->found);
    sp_release(&ledger->changed);
    sp_heaps_release(&ledger->heaps);
    sp_dispose(&ledger->tracers, sp_tracers_destroy);
    free(ledger);
}

// Totals: the balance of the whole site.

static sp_ledger_totals totals_at(const sp_ledger *ledger, double time) {
    const uint32_t count = sp_count_until(&ledger->totals, time);
    sp_ledger_totals totals = count > 0 ? ledger->totals.items[count - 1] : (sp_ledger_totals){0};
    const double elapsed = time - totals.time;
    totals.time = time;
    totals.volume.dug += totals.rate.dug * elapsed;
    totals.volume.supplied += totals.rate.supplied * elapsed;
    totals.volume.airborne = fmax(totals.volume.airborne + totals.rate.airborne * elapsed, 0);
    totals.volume.placed += totals.rate.placed * elapsed;
    totals.volume.removed += totals.rate.removed * elapsed;
    return totals;
}

// The totals for now, to change.
static sp_ledger_totals *touch_totals(sp_ledger *ledger) {
    if (ledger->totals.count == 0 || sp_last(&ledger->totals)->time < ledger->state.now) {
        const sp_ledger_totals totals = totals_at(ledger, ledger->state.now);
        *sp_push(&ledger->totals) = totals;
    }
    return sp_last(&ledger->totals);
}

sp_material_balance sp_balance_at(const sp_ledger *ledger, const sp_indices *containers,
                                  double time) {
    sp_material_balance balance = totals_at(ledger, time).volume;
    sp_each(number, containers) {
        const sp_ledger_entry entry =
            sp_account_at(ledger, sp_container_of(ledger->scene, *number), time);
        balance.supplied += entry.supplied;
        balance.held += entry.volume;
        balance.removed += entry.removed;
    }
    return balance;
}

// False for the ground, for SP_NOWHERE and for a container that has ended.
static bool is_container(const sp_ledger *ledger, uint32_t number) {
    return number < SP_NOWHERE &&
           sp_container_exists(ledger->scene, sp_container_of(ledger->scene, number),
                               ledger->state.now);
}

static sp_material_balance total_rates(const sp_ledger *ledger) {
    sp_material_balance rate = {0};
    sp_each(interval, &ledger->state.intervals) {
        if (interval->source == SP_NO_CONTAINER)
            *(sp_discharge_of(ledger->scene, interval->discharge)->digs ? &rate.dug
                                                                        : &rate.supplied) +=
                interval->flow;
        if (!is_container(ledger, interval->target))
            *(interval->flies ? &rate.airborne : &rate.removed) += interval->flow;
    }
    sp_each(delivery, &ledger->state.deliveries) {
        if (delivery->discharge == SP_NOT_FOUND && delivery->landing.end == INFINITY)
            rate.airborne += delivery->landing.rate;
        if (!delivery->started)
            continue;
        rate.airborne -= delivery->landing.rate;
        if (!is_container(ledger, delivery->container))
            *(delivery->container == SP_NO_CONTAINER ? &rate.placed : &rate.removed) +=
                delivery->landing.rate;
    }
    return rate;
}

static void update_totals(sp_ledger *ledger) {
    const sp_material_balance rate = total_rates(ledger);
    const sp_material_balance old =
        ledger->totals.count > 0 ? sp_last(&ledger->totals)->rate : (sp_material_balance){0};
    if (rate.dug == old.dug && rate.supplied == old.supplied && rate.airborne == old.airborne &&
        rate.placed == old.placed && rate.removed == old.removed)
        return;
    sp_ledger_totals *totals = touch_totals(ledger);
    totals->rate = rate;
    if (ledger->state.deliveries.count == 0)
        totals->volume.airborne = 0; // in place of what rounding has left
}

// Accounts: each container's entries.

static const sp_ledger_entries *entries_of(const sp_ledger *ledger, uint32_t number) {
    static const sp_ledger_entries none;
    return number < ledger->accounts.count ? &ledger->accounts.items[number] : &none;
}

sp_ledger_entry sp_account_at(const sp_ledger *ledger, const sp_container_record *container,
                              double time) {
    const sp_ledger_entries *entries = entries_of(ledger, container->number);
    const uint32_t count = sp_count_until(entries, time);
    if (count == 0)
        return (sp_ledger_entry){.time = time,
                                 .limit = sp_shape_volume(container),
                                 .material = sp_material_of_type(container->material_type),
                                 .filling = SP_NOT_FOUND};
    sp_ledger_entry entry = entries->items[count - 1];
    const double elapsed = time - entry.time;
    entry.time = time;
    entry.volume = fmin(fmax(entry.volume + entry.rate * elapsed, 0), entry.limit);
    entry.supplied += entry.supply * elapsed;
    entry.removed += entry.removal * elapsed;
    entry.overflowed += entry.spill * elapsed;
    return entry;
}

double sp_account_steady_until(const sp_ledger *ledger, const sp_container_record *container,
                               double time) {
    const sp_ledger_entries *entries = entries_of(ledger, container->number);
    const uint32_t next = sp_count_until(entries, time);
    if (next > 0 && entries->items[next - 1].rate != 0)
        return time;
    return next < entries->count ? entries->items[next].time : INFINITY;
}

// Adds a volume from outside the site, or removes a negative volume.
static void adjust_volume(sp_ledger_entry *entry, double change) {
    entry->volume += change;
    *(change > 0 ? &entry->supplied : &entry->removed) += fabs(change);
}

// Puts a volume that rounding has left near the end of its course on that end.
static void settle(sp_ledger_entry *entry, const sp_container_record *container) {
    if (entry->rate > 0 && entry->volume >= entry->limit * (1 - ROUNDING))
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
        adjust_volume(entry, volume - entry->volume);
    entry->volume = volume;
    entry->filling = SP_NOT_FOUND;
}

// Notes that a container's rates may change now, and returns its entry for now.
static sp_ledger_entry *touch_account(sp_ledger *ledger, uint32_t container) {
    while (ledger->accounts.count <= container)
        *sp_push(&ledger->accounts) = (sp_ledger_entries){0};
    sp_ledger_entries *entries = &ledger->accounts.items[container];
    const double now = ledger->state.now;
    if (entries->count > 0 && sp_last(entries)->time == now)
        return sp_last(entries);
    const sp_container_record *own = sp_container_of(ledger->scene, container);
    sp_ledger_entry entry = sp_account_at(ledger, own, now);
    settle(&entry, own);
    *sp_push(entries) = entry;
    *sp_push(&ledger->touched) = container;
    if (ledger->undoable)
        *sp_push(&ledger->changed) = container;
    return sp_last(entries);
}

// A container with a MATERIAL keeps its look, but overflows in the deposit mode of what arrives.
static void receive_material(sp_ledger *ledger, uint32_t container,
                             const sp_deposit_material *arriving) {
    sp_deposit_material *material = &touch_account(ledger, container)->material;
    const sp_material_type *own = sp_container_of(ledger->scene, container)->material_type;
    if (!own || own == arriving->type)
        *material = *arriving;
    else if (arriving->mode != SP_VANISHES)
        material->mode = arriving->mode;
}

// What a machine digs is dirt.
static void receive_dirt(sp_ledger *ledger, uint32_t container) {
    if (touch_account(ledger, container)->material.type)
        return;
    const sp_deposit_material dirt = sp_material_of_type(sp_material_type_named("DIRT"));
    receive_material(ledger, container, &dirt);
}

// Outcomes: the volume of each discharge.

static double resolve_volume(sp_ledger *ledger, const sp_discharge *discharge, uint32_t *from) {
    if (discharge->kind == SP_STREAM)
        return 1;
    if (discharge->kind == SP_TOP_UP)
        return fmax(discharge->volume - touch_account(ledger, discharge->into)->volume, 0);
    const sp_ledger_entry *entry = *from == SP_NO_CONTAINER ? NULL : touch_account(ledger, *from);
    if (entry && (entry->loaded || discharge->nominal == 0))
        return fmin(discharge->volume, entry->volume);
    *from = SP_NO_CONTAINER;
    return discharge->nominal;
}

// A discharge's outcome, which is resolved on first use.
static sp_discharge_outcome *outcome_of(sp_ledger *ledger, uint32_t number) {
    while (ledger->outcomes.count <= number)
        *sp_push(&ledger->outcomes) = (sp_discharge_outcome){.started = INFINITY};
    sp_discharge_outcome *outcome = &ledger->outcomes.items[number];
    if (ledger->undoable)
        *sp_push(&ledger->changed_outcomes) = number;
    if (outcome->started < INFINITY)
        return outcome;
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, number);
    *outcome = (sp_discharge_outcome){
        .started = ledger->state.now, .from = discharge->from, .exhausted = INFINITY};
    outcome->scale = resolve_volume(ledger, discharge, &outcome->from);
    if (outcome->scale == 0)
        outcome->exhausted = outcome->started;
    return outcome;
}

static void tally_spill(sp_ledger *ledger, uint32_t discharge, double volume) {
    sp_discharge_outcome *outcome = &ledger->outcomes.items[discharge];
    if (outcome->spilled == 0)
        outcome->spilled_from = ledger->state.now;
    outcome->spilled += volume;
}

// Tallies a discharge's part in the overflow of a container that it flows into.
static void tally_inflow(sp_ledger *ledger, uint32_t discharge, uint32_t container, double volume) {
    if (discharge == SP_NOT_FOUND || container >= SP_NOWHERE || volume == 0)
        return;
    const sp_ledger_entry *entry = sp_last(entries_of(ledger, container));
    if (entry->spill > 0)
        tally_spill(ledger, discharge, volume * fmin(entry->spill / entry->inflow, 1));
}

// Tallies what each discharge moves and spills between now and a later time.
static void tally_until(sp_ledger *ledger, double time) {
    const double elapsed = time - ledger->state.now;
    sp_each(interval, &ledger->state.intervals) {
        ledger->outcomes.items[interval->discharge].moved += interval->flow * elapsed;
        tally_inflow(ledger, interval->discharge, interval->target, interval->flow * elapsed);
    }
    sp_each(delivery, &ledger->state.deliveries) {
        if (delivery->started)
            tally_inflow(ledger, delivery->discharge, delivery->container,
                         delivery->landing.rate * elapsed);
    }
}

// Deliveries: steady flows on their way to a container or the ground.

// The logged landing of a delivery that has started on the ground, or else NULL.
static sp_landing *log_of(const sp_ledger *ledger, const sp_delivery *delivery) {
    if (!delivery->started || delivery->container != SP_NO_CONTAINER)
        return NULL;
    return delivery->material.mode == SP_POOLS ? &ledger->landings.items[delivery->logged]
                                               : &ledger->tippings.items[delivery->logged].landing;
}

static void add_delivery(sp_ledger *ledger, sp_delivery delivery) {
    if (delivery.container == SP_NO_CONTAINER && delivery.material.mode == SP_VANISHES)
        delivery.container = SP_NOWHERE;
    delivery.sent = ledger->state.now;
    *sp_push(&ledger->state.deliveries) = delivery;
}

// Ends a group of deliveries. Material that is on its way still arrives.
static void end_group(sp_ledger *ledger, uint64_t group) {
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

// Makes the deliveries from `first` on, whose rates are volumes, bring those volumes in LUMP_TIME.
static void deliver_lump(sp_ledger *ledger, uint32_t first, double volume) {
    touch_totals(ledger)->volume.airborne += volume;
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
        receive_material(ledger, delivery->container, &delivery->material);
    } else if (delivery->material.mode == SP_POOLS) {
        delivery->logged = ledger->landings.count;
        *sp_push(&ledger->landings) = landing;
    } else {
        delivery->logged = ledger->tippings.count;
        *sp_push(&ledger->tippings) = (sp_tipping){landing, delivery->material};
    }
}

static void end_delivery(sp_ledger *ledger, const sp_delivery *delivery) {
    const sp_landing *landing = &delivery->landing;
    if (delivery->container < SP_NOWHERE)
        touch_account(ledger, delivery->container);
    if (delivery->container != SP_NO_CONTAINER)
        return;
    log_of(ledger, delivery)->end = landing->end;
    if (delivery->material.mode == SP_HEAPS && !ledger->checks)
        sp_heaps_tip(&ledger->heaps, ledger->scene, landing, &delivery->material, landing->end);
}

static void step_deliveries(sp_ledger *ledger) {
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

// Intervals: each discharge's time is cut into intervals, with a tracer batch for each. Intervals
// grow while nothing changes, so the work follows the statements and the distance moved.

static double next_run_change(const sp_fluid_record *fluid, double time) {
    const uint32_t next = sp_count_until(&fluid->emitter.runs, time);
    const sp_run *run = sp_stream_at(fluid, time);
    return fmin(run ? run->end : fluid->entity->destroyed,
                next < fluid->emitter.runs.count ? fluid->emitter.runs.items[next].start
                                                 : INFINITY);
}

// The motion of all the objects that affect where a fluid object's particles land.
typedef struct motion_summary {
    const sp_scene *scene;
    double time;
    double until; // when the first still object moves, or the terrain changes
    bool moving;
    double speed;
} motion_summary;

static void include_motion(motion_summary *motion, sp_id id) {
    const sp_entity *entity = id == SP_NO_ID ? NULL : motion->scene->entities.items[id];
    if (!entity || entity->destroyed <= motion->time)
        return;
    const double until = sp_still_until(motion->scene, entity, motion->time);
    if (until > motion->time) {
        motion->until = fmin(motion->until, until);
        return;
    }
    const sp_source_pose origin = sp_source_pose_at(motion->scene, entity, motion->time, true);
    const sp_vec3 ahead = {1, 0, 0};
    const double moved =
        sp_distance(sp_to_world(&origin.pose, ahead), sp_to_world(&origin.later, ahead));
    motion->moving = true;
    motion->speed = fmax(motion->speed, moved / SP_VELOCITY_LEAD);
}

static motion_summary motion_of(const sp_scene *scene, const sp_fluid_record *fluid, double time) {
    const sp_physics *physics = sp_physics_at(fluid, time);
    const sp_deposit_source *source = sp_deposit_source_of(scene, fluid);
    motion_summary motion = {
        scene, time, physics->ground_deposit ? sp_terrain_until(scene, time) : INFINITY, false, 0};
    include_motion(&motion, fluid->entity->id);
    for (uint32_t i = physics->bounces.first; i < physics->bounces.end; i++)
        include_motion(&motion, fluid->bounces.items[i].carrier);
    for (uint32_t i = physics->sinks.first; i < physics->sinks.end; i++)
        include_motion(&motion, fluid->sinks.items[i].carrier);
    for (uint32_t i = physics->targets.first; i < physics->targets.end; i++)
        include_motion(
            &motion, sp_container_of(scene, source->targets.items[i].container)->obstacle.carrier);
    return motion;
}

// Whether tracers must find where a discharge lands. Findings depend only on containers.
static bool needs_tracers(const sp_ledger *ledger, const sp_discharge *discharge) {
    if (!discharge->fluid)
        return false;
    const sp_physics *physics = sp_physics_at(discharge->fluid, ledger->state.now);
    return (physics->ground_deposit && !ledger->checks) ||
           physics->targets.first < physics->targets.end;
}

// All of a POUR … INTO goes to its container, so one batch, to time the fall, is enough.
static bool follows_movement(const sp_discharge *discharge, const sp_discharge_interval *interval) {
    return interval->flies && discharge->into == SP_NO_CONTAINER;
}

static void find_end(const sp_scene *scene, sp_discharge_interval *interval) {
    const sp_discharge *discharge = sp_discharge_of(scene, interval->discharge);
    interval->next = fmin(interval->planned, sp_next_change(&discharge->flow, interval->from));
    if (discharge->fluid)
        interval->next = fmin(interval->next, next_run_change(discharge->fluid, interval->from));
    if (follows_movement(discharge, interval))
        interval->next =
            fmin(interval->next, motion_of(scene, discharge->fluid, interval->from).until);
}

// For how long one sampled position stands for an object that moves at this speed.
static double movement_interval(const sp_scene *scene, double time, double speed) {
    const uint32_t count = sp_count_until(&scene->clock.moments, time);
    const double quiet = time - (count > 0 ? scene->clock.moments.items[count - 1].time : 0);
    return fmax(INTERVAL_TRAVEL / CLAMP(speed, INTERVAL_TRAVEL / LONGEST_INTERVAL,
                                        INTERVAL_TRAVEL / SHORTEST_INTERVAL),
                quiet / INTERVALS_PER_E_FOLD);
}

// Sets how long an interval lasts if nothing changes, and returns the number of its tracers. A
// heap's intervals grow more slowly, as particles land on the heap that the last interval left.
static uint32_t plan_interval(const sp_scene *scene, sp_discharge_interval *interval,
                              sp_deposit_mode mode) {
    const sp_discharge *discharge = sp_discharge_of(scene, interval->discharge);
    if (!follows_movement(discharge, interval))
        return FEW_TRACERS;
    const motion_summary motion = motion_of(scene, discharge->fluid, interval->from);
    const bool heaps = mode == SP_HEAPS;
    const double length = motion.moving
                              ? movement_interval(scene, motion.time, motion.speed)
                              : ldexp(FIRST_INTERVAL, (int)interval->age * (heaps ? 1 : 2));
    interval->moving = motion.moving;
    interval->planned = fmax(interval->from + length, nextafter(interval->from, INFINITY));
    if (motion.moving)
        return MOVING_TRACERS;
    return MIN(FIRST_TRACERS << 2 * MIN(interval->age, 2), heaps ? HEAP_TRACERS : SP_LARGEST_BLOCK);
}

// How far the source will travel over the ground in an interval. Water is spread along that path.
static sp_vec3 sweep_of(const sp_scene *scene, const sp_fluid_record *fluid,
                        const sp_discharge_interval *interval) {
    if (!interval->moving)
        return (sp_vec3){0};
    const sp_source_pose origin = sp_source_pose_at(scene, fluid->entity, interval->from, true);
    const double leads =
        fmin(interval->planned - interval->from, LONGEST_INTERVAL) / SP_VELOCITY_LEAD;
    return sp_stretch(sp_subtract(origin.later.position, origin.pose.position),
                      (sp_vec3){leads, 0, leads});
}

static void launch_batch(sp_ledger *ledger, sp_discharge_interval *interval,
                         const sp_birth *birth) {
    const sp_scene *scene = ledger->scene;
    const sp_discharge *discharge = sp_discharge_of(scene, interval->discharge);
    const sp_deposit_mode mode =
        sp_deposit_setting_at(scene, discharge->fluid, interval->from).mode;
    const sp_tracer_batch batch = {discharge,        birth,
                                   interval->from,   plan_interval(scene, interval, mode),
                                   mode == SP_HEAPS, false};
    if (!ledger->tracers)
        ledger->tracers = sp_tracers_create();
    const sp_arrivals *arrivals = sp_tracers_fly(ledger->tracers, ledger->world, &batch);
    ledger->read_until = fmax(ledger->read_until, sp_last(arrivals)->time + SP_TRACER_LEAD);
    const sp_vec3 sweep = sweep_of(scene, discharge->fluid, interval);
    sp_each(arrival, arrivals) {
        const sp_deposit_setting then =
            sp_deposit_setting_at(scene, discharge->fluid, arrival->time);
        sp_landing landing = {
            arrival->time,   INFINITY,          interval->flow * arrival->share, arrival->point,
            arrival->radius, arrival->velocity, discharge->fluid->entity->id};
        if (then.mode == SP_POOLS) {
            landing.point = sp_add(landing.point, sp_times(sweep, 0.5));
            landing.radius = sqrt(landing.radius * landing.radius + sp_dot(sweep, sweep) / 6);
        }
        add_delivery(ledger,
                     (sp_delivery){.landing = landing,
                                   .material = sp_emitted_material(birth, then.mode, then.repose),
                                   .container = arrival->container,
                                   .discharge = interval->discharge,
                                   .group = interval->group});
    }
}

// Notes that the rates at both ends of an interval change now.
static void touch_ends(sp_ledger *ledger, const sp_discharge_interval *interval) {
    const sp_fluid_record *fluid = sp_discharge_of(ledger->scene, interval->discharge)->fluid;
    if (interval->source != SP_NO_CONTAINER)
        touch_account(ledger, interval->source);
    if (interval->target != SP_NO_CONTAINER)
        receive_dirt(ledger, interval->target);
    if (fluid)
        *sp_push(&ledger->changed_fluids) = fluid->entity->details->fluid;
}

// An interval that starts now, with no flow yet.
static sp_discharge_interval new_interval(sp_ledger *ledger, uint32_t number) {
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, number);
    const sp_discharge_outcome *outcome = outcome_of(ledger, number);
    return (sp_discharge_interval){.discharge = number,
                                   .from = ledger->state.now,
                                   .planned = INFINITY,
                                   .group = ++ledger->state.group_count,
                                   .source = outcome->from,
                                   .target = discharge->fluid ? SP_NO_CONTAINER : discharge->into,
                                   .dry = outcome->exhausted < INFINITY};
}

// Returns false if the discharge has stopped.
static bool open_interval(sp_ledger *ledger, sp_discharge_interval *interval) {
    const double now = ledger->state.now;
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, interval->discharge);
    const sp_fluid_record *fluid = discharge->fluid;
    const double flow = sp_number_at(&discharge->flow, now, 0);
    if (flow == 0 || (fluid && fluid->entity->destroyed <= now))
        return false;
    const sp_run *run = fluid ? sp_stream_at(fluid, now) : NULL;
    const uint32_t age = interval->planned == now && !interval->moving ? interval->age + 1 : 0;
    *interval = new_interval(ledger, interval->discharge);
    interval->age = age;
    if (!interval->dry && (run || !fluid))
        interval->flow = flow * ledger->outcomes.items[interval->discharge].scale;
    interval->flies = run && interval->flow > 0 && needs_tracers(ledger, discharge);
    if (interval->flies)
        launch_batch(ledger, interval, &fluid->births.items[run->birth]);
    touch_ends(ledger, interval);
    find_end(ledger->scene, interval);
    return true;
}

// Gives a discharge an interval that ends now, unless the discharge has an interval.
static void ensure_interval(sp_ledger *ledger, uint32_t discharge) {
    sp_each(interval, &ledger->state.intervals) {
        if (interval->discharge == discharge)
            return;
    }
    *sp_push(&ledger->state.intervals) = (sp_discharge_interval){.discharge = discharge,
                                                                 .planned = INFINITY,
                                                                 .next = ledger->state.now,
                                                                 .source = SP_NO_CONTAINER,
                                                                 .target = SP_NO_CONTAINER};
}

// Ends the intervals that are due, and opens the next interval of each discharge.
static void step_intervals(sp_ledger *ledger) {
    sp_ledger_state *state = &ledger->state;
    uint32_t kept = 0;
    sp_each(interval, &state->intervals) {
        if (interval->next <= state->now) {
            touch_ends(ledger, interval);
            if (interval->flies)
                end_group(ledger, interval->group);
            if (!open_interval(ledger, interval))
                continue;
        }
        state->intervals.items[kept++] = *interval;
    }
    state->intervals.count = kept;
}

// Records whether a fluid object has discharges that are all dry, so that it emits no particles.
static void update_dry_spell(sp_ledger *ledger, uint32_t number) {
    const sp_fluid_record *fluid = ledger->scene->fluids->records.items[number];
    uint32_t count = 0;
    uint32_t dry_count = 0;
    sp_each(interval, &ledger->state.intervals) {
        if (sp_discharge_of(ledger->scene, interval->discharge)->fluid != fluid)
            continue;
        count++;
        dry_count += interval->dry;
    }
    const double dry = count > 0 && dry_count == count;
    while (ledger->dry_spells.count <= number)
        *sp_push(&ledger->dry_spells) = (sp_changes){0};
    sp_changes *spells = &ledger->dry_spells.items[number];
    if (sp_number_at(spells, ledger->state.now, 0) != dry)
        sp_change_now(spells, ledger->state.now)->number = dry;
}

// Rates: each container's net inflow, overflow and next timer.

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
    const sp_ledger_entry *entry = sp_last(entries_of(ledger, number));
    if (entry->time < ledger->state.now || entry->volume > 0 || entry->filling != SP_NOT_FOUND)
        return false;
    const container_flows flows = flows_of(ledger, sp_container_of(ledger->scene, number));
    return !is_container(ledger, number) || flows.out * (1 - ROUNDING) > flows.in + flows.rain;
}

// Ends the newest discharge that draws on an overdrawn container. Returns false if there is none.
static bool exhaust_a_discharge(sp_ledger *ledger) {
    for (uint32_t i = ledger->state.intervals.count; i-- > 0;) {
        sp_discharge_interval *interval = &ledger->state.intervals.items[i];
        if (interval->flow == 0 || interval->source == SP_NO_CONTAINER ||
            !is_overdrawn(ledger, interval->source))
            continue;
        outcome_of(ledger, interval->discharge)->exhausted = ledger->state.now;
        end_group(ledger, interval->group);
        *interval = new_interval(ledger, interval->discharge);
        touch_ends(ledger, interval);
        find_end(ledger->scene, interval);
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
        const sp_posed_container posed = sp_pose_container(
            ledger->scene, sp_container_of(ledger->scene, *number), ledger->state.now);
        const double rim = sp_container_centre(&posed, 1).y;
        if (!posed.container->unlisted && rim < limit && rim > highest &&
            sp_container_covers(&posed, point)) {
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
    sp_vec3 point = sp_overflow_point(&posed);
    point.y = sp_terrain_height(sp_terrain_at(ledger->scene, now), point.x, point.z);
    const double start = fmax(now + SPILL_DELAY, nextafter(now, INFINITY));
    add_delivery(
        ledger,
        (sp_delivery){.landing = {start, INFINITY, rate, point, SPILL_RADIUS, {0, 0, 0}, SP_NO_ID},
                      .material = entry->material,
                      .container =
                          posed.pose.placed ? container_under(ledger, &posed, point) : SP_NOWHERE,
                      .discharge = SP_NOT_FOUND,
                      .group = group});
}

// Spills at once what a container holds over its present limit, and returns that volume.
static double spill_excess(sp_ledger *ledger, uint32_t number) {
    const sp_container_record *container = sp_container_of(ledger->scene, number);
    sp_ledger_entry *entry = touch_account(ledger, number);
    entry->loaded |= entry->volume > 0;
    entry->limit = sp_rating_at(container, entry->time).limit;
    const double excess = entry->volume - entry->limit;
    entry->volume = fmin(entry->volume, entry->limit);
    if (excess <= entry->limit * ROUNDING)
        return 0;
    entry->overflowed += excess;
    add_spill(ledger, container, entry, excess, ++ledger->state.group_count);
    deliver_lump(ledger, ledger->state.deliveries.count - 1, excess);
    return excess;
}

static void overflow(sp_ledger *ledger, const sp_container_record *container,
                     sp_ledger_entry *entry, double spill) {
    if (spill == entry->spill && (spill == 0 || container->obstacle.carrier == SP_NO_ID))
        return;
    end_group(ledger, entry->group);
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

// When the overflow of a carried container must be located again.
static double next_overflow_move(const sp_ledger *ledger, uint32_t number) {
    const sp_scene *scene = ledger->scene;
    const sp_entity *carrier =
        scene->entities.items[sp_container_of(scene, number)->obstacle.carrier];
    const double since = sp_last(entries_of(ledger, number))->time;
    const double still = sp_still_until(scene, carrier, since);
    return fmin(still > since ? still : since + movement_interval(scene, since, 0),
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
    sp_ledger_entry *entry = sp_last(&ledger->accounts.items[container->number]);
    const double rate =
        is_container(ledger, container->number)
            ? balance_flows(entry, flows_of(ledger, container),
                            sp_number_at(&container->schedule.drains, entry->time, 0))
            : 0;
    const bool full = rate > 0 && entry->volume == entry->limit;
    entry->rate = full ? 0 : rate;
    overflow(ledger, container, entry, full ? rate : 0);
    const double time = next_rate_change(container, entry);
    if (time < INFINITY)
        *sp_push(&ledger->state.timers) = (sp_ledger_timer){time, container->number, false};
    if (full && container->obstacle.carrier != SP_NO_ID)
        *sp_push(&ledger->state.timers) = (sp_ledger_timer){
            next_overflow_move(ledger, container->number), container->number, true};
}

// Touches the containers whose timers are due, and updates the rates of all touched containers.
static void update_accounts(sp_ledger *ledger) {
    sp_ledger_state *state = &ledger->state;
    sp_each(timer, &state->timers) {
        if (timer->time <= state->now)
            touch_account(ledger, timer->container);
    }
    while (exhaust_a_discharge(ledger))
        step_deliveries(ledger);
    uint32_t kept = 0;
    sp_each(timer, &state->timers) {
        if (sp_last(entries_of(ledger, timer->container))->time < state->now)
            state->timers.items[kept++] = *timer;
    }
    state->timers.count = kept;
    sp_each(number, &ledger->touched) {
        update_account(ledger, sp_container_of(ledger->scene, *number));
    }
    ledger->touched.count = 0;
}

// Changes that take no time.

static void start_filling(sp_ledger *ledger, uint32_t container, uint32_t index) {
    const sp_filling *filling =
        &sp_container_of(ledger->scene, container)->schedule.fillings.items[index];
    sp_ledger_entry *entry = touch_account(ledger, container);
    if (filling->end > filling->time) {
        entry->filling = index;
        entry->fill_rate = (filling->volume - entry->volume) / (filling->end - filling->time);
        return;
    }
    adjust_volume(entry, filling->volume - entry->volume);
    entry->volume = filling->volume;
    entry->filling = SP_NOT_FOUND;
    spill_excess(ledger, container);
}

// The contents leave the site with their container, and the totals take over its counts.
static void close_account(sp_ledger *ledger, uint32_t container) {
    sp_ledger_entry *entry = touch_account(ledger, container);
    sp_material_balance *totals = &touch_totals(ledger)->volume;
    totals->supplied += entry->supplied;
    totals->removed += entry->removed + entry->volume;
    entry->volume = 0;
    entry->filling = SP_NOT_FOUND;
}

// Takes a volume from an interval's source, and returns how much the source had to give.
static double withdraw(sp_ledger *ledger, const sp_discharge_interval *interval, double volume) {
    if (interval->source == SP_NO_CONTAINER) {
        sp_material_balance *totals = &touch_totals(ledger)->volume;
        *(sp_discharge_of(ledger->scene, interval->discharge)->digs ? &totals->dug
                                                                    : &totals->supplied) += volume;
        return volume;
    }
    sp_ledger_entry *entry = touch_account(ledger, interval->source);
    const double taken = entry->volume <= volume * (1 + ROUNDING) ? entry->volume : volume;
    entry->volume -= taken;
    return taken;
}

static void move_rest(sp_ledger *ledger, uint32_t number) {
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, number);
    sp_discharge_interval lump = new_interval(ledger, number);
    if (discharge->kind == SP_EXCESS) {
        tally_spill(ledger, number, spill_excess(ledger, discharge->into));
        return;
    }
    const double volume =
        withdraw(ledger, &lump, discharge->left * ledger->outcomes.items[number].scale);
    if (volume == 0)
        return;
    if (is_container(ledger, lump.target)) {
        receive_dirt(ledger, lump.target);
        touch_account(ledger, lump.target)->volume += volume;
        tally_spill(ledger, number, spill_excess(ledger, lump.target));
    } else if (needs_tracers(ledger, discharge)) {
        const uint32_t first = ledger->state.deliveries.count;
        lump.flow = volume;
        lump.flies = true;
        launch_batch(ledger, &lump, discharge->birth);
        deliver_lump(ledger, first, volume);
    } else {
        touch_totals(ledger)->volume.removed += volume;
    }
}

// The event loop.

static void read_inputs(sp_ledger *ledger) {
    const sp_deposit_record *record = ledger->scene->effects->deposit;
    sp_ledger_state *state = &ledger->state;
    for (; state->inputs < record->inputs.count; state->inputs++) {
        const sp_ledger_input *input = &record->inputs.items[state->inputs];
        if (input->time > state->now)
            break;
        switch (input->kind) {
        case SP_FLOW_CHANGED: ensure_interval(ledger, input->number); break;
        case SP_REST_MOVED: move_rest(ledger, input->number); break;
        case SP_RATE_CHANGED: spill_excess(ledger, input->number); break;
        case SP_FILL_STARTED: start_filling(ledger, input->number, input->filling); break;
        case SP_FILL_STOPPED: touch_account(ledger, input->number)->filling = SP_NOT_FOUND; break;
        case SP_CONTAINER_ENDED: close_account(ledger, input->number); break;
        }
    }
}

static void read_rain(sp_ledger *ledger) {
    const sp_scene *scene = ledger->scene;
    const uint32_t rains = sp_count_until(&scene->fluids->rain, ledger->state.now);
    if (rains == ledger->state.rains)
        return;
    ledger->state.rains = rains;
    sp_containers_at(scene, ledger->state.now, &ledger->found);
    sp_each(number, &ledger->found) {
        if (sp_container_of(scene, *number)->rained_on <= ledger->state.now)
            touch_account(ledger, *number);
    }
}

static double next_event(const sp_ledger *ledger) {
    const sp_ledger_state *state = &ledger->state;
    const sp_deposit_record *record = ledger->scene->effects->deposit;
    double next = sp_next_change(&ledger->scene->fluids->rain, state->now);
    if (state->inputs < record->inputs.count)
        next = MIN(next, record->inputs.items[state->inputs].time);
    sp_each(interval, &state->intervals) {
        next = MIN(next, interval->next);
    }
    sp_each(delivery, &state->deliveries) {
        next = MIN(next, delivery->started ? delivery->landing.end : delivery->landing.start);
    }
    sp_each(timer, &state->timers) {
        next = MIN(next, timer->time);
    }
    return next;
}

static void copy_state(sp_ledger_state *to, const sp_ledger_state *from) {
    to->now = from->now;
    to->inputs = from->inputs;
    to->rains = from->rains;
    to->group_count = from->group_count;
    copy_array(&to->intervals, &from->intervals);
    copy_array(&to->deliveries, &from->deliveries);
    copy_array(&to->timers, &from->timers);
}

static void save(sp_ledger *ledger) {
    ledger->changed.count = ledger->changed_outcomes.count = 0;
    copy_state(&ledger->saved, &ledger->state);
}

static void restore_discharges(sp_ledger *ledger, double then) {
    sp_each(number, &ledger->changed_outcomes) {
        sp_discharge_outcome *outcome = &ledger->outcomes.items[*number];
        if (outcome->started > then)
            outcome->started = INFINITY;
        if (outcome->exhausted > then)
            outcome->exhausted = INFINITY;
    }
    sp_each(spells, &ledger->dry_spells) {
        spells->count = sp_count_until(spells, then);
    }
}

static void restore(sp_ledger *ledger) {
    const double then = ledger->saved.now;
    copy_state(&ledger->state, &ledger->saved);
    sp_each(number, &ledger->changed) {
        sp_ledger_entries *entries = &ledger->accounts.items[*number];
        entries->count = sp_count_until(entries, then);
    }
    restore_discharges(ledger, then);
    ledger->totals.count = sp_count_until(&ledger->totals, then);
    ledger->landings.count = sp_count_until(&ledger->landings, then);
    ledger->tippings.count = sp_count_until(&ledger->tippings, then);
    sp_each(delivery, &ledger->state.deliveries) {
        if (log_of(ledger, delivery))
            log_of(ledger, delivery)->end = INFINITY;
    }
    sp_heaps_rewind(&ledger->heaps, then);
}

static void follow_recording(sp_ledger *ledger) {
    const sp_clock *clock = &ledger->scene->clock;
    if (!sp_recording_has_grown(&ledger->lookahead, clock))
        return;
    if (sp_lookahead_must_restore(&ledger->lookahead, clock))
        restore(ledger);
    sp_each(interval, &ledger->state.intervals) {
        find_end(ledger->scene, interval);
    }
    sp_each(timer, &ledger->state.timers) {
        if (timer->moves_overflow)
            timer->time = next_overflow_move(ledger, timer->container);
    }
}

// A step near the live edge is provisional only if it, or the flight of a tracer, crosses the edge.
static void step_to(sp_ledger *ledger, double time) {
    ledger->undoable = ledger->lookahead.provisional ||
                       time + SP_LONGEST_FLIGHT + 2 * SP_TRACER_LEAD >= ledger->lookahead.live_edge;
    if (ledger->undoable && !ledger->lookahead.provisional)
        save(ledger);
    if (ledger->checks)
        tally_until(ledger, time);
    ledger->state.now = ledger->read_until = time;
    read_inputs(ledger);
    read_rain(ledger);
    step_intervals(ledger);
    step_deliveries(ledger);
    update_accounts(ledger);
    update_totals(ledger);
    sp_each(number, &ledger->changed_fluids) {
        update_dry_spell(ledger, *number);
    }
    ledger->changed_fluids.count = 0;
    sp_lookahead_must_save(&ledger->lookahead, ledger->read_until);
}

// Provisional work would be undone between calls, so the deadline does not interrupt it.
double sp_ledger_advance(sp_ledger *ledger, double time, int64_t deadline) {
    double done = 1;
    ledger->advancing = true;
    follow_recording(ledger);
    for (double next; done >= 1 && (next = next_event(ledger)) <= time;) {
        step_to(ledger, next);
        if (deadline < INT64_MAX && next < time && !ledger->lookahead.provisional &&
            sp_wall_microseconds() > deadline)
            done = fmin(next / time, 0.999);
    }
    ledger->advancing = false;
    return done;
}

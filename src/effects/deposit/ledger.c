#include "effects/deposit/ledger.h"

#include "base/instant.h"
#include "effects/deposit/posed_container.h"
#include "fluid/kernel/kernel.h"
#include "ground/ground.h"
#include "scene/drape.h"

#define ROUNDING 1e-12  // of a container's capacity; contents this near to full count as full
#define SPILL_DELAY 0.2 // seconds
#define SPILL_RADIUS 0.2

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
                                 .material = sp_material_of_type(container->material_type),
                                 .filling = SP_NOT_FOUND};
    sp_ledger_entry entry = entries->items[count - 1];
    const double elapsed = time - entry.time;
    entry.time = time;
    entry.volume = fmin(fmax(entry.volume + entry.rate * elapsed, 0), sp_capacity_of(container));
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

static void set_volume(sp_ledger_entry *entry, double volume, double capacity) {
    entry->volume = fmin(volume, capacity);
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
    const sp_filling *filling =
        entry.filling == SP_NOT_FOUND ? NULL : &own->schedule.fillings.items[entry.filling];
    if (filling && filling->end <= now)
        set_volume(&entry, filling->volume, sp_capacity_of(own));
    *sp_push(entries) = entry;
    *sp_push(&ledger->touched) = container;
    if (ledger->lookahead.provisional)
        *sp_push(&ledger->changed) = container;
    return sp_last(entries);
}

static void start_filling(sp_ledger *ledger, uint32_t container, uint32_t index) {
    const sp_container_record *own = sp_container_of(ledger->scene, container);
    const sp_filling *filling = &own->schedule.fillings.items[index];
    sp_ledger_entry *entry = touch_account(ledger, container);
    if (filling->end > filling->time) {
        entry->filling = index;
        entry->fill_rate = (filling->volume - entry->volume) / (filling->end - filling->time);
        return;
    }
    set_volume(entry, filling->volume, sp_capacity_of(own));
    entry->overflowed += filling->volume - entry->volume;
}

// A container with a MATERIAL keeps its look, but overflows in the deposit mode of the delivery.
static void receive_material(sp_ledger *ledger, const sp_delivery *delivery) {
    sp_deposit_material *material = &touch_account(ledger, delivery->container)->material;
    const sp_material_type *own =
        sp_container_of(ledger->scene, delivery->container)->material_type;
    if (!own || own == delivery->material.type)
        *material = delivery->material;
    else if (delivery->material.mode != SP_VANISHES)
        material->mode = delivery->material.mode;
}

// Deliveries: steady flows on their way to a container or the ground.

// The logged landing of a delivery that has started on the ground, or else NULL.
static sp_landing *log_of(const sp_ledger *ledger, const sp_delivery *delivery) {
    if (!delivery->started || delivery->container != SP_NO_CONTAINER)
        return NULL;
    return delivery->material.mode == SP_POOLS ? &ledger->landings.items[delivery->logged]
                                               : &ledger->tippings.items[delivery->logged].landing;
}

static void add_delivery(sp_ledger *ledger, sp_landing landing, sp_deposit_material material,
                         uint32_t container, uint64_t group) {
    if (container != SP_NO_CONTAINER || material.mode != SP_VANISHES)
        *sp_push(&ledger->state.deliveries) = (sp_delivery){
            landing, material, container, group, .delay = landing.start - ledger->state.now};
}

// Ends a group of deliveries. Material that is on its way still arrives.
static void end_group(sp_ledger *ledger, uint64_t group) {
    sp_each(delivery, &ledger->state.deliveries) {
        if (delivery->group == group)
            delivery->landing.end = fmax(ledger->state.now + delivery->delay,
                                         nextafter(delivery->landing.start, INFINITY));
    }
}

static void start_delivery(sp_ledger *ledger, sp_delivery *delivery) {
    delivery->started = true;
    sp_landing landing = delivery->landing;
    landing.end = INFINITY;
    if (delivery->container != SP_NO_CONTAINER) {
        receive_material(ledger, delivery);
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
    if (delivery->container != SP_NO_CONTAINER) {
        touch_account(ledger, delivery->container);
        return;
    }
    log_of(ledger, delivery)->end = landing->end;
    if (delivery->material.mode == SP_HEAPS)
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

// The run that a fluid object is emitting at a time, or NULL.
static const sp_run *run_at(const sp_fluid_record *fluid, double time) {
    const uint32_t count = sp_count_until(&fluid->emitter.runs, time);
    const sp_run *run = count > 0 ? &fluid->emitter.runs.items[count - 1] : NULL;
    return run && run->rate > 0 && time < run->end ? run : NULL;
}

static double next_run_change(const sp_fluid_record *fluid, double time) {
    const uint32_t next = sp_count_until(&fluid->emitter.runs, time);
    const sp_run *run = run_at(fluid, time);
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

static bool has_somewhere_to_land(const sp_fluid_record *fluid, double time) {
    const sp_physics *physics = sp_physics_at(fluid, time);
    return physics->ground_deposit || physics->targets.first < physics->targets.end;
}

// All of a POUR … INTO goes to its container, so one batch, to time the fall, is enough.
static bool follows_movement(const sp_discharge *discharge, const sp_discharge_interval *interval) {
    return interval->flow > 0 && discharge->into == SP_NO_CONTAINER &&
           has_somewhere_to_land(discharge->fluid, interval->from);
}

static void find_end(const sp_scene *scene, sp_discharge_interval *interval) {
    const sp_discharge *discharge = sp_discharge_of(scene, interval->discharge);
    interval->next = fmin(fmin(interval->planned, sp_next_change(&discharge->flow, interval->from)),
                          next_run_change(discharge->fluid, interval->from));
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

static void launch_batch(sp_ledger *ledger, sp_discharge_interval *interval, const sp_run *run) {
    const sp_scene *scene = ledger->scene;
    const sp_discharge *discharge = sp_discharge_of(scene, interval->discharge);
    const sp_deposit_mode mode =
        sp_deposit_setting_at(scene, discharge->fluid, interval->from).mode;
    const sp_tracer_batch batch = {discharge, run, interval->from,
                                   plan_interval(scene, interval, mode), mode == SP_HEAPS};
    if (!ledger->tracers)
        ledger->tracers = sp_tracers_create();
    const sp_arrivals *arrivals = sp_tracers_fly(ledger->tracers, ledger->world, &batch);
    const sp_birth *birth = &discharge->fluid->births.items[run->birth];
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
        add_delivery(ledger, landing, sp_emitted_material(birth, then.mode, then.repose),
                     arrival->container, interval->group);
    }
}

// Returns false if the discharge has stopped.
static bool open_interval(sp_ledger *ledger, sp_discharge_interval *interval) {
    const double now = ledger->state.now;
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, interval->discharge);
    const double flow = sp_number_at(&discharge->flow, now, 0);
    if (flow == 0 || discharge->fluid->entity->destroyed <= now)
        return false;
    const sp_run *run = run_at(discharge->fluid, now);
    *interval = (sp_discharge_interval){
        .discharge = interval->discharge,
        .from = now,
        .planned = INFINITY,
        .flow = run ? flow : 0,
        .group = ++ledger->state.group_count,
        .age = interval->planned == now && !interval->moving ? interval->age + 1 : 0};
    if (run && has_somewhere_to_land(discharge->fluid, now))
        launch_batch(ledger, interval, run);
    find_end(ledger->scene, interval);
    return true;
}

// Gives a discharge an interval that ends now, unless the discharge has an interval.
static void ensure_interval(sp_ledger *ledger, uint32_t discharge) {
    sp_each(interval, &ledger->state.intervals) {
        if (interval->discharge == discharge)
            return;
    }
    *sp_push(&ledger->state.intervals) = (sp_discharge_interval){
        .discharge = discharge, .planned = INFINITY, .next = ledger->state.now};
}

// Ends the intervals that are due, and opens the next interval of each discharge.
static void step_intervals(sp_ledger *ledger) {
    sp_ledger_state *state = &ledger->state;
    uint32_t kept = 0;
    sp_each(interval, &state->intervals) {
        if (interval->next <= state->now) {
            const uint32_t from = sp_discharge_of(ledger->scene, interval->discharge)->from;
            if (from != SP_NO_CONTAINER)
                touch_account(ledger, from);
            end_group(ledger, interval->group);
            if (!open_interval(ledger, interval))
                continue;
        }
        state->intervals.items[kept++] = *interval;
    }
    state->intervals.count = kept;
}

// Rates: each container's net inflow, overflow and next timer.

static double net_inflow(const sp_ledger *ledger, const sp_container_record *container) {
    const sp_ledger_state *state = &ledger->state;
    const sp_scene *scene = ledger->scene;
    double rate = -sp_number_at(&container->schedule.drains, state->now, 0);
    if (container->rained_on <= state->now)
        rate += sp_number_at(&scene->fluids->rain, state->now, 0) / 3.6e6 * container->area;
    sp_each(delivery, &state->deliveries) {
        if (delivery->started && delivery->container == container->number)
            rate += delivery->landing.rate;
    }
    sp_each(interval, &state->intervals) {
        if (sp_discharge_of(scene, interval->discharge)->from == container->number)
            rate -= interval->flow;
    }
    return rate;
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

static void overflow(sp_ledger *ledger, const sp_container_record *container,
                     sp_ledger_entry *entry, double spill) {
    if (spill == entry->spill && (spill == 0 || container->obstacle.carrier == SP_NO_ID))
        return;
    end_group(ledger, entry->group);
    entry->spill = spill;
    entry->group = ++ledger->state.group_count;
    if (spill == 0)
        return;
    const double now = ledger->state.now;
    const sp_posed_container posed = sp_pose_container(ledger->scene, container, now);
    if (!posed.pose.placed)
        return;
    sp_vec3 point = sp_overflow_point(&posed);
    point.y = sp_terrain_height(sp_terrain_at(ledger->scene, now), point.x, point.z);
    const double start = fmax(now + SPILL_DELAY, nextafter(now, INFINITY));
    const sp_landing landing = {start, INFINITY, spill, point, SPILL_RADIUS, {0, 0, 0}, SP_NO_ID};
    add_delivery(ledger, landing, entry->material, container_under(ledger, &posed, point),
                 entry->group);
}

// When a container becomes full or empty, or its FILL ends.
static double next_rate_change(const sp_container_record *container, const sp_ledger_entry *entry) {
    double time = INFINITY;
    if (entry->rate != 0)
        time = entry->time +
               ((entry->rate > 0 ? sp_capacity_of(container) : 0) - entry->volume) / entry->rate;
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

static void update_account(sp_ledger *ledger, const sp_container_record *container) {
    sp_ledger_entry *entry = sp_last(&ledger->accounts.items[container->number]);
    const double capacity = sp_capacity_of(container);
    double rate = entry->filling == SP_NOT_FOUND ? net_inflow(ledger, container) : entry->fill_rate;
    if (!sp_container_exists(ledger->scene, container, entry->time))
        rate = 0;
    if (entry->rate > 0 && entry->volume >= capacity * (1 - ROUNDING))
        entry->volume = capacity;
    if (entry->rate < 0 && entry->volume <= -entry->rate * SP_TICK)
        entry->volume = 0;
    const bool full = rate > 0 && entry->volume == capacity;
    entry->rate = full || (rate < 0 && entry->volume == 0) ? 0 : rate;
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
    uint32_t kept = 0;
    sp_each(timer, &state->timers) {
        if (timer->time <= state->now)
            touch_account(ledger, timer->container);
        if (sp_last(entries_of(ledger, timer->container))->time < state->now)
            state->timers.items[kept++] = *timer;
    }
    state->timers.count = kept;
    sp_each(number, &ledger->touched) {
        update_account(ledger, sp_container_of(ledger->scene, *number));
    }
    ledger->touched.count = 0;
}

// The event loop.

static void read_inputs(sp_ledger *ledger) {
    const sp_deposit_record *record = ledger->scene->effects->deposit;
    sp_ledger_state *state = &ledger->state;
    for (; state->inputs < record->inputs.count; state->inputs++) {
        const sp_ledger_input *input = &record->inputs.items[state->inputs];
        if (input->time > state->now)
            break;
        if (input->kind == SP_FLOW_CHANGED)
            ensure_interval(ledger, input->number);
        else if (input->kind == SP_FILL_STARTED)
            start_filling(ledger, input->number, input->filling);
        else
            touch_account(ledger, input->number);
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
    copy_state(&ledger->saved, &ledger->state);
    copy_array(&ledger->saved_showing, &ledger->heaps.showing);
}

static void restore(sp_ledger *ledger) {
    const double then = ledger->saved.now;
    copy_state(&ledger->state, &ledger->saved);
    sp_each(number, &ledger->changed) {
        sp_ledger_entries *entries = &ledger->accounts.items[*number];
        entries->count = sp_count_until(entries, then);
    }
    ledger->changed.count = 0;
    ledger->landings.count = sp_count_until(&ledger->landings, then);
    ledger->tippings.count = sp_count_until(&ledger->tippings, then);
    sp_each(delivery, &ledger->state.deliveries) {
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
        restore(ledger);
    sp_each(interval, &ledger->state.intervals) {
        find_end(ledger->scene, interval);
    }
    sp_each(timer, &ledger->state.timers) {
        if (timer->moves_overflow)
            timer->time = next_overflow_move(ledger, timer->container);
    }
}

// How far ahead the tracer batches that start at a time may read the recording.
static double tracer_reach(const sp_ledger *ledger, double time) {
    const sp_scene *scene = ledger->scene;
    const sp_deposit_record *record = scene->effects->deposit;
    double ahead = 0;
    for (uint32_t i = ledger->state.inputs; i < record->inputs.count; i++) {
        const sp_ledger_input *input = &record->inputs.items[i];
        if (input->time > time)
            break;
        if (input->kind == SP_FLOW_CHANGED)
            ahead = fmax(ahead, sp_flight_time(sp_discharge_of(scene, input->number)->fluid, time));
    }
    sp_each(interval, &ledger->state.intervals) {
        if (interval->next <= time)
            ahead = fmax(ahead,
                         sp_flight_time(sp_discharge_of(scene, interval->discharge)->fluid, time));
    }
    return ahead;
}

static void step_to(sp_ledger *ledger, double time) {
    if (!ledger->lookahead.provisional &&
        sp_lookahead_must_save(&ledger->lookahead, time + tracer_reach(ledger, time)))
        save(ledger);
    ledger->state.now = time;
    read_inputs(ledger);
    read_rain(ledger);
    step_intervals(ledger);
    step_deliveries(ledger);
    update_accounts(ledger);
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

// The statement being run is not counted yet, so the ledger is told that the recording has grown.
double sp_container_volume_now(sp_scene *scene, const sp_container_record *container) {
    sp_ledger *ledger = scene->effects->deposit->ledger;
    ledger->lookahead.statements = UINT64_MAX;
    sp_ledger_advance(ledger, scene->clock.now, INT64_MAX);
    return sp_account_at(ledger, container, scene->clock.now).volume;
}

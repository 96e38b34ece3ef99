// Intervals: each discharge's time is cut into intervals, with one search for where each lands.
// Intervals grow while nothing changes, so the work follows the statements and the distance moved.
#include "effects/deposit/ledger_parts.h"

#include "base/instant.h"
#include "effects/deposit/fall.h"
#include "fluid/kernel/kernel.h"
#include "ground/ground.h"

#define FIRST_INTERVAL 0.5     // seconds
#define INTERVAL_TRAVEL 0.75   // metres that a source moves in an interval
#define SHORTEST_INTERVAL 0.25 // seconds, of an interval during a movement
#define LONGEST_INTERVAL 1.0
#define TIP_TRAVEL 1.0 // metres that a truck drives before its dirt lands on a new spot

// A long movement with no statement gets this many intervals for each e-fold rise in its age.
enum { INTERVALS_PER_E_FOLD = 512 };

enum { FEW_TRACERS = 16, MOVING_TRACERS = 32, FIRST_TRACERS = 64, HEAP_TRACERS = 256 };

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
    double until; // when the first still object moves, or a statement reshapes the ground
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

bool sp_needs_deliveries(const sp_ledger *ledger, const sp_discharge *discharge) {
    if (!discharge->fluid)
        return false;
    const sp_physics *physics = sp_physics_at(discharge->fluid, ledger->state.now);
    return (physics->ground_deposit && ledger->shapes_ground) ||
           sp_is_earthwork(ledger->scene, discharge->into) ||
           physics->targets.first < physics->targets.end;
}

// All of a POUR … INTO goes to its container, so one batch, to time the fall, is enough.
static bool follows_movement(const sp_discharge *discharge, const sp_discharge_interval *interval) {
    return interval->flies && discharge->into == SP_NO_CONTAINER;
}

// The motion of a truck that tips. The rising of its bed does not count.
static motion_summary travel_of(const sp_scene *scene, const sp_discharge_interval *interval) {
    motion_summary motion = {scene, interval->from, INFINITY, false, 0};
    include_motion(&motion, sp_discharge_of(scene, interval->discharge)->subject);
    return motion;
}

// When the flow of an interval's discharge, or a setting of its fluid object, next changes.
static double next_setting_change(const sp_scene *scene, const sp_discharge_interval *interval) {
    const sp_discharge *discharge = sp_discharge_of(scene, interval->discharge);
    const double next = sp_next_flow_change(discharge, interval->from);
    return discharge->fluid ? fmin(next, next_run_change(discharge->fluid, interval->from)) : next;
}

void sp_find_interval_end(const sp_scene *scene, sp_discharge_interval *interval) {
    const sp_discharge *discharge = sp_discharge_of(scene, interval->discharge);
    interval->next = fmin(interval->planned, next_setting_change(scene, interval));
    if (interval->falls)
        interval->next = fmin(interval->next, travel_of(scene, interval).until);
    else if (follows_movement(discharge, interval))
        interval->next =
            fmin(interval->next, motion_of(scene, discharge->fluid, interval->from).until);
}

double sp_movement_interval(const sp_scene *scene, double time, double speed) {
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
                              ? sp_movement_interval(scene, motion.time, motion.speed)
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

// Sets when a truck that is driving is next asked how far it has gone.
static void plan_tip(const sp_scene *scene, sp_discharge_interval *interval) {
    const motion_summary motion = travel_of(scene, interval);
    interval->moving = motion.moving;
    interval->planned =
        motion.moving
            ? fmax(interval->from + sp_movement_interval(scene, motion.time, motion.speed),
                   nextafter(interval->from, INFINITY))
            : INFINITY;
}

static sp_pose truck_pose(const sp_ledger *ledger, const sp_discharge_interval *interval) {
    const sp_scene *scene = ledger->scene;
    return sp_pose_at(scene,
                      scene->entities.items[sp_discharge_of(scene, interval->discharge)->subject],
                      SP_AT(ledger->state.now));
}

// Lets a tip's interval and its delivery go on, if the truck has moved little since they began.
static bool prolong_tip(const sp_ledger *ledger, sp_discharge_interval *interval) {
    if (!interval->falls || interval->digs ||
        next_setting_change(ledger->scene, interval) <= ledger->state.now)
        return false;
    const sp_pose truck = truck_pose(ledger, interval);
    if (!truck.placed ||
        sp_distance(sp_to_world(&truck, interval->spot_by_truck), interval->spot) >= TIP_TRAVEL)
        return false;
    interval->from = ledger->state.now;
    plan_tip(ledger->scene, interval);
    sp_find_interval_end(ledger->scene, interval);
    return true;
}

static void deliver_arrival(sp_ledger *ledger, const sp_discharge_interval *interval,
                            const sp_birth *birth, const sp_arrival *arrival) {
    const sp_fluid_record *fluid = sp_discharge_of(ledger->scene, interval->discharge)->fluid;
    const sp_deposit_setting then = sp_deposit_setting_at(ledger->scene, fluid, arrival->time);
    sp_landing landing = {arrival->time,    INFINITY,        interval->flow * arrival->share,
                          arrival->point,   arrival->radius, arrival->velocity,
                          fluid->entity->id};
    if (then.mode == SP_POOLS) {
        const sp_vec3 sweep = sweep_of(ledger->scene, fluid, interval);
        landing.point = sp_add(landing.point, sp_times(sweep, 0.5));
        landing.radius = sqrt(landing.radius * landing.radius + sp_dot(sweep, sweep) / 6);
    }
    sp_add_delivery(ledger,
                    (sp_delivery){.landing = landing,
                                  .material = sp_emitted_material(birth, then.mode, then.repose),
                                  .container = arrival->container,
                                  .discharge = interval->discharge,
                                  .group = interval->group});
}

static void drop_tip(sp_ledger *ledger, sp_discharge_interval *interval, const sp_birth *birth) {
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, interval->discharge);
    sp_arrival arrival = sp_free_fall(ledger->scene, discharge->fluid, birth, interval->from);
    if (discharge->into != SP_NO_CONTAINER) {
        arrival.point = arrival.container == SP_NOWHERE ? discharge->place->from : arrival.point;
        arrival.container = discharge->into;
    }
    const sp_pose truck = truck_pose(ledger, interval);
    interval->spot = arrival.point;
    interval->spot_by_truck = sp_to_local(&truck, arrival.point);
    plan_tip(ledger->scene, interval);
    ledger->read_until = fmax(ledger->read_until, arrival.time);
    deliver_arrival(ledger, interval, birth, &arrival);
}

static void fly_tracers(sp_ledger *ledger, sp_discharge_interval *interval, const sp_birth *birth) {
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
    sp_each(arrival, arrivals) {
        deliver_arrival(ledger, interval, birth, arrival);
    }
}

void sp_send_interval(sp_ledger *ledger, sp_discharge_interval *interval, const sp_birth *birth) {
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, interval->discharge);
    interval->falls = sp_is_earthwork(ledger->scene, discharge->into) ||
                      (discharge->tips && sp_falls_freely(discharge->fluid, interval->from));
    if (interval->falls)
        drop_tip(ledger, interval, birth);
    else
        fly_tracers(ledger, interval, birth);
}

// Notes that the rates at both ends of an interval change now.
static void touch_ends(sp_ledger *ledger, const sp_discharge_interval *interval) {
    const sp_fluid_record *fluid = sp_discharge_of(ledger->scene, interval->discharge)->fluid;
    if (interval->source != SP_NO_CONTAINER)
        sp_touch_account(ledger, interval->source);
    if (interval->target != SP_NO_CONTAINER)
        sp_receive_directly(ledger, interval);
    if (fluid)
        *sp_push(&ledger->changed_fluids) = fluid->entity->details->fluid;
}

sp_discharge_interval sp_new_interval(sp_ledger *ledger, uint32_t number) {
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, number);
    const sp_discharge_outcome *outcome = sp_outcome_of(ledger, number);
    return (sp_discharge_interval){.discharge = number,
                                   .from = ledger->state.now,
                                   .planned = INFINITY,
                                   .group = ++ledger->state.group_count,
                                   .source = outcome->from,
                                   .target = discharge->fluid ? SP_NO_CONTAINER : discharge->into,
                                   .dry = outcome->exhausted};
}

// An interval digs for as long as the ground at its site lasts. The next interval is supplied.
static void start_digging(sp_ledger *ledger, sp_discharge_interval *interval,
                          const sp_dig_site *site) {
    const double now = ledger->state.now;
    const double wanted = ledger->outcomes.items[interval->discharge].scale;
    const double claim = sp_diggable(ledger, site, wanted);
    const double end = claim < wanted ? now + claim / interval->flow : INFINITY;
    interval->digs = end > now + SP_TICK;
    if (!interval->digs || !ledger->shapes_ground)
        return;
    interval->planned = fmin(interval->planned, end);
    interval->move = sp_start_move(
        ledger, (sp_earth_move){.kind = SP_DIGGING, .rate = interval->flow, .dig = {site, claim}});
}

static void end_interval(sp_ledger *ledger, const sp_discharge_interval *interval) {
    touch_ends(ledger, interval);
    if (interval->flies)
        sp_end_group(ledger, interval->group);
    if (interval->digs && ledger->shapes_ground)
        sp_end_move(ledger, interval->move);
}

// Returns false if the discharge has stopped.
static bool open_interval(sp_ledger *ledger, sp_discharge_interval *interval) {
    const double now = ledger->state.now;
    const sp_discharge *discharge = sp_discharge_of(ledger->scene, interval->discharge);
    const sp_fluid_record *fluid = discharge->fluid;
    const double flow = sp_flow_at(discharge, now);
    if (flow == 0 || (fluid && fluid->entity->destroyed <= now))
        return false;
    const sp_run *run = fluid ? sp_stream_at(fluid, now) : NULL;
    const uint32_t age = interval->planned == now && !interval->moving ? interval->age + 1 : 0;
    *interval = sp_new_interval(ledger, interval->discharge);
    interval->age = age;
    if (!interval->dry && (run || !fluid))
        interval->flow = flow * ledger->outcomes.items[interval->discharge].scale;
    interval->flies = run && interval->flow > 0 && sp_needs_deliveries(ledger, discharge);
    if (interval->flies)
        sp_send_interval(ledger, interval, &fluid->births.items[run->birth]);
    if (discharge->digs && interval->source == SP_NO_CONTAINER && interval->flow > 0)
        start_digging(ledger, interval, discharge->site);
    touch_ends(ledger, interval);
    sp_find_interval_end(ledger->scene, interval);
    return true;
}

void sp_ensure_interval(sp_ledger *ledger, uint32_t discharge) {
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

void sp_step_intervals(sp_ledger *ledger) {
    sp_ledger_state *state = &ledger->state;
    uint32_t kept = 0;
    sp_each(interval, &state->intervals) {
        if (interval->next <= state->now && !prolong_tip(ledger, interval)) {
            end_interval(ledger, interval);
            if (!open_interval(ledger, interval))
                continue;
        }
        state->intervals.items[kept++] = *interval;
    }
    state->intervals.count = kept;
}

void sp_update_dry_spell(sp_ledger *ledger, uint32_t number) {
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

void sp_exhaust_interval(sp_ledger *ledger, sp_discharge_interval *interval) {
    sp_exhaust_outcome(ledger, interval->discharge);
    sp_end_group(ledger, interval->group);
    *interval = sp_new_interval(ledger, interval->discharge);
    touch_ends(ledger, interval);
    sp_find_interval_end(ledger->scene, interval);
}

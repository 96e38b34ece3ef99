#include "effects/deposit/windows.h"

#include "effects/deposit/accounts.h"
#include "fluid/kernel/kernel.h"
#include "ground/ground.h"

#define FIRST_WINDOW 0.5 // seconds
#define STRIDE 0.75      // metres that a source moves in a window
#define BRIEFEST 0.25    // seconds, of a window of movement
#define LONGEST 1.0

// A movement that goes on with no statement for long gets this many windows each time that it has
// lasted e times as long.
enum { WINDOWS_AN_AGE = 512 };

enum { FEW_TRACERS = 16, MOVING_TRACERS = 32, FIRST_TRACERS = 64, HEAP_TRACERS = 256 };

// NULL if it does not emit at that time.
static const sp_run *run_at(const sp_fluid_record *fluid, double time) {
    const uint32_t count = sp_count_until(&fluid->emitter.runs, time);
    const sp_run *run = count > 0 ? &fluid->emitter.runs.items[count - 1] : NULL;
    return run && run->rate > 0 && time < run->end ? run : NULL;
}

static double run_changes(const sp_fluid_record *fluid, double time) {
    const uint32_t next = sp_count_until(&fluid->emitter.runs, time);
    const sp_run *run = run_at(fluid, time);
    return fmin(run ? run->end : fluid->entity->destroyed,
                next < fluid->emitter.runs.count ? fluid->emitter.runs.items[next].start
                                                 : INFINITY);
}

// Of what bears on where its particles land.
typedef struct stillness {
    const sp_scene *scene;
    double time;
    double until; // the first change to what is still
    bool moving;
    double speed;
} stillness;

static void consider(stillness *all, sp_id id) {
    const sp_entity *entity = id == SP_NO_ID ? NULL : all->scene->entities.items[id];
    if (!entity || entity->destroyed <= all->time)
        return;
    const double until = sp_still_until(all->scene, entity, all->time);
    if (until > all->time) {
        all->until = fmin(all->until, until);
        return;
    }
    const sp_source_pose origin = sp_source_pose_at(all->scene, entity, all->time, true);
    const sp_vec3 ahead = {1, 0, 0};
    const double moved =
        sp_distance(sp_to_world(&origin.pose, ahead), sp_to_world(&origin.later, ahead));
    all->moving = true;
    all->speed = fmax(all->speed, moved / SP_VELOCITY_LEAD);
}

static stillness stillness_of(const sp_scene *scene, const sp_fluid_record *fluid, double time) {
    const sp_physics *physics = sp_physics_at(fluid, time);
    const sp_outlet *outlet = sp_outlet_of(scene, fluid);
    stillness all = {scene, time,
                     physics->ground_deposit ? sp_terrain_until(scene, time) : INFINITY, false, 0};
    consider(&all, fluid->entity->id);
    for (uint32_t i = physics->bounces.first; i < physics->bounces.end; i++)
        consider(&all, fluid->bounces.items[i].carrier);
    for (uint32_t i = physics->sinks.first; i < physics->sinks.end; i++)
        consider(&all, fluid->sinks.items[i].carrier);
    for (uint32_t i = physics->targets.first; i < physics->targets.end; i++)
        consider(&all, scene->effects->deposit->vessels.items[outlet->targets.items[i].vessel]
                           ->obstacle.carrier);
    return all;
}

static bool has_somewhere_to_land(const sp_fluid_record *fluid, double time) {
    const sp_physics *physics = sp_physics_at(fluid, time);
    return physics->ground_deposit || physics->targets.first < physics->targets.end;
}

// All of a POUR … INTO is credited there, so that one volley, for its time of flight, will do.
static bool follows_movement(const sp_feed *feed, const sp_window *window) {
    return window->flow > 0 && feed->into == SP_NO_VESSEL &&
           has_somewhere_to_land(feed->fluid, window->from);
}

static void find_end(const sp_scene *scene, sp_window *window) {
    const sp_feed *feed = &scene->effects->deposit->feeds.items[window->feed];
    window->next = fmin(fmin(window->planned, sp_next_change(&feed->flow, window->from)),
                        run_changes(feed->fluid, window->from));
    if (follows_movement(feed, window))
        window->next = fmin(window->next, stillness_of(scene, feed->fluid, window->from).until);
}

double sp_window_of_movement(const sp_scene *scene, double time, double speed) {
    const uint32_t count = sp_count_until(&scene->clock.moments, time);
    const double quiet = time - (count > 0 ? scene->clock.moments.items[count - 1].time : 0);
    return fmax(STRIDE / CLAMP(speed, STRIDE / LONGEST, STRIDE / BRIEFEST), quiet / WINDOWS_AN_AGE);
}

// Sets how long it lasts if nothing changes, and gives the number of its tracers. A heap's
// windows grow more slowly, as particles land on the heap that the last one left.
static uint32_t plan(const sp_scene *scene, sp_window *window, sp_fate fate) {
    const sp_feed *feed = &scene->effects->deposit->feeds.items[window->feed];
    if (!follows_movement(feed, window))
        return FEW_TRACERS;
    const stillness all = stillness_of(scene, feed->fluid, window->from);
    const bool heaps = fate == SP_HEAPS;
    const double length = all.moving ? sp_window_of_movement(scene, all.time, all.speed)
                                     : ldexp(FIRST_WINDOW, (int)window->age * (heaps ? 1 : 2));
    window->moving = all.moving;
    window->planned = fmax(window->from + length, nextafter(window->from, INFINITY));
    if (all.moving)
        return MOVING_TRACERS;
    return MIN(FIRST_TRACERS << 2 * MIN(window->age, 2), heaps ? HEAP_TRACERS : SP_LARGEST_BLOCK);
}

// How far the source is set to go over the ground in a window. Its water is spread over that.
static sp_vec3 sweep_of(const sp_scene *scene, const sp_fluid_record *fluid,
                        const sp_window *window) {
    if (!window->moving)
        return (sp_vec3){0};
    const sp_source_pose origin = sp_source_pose_at(scene, fluid->entity, window->from, true);
    const double leads = fmin(window->planned - window->from, LONGEST) / SP_VELOCITY_LEAD;
    return sp_stretch(sp_subtract(origin.later.position, origin.pose.position),
                      (sp_vec3){leads, 0, leads});
}

static void send(sp_ledger *ledger, sp_window *window, const sp_run *run) {
    const sp_scene *scene = ledger->scene;
    const sp_feed *feed = &scene->effects->deposit->feeds.items[window->feed];
    const sp_fate fate = sp_grounding_at(scene, feed->fluid, window->from).fate;
    const sp_volley volley = {feed, run, window->from, plan(scene, window, fate), fate == SP_HEAPS};
    if (!ledger->tracers)
        ledger->tracers = sp_tracers_create();
    const sp_arrivals *arrivals = sp_tracers_fly(ledger->tracers, ledger->world, &volley);
    const sp_birth *birth = &feed->fluid->births.items[run->birth];
    const sp_vec3 sweep = sweep_of(scene, feed->fluid, window);
    sp_each(arrival, arrivals) {
        const sp_grounding then = sp_grounding_at(scene, feed->fluid, arrival->time);
        sp_landing landing = {
            arrival->time,   INFINITY,          window->flow * arrival->share, arrival->point,
            arrival->radius, arrival->velocity, feed->fluid->entity->id};
        if (then.fate == SP_POOLS) {
            landing.point = sp_add(landing.point, sp_times(sweep, 0.5));
            landing.radius = sqrt(landing.radius * landing.radius + sp_dot(sweep, sweep) / 6);
        }
        sp_deliver(ledger, &(sp_delivery){.landing = landing,
                                          .stuff = sp_stuff_born(birth, then.fate, then.repose),
                                          .vessel = arrival->vessel,
                                          .sender = window->sender});
    }
}

// Returns false if the feed has run dry.
static bool open_window(sp_ledger *ledger, sp_window *window) {
    const double now = ledger->desk.now;
    const sp_feed *feed = &ledger->scene->effects->deposit->feeds.items[window->feed];
    const double flow = sp_number_at(&feed->flow, now, 0);
    if (flow == 0 || feed->fluid->entity->destroyed <= now)
        return false;
    const sp_run *run = run_at(feed->fluid, now);
    *window = (sp_window){.feed = window->feed,
                          .from = now,
                          .planned = INFINITY,
                          .flow = run ? flow : 0,
                          .sender = sp_new_sender(ledger),
                          .age = window->planned == now && !window->moving ? window->age + 1 : 0};
    if (run && has_somewhere_to_land(feed->fluid, now))
        send(ledger, window, run);
    find_end(ledger->scene, window);
    return true;
}

void sp_windows_wake(sp_ledger *ledger, uint32_t feed) {
    sp_each(window, &ledger->desk.windows) {
        if (window->feed == feed)
            return;
    }
    *sp_push(&ledger->desk.windows) =
        (sp_window){.feed = feed, .planned = INFINITY, .next = ledger->desk.now};
}

void sp_windows_turn(sp_ledger *ledger) {
    sp_desk *desk = &ledger->desk;
    uint32_t kept = 0;
    sp_each(window, &desk->windows) {
        if (window->next <= desk->now) {
            const uint32_t from = ledger->scene->effects->deposit->feeds.items[window->feed].from;
            if (from != SP_NO_VESSEL)
                sp_account_touch(ledger, from);
            sp_stop_sending(ledger, window->sender);
            if (!open_window(ledger, window))
                continue;
        }
        desk->windows.items[kept++] = *window;
    }
    desk->windows.count = kept;
}

void sp_windows_review(sp_ledger *ledger) {
    sp_each(window, &ledger->desk.windows) {
        find_end(ledger->scene, window);
    }
}

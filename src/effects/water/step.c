#include "effects/water/step.h"

#include "effects/water/lumps.h"
#include "effects/water/sources.h"
#include "effects/water/wetting.h"
#include "fluid/fluids.h"

enum {
    MOST_SPLASHES = 64, // that start in one step
    MOST_SWEEPS = 64,   // down the cascade in one step; what is left waits for the next
};

#define SHORTEST 0.25      // seconds
#define GROWTH 0.25        // of the time since the last change
#define LEAST_GROWTH 0.004 // even while something asks for short steps
#define DRIFTING_STEP 0.5
#define DEEPEST_LOSS 0.002 // metres that a lump may sink in one step
#define SOIL_DEPTH 0.5     // that water fills before the ground is saturated

static sp_water_step step_from(sp_water_state *state, sp_world *world) {
    const sp_scene *scene = world->scene;
    const double now = state->time;
    const sp_soil soil = sp_soil_at(scene, now);
    return (sp_water_step){.state = state,
                           .scene = scene,
                           .world = world,
                           .from = now,
                           .to = now,
                           .soil = soil,
                           .room = SOIL_DEPTH * soil.porosity * (1 - soil.moisture),
                           .rain = sp_number_at(&scene->fluids->rain, now, 0) * SP_MM_AN_HOUR,
                           .evaporation = sp_evaporation_at(scene, now)};
}

static double next_wind(const sp_water_step *step) {
    const sp_fluids *fluids = step->scene->fluids;
    const uint32_t next = sp_count_until(&fluids->winds, step->from);
    const bool matters = step->state->bodies.count > 0 && next < fluids->winds.count;
    return matters ? fluids->winds.items[next].time : INFINITY;
}

static double next_statement(const sp_water_step *step) {
    const sp_scene *scene = step->scene;
    const double times[] = {sp_next_change(&scene->fluids->rain, step->from),
                            sp_next_change(&scene->effects->water->evaporation, step->from),
                            sp_soil_until(scene, step->from),
                            sp_terrain_until(scene, step->from),
                            sp_next_order(step),
                            sp_bodies_next_change(step),
                            next_wind(step)};
    double next = INFINITY;
    for (size_t i = 0; i < SP_COUNT_OF(times); i++)
        next = fmin(next, times[i]);
    return next;
}

// When its running water next starts or stops.
static double next_of_splash(const sp_splash *splash, double now) {
    if (splash->runs >= splash->end)
        return INFINITY;
    return splash->runs > now ? splash->runs : splash->end;
}

// A step takes in many small splashes at once, so that a spray bar costs little.
static double next_landing(const sp_water_step *step, double *crowded) {
    const sp_water_state *state = step->state;
    const sp_splashes *all = &step->world->wetting->splashes;
    const uint32_t end = MIN(state->splashes_seen + MOST_SPLASHES, all->count);
    double next = INFINITY;
    sp_each(number, &state->splashes) {
        next = fmin(next, next_of_splash(&all->items[*number], step->from));
    }
    for (uint32_t i = state->splashes_seen; i < end; i++)
        next = fmin(next, next_of_splash(&all->items[i], step->from));
    if (state->splashes.count == 0 && state->splashes_seen < end)
        next = fmin(next, all->items[state->splashes_seen].start);
    *crowded = end < all->count ? all->items[end].start : INFINITY;
    return next;
}

static double usual_length(const sp_water_step *step) {
    const sp_water_state *state = step->state;
    const double age = step->from - state->disturbed;
    const double sinking = step->evaporation + (state->soaking ? step->soil.permeability : 0);
    double length = GROWTH * age;
    if (state->wet && sinking * length > DEEPEST_LOSS)
        length = DEEPEST_LOSS / sinking;
    if (state->drifting)
        length = fmin(length, DRIFTING_STEP);
    return fmax(fmax(length, LEAST_GROWTH * age), SHORTEST);
}

// Only what has happened by then decides when a step ends.
static double end_of(const sp_water_step *step, bool *disturbs) {
    const sp_water_state *state = step->state;
    const double soonest = step->from + fmax(SHORTEST, step->from * 1e-12);
    const double runs = sp_rain_runs_from(step);
    double crowded = INFINITY;
    const double landing = fmin(next_landing(step, &crowded), runs > step->from ? runs : INFINITY);
    const double change = fmin(next_statement(step), fmax(landing, soonest));
    const bool awake = state->wet || state->splashes.count > 0 || state->bodies.count > 0 ||
                       state->time == state->disturbed || runs <= step->from;
    const double usual = awake ? step->from + usual_length(step) : INFINITY;
    const double end = fmax(fmin(usual, crowded), soonest);
    *disturbs = change <= end;
    return fmin(change, end);
}

static void route(const sp_water_step *step) {
    bool moved = step->state->map != NULL;
    for (int sweep = 0; moved && sweep < MOST_SWEEPS; sweep++) {
        moved = step->duration > 0 && sp_feed_streams(step);
        moved |= sp_spill_ponds(step);
    }
}

static void flow(const sp_water_step *step) {
    sp_water_state *state = step->state;
    sp_drift_bodies(step);
    sp_soak_bodies(step);
    state->soaking = false;
    sp_sink_ponds(step);
    sp_sink_puddles(step);
    sp_drain_streams(step);
    sp_land_splashes(step);
    sp_land_rain(step);
    sp_demands demands = sp_fill_named_ponds(step);
    sp_pump(step, &demands);
    route(step);
    sp_spread_puddles(step);
    route(step);
    sp_pump(step, &demands);
    sp_release(&demands);
    sp_close_ponds(step);
    sp_close_streams(step);
}

// What happens at the step's first instant takes no time.
static void run(sp_water_step *step, double to) {
    sp_water_state *state = step->state;
    sp_change_terrain(step);
    sp_declare_bodies(step);
    sp_start_fillings(step);
    route(step);
    step->to = state->time = to;
    step->duration = to - step->from;
    if (step->duration > 0)
        flow(step);
    const sp_water_balance balance = sp_balance_of(state);
    state->wet = balance.standing + balance.flowing > 0;
    sp_release(&step->obstacles);
}

bool sp_step_water(sp_water_state *state, sp_world *world, double limit) {
    sp_water_step step = step_from(state, world);
    bool disturbs = false;
    const double end = end_of(&step, &disturbs);
    if (end > limit)
        return false;
    run(&step, end);
    state->steps++;
    if (disturbs)
        state->disturbed = end;
    return true;
}

void sp_show_water(sp_water_state *state, sp_world *world, double time) {
    sp_water_step step = step_from(state, world);
    run(&step, time);
}

#include "effects/water/solver.h"

#include "base/spare.h"
#include "effects/water/ground_change.h"
#include "effects/water/objects.h"
#include "effects/water/pumps.h"
#include "effects/water/routing.h"
#include "effects/water/sea.h"
#include "effects/water/sources.h"
#include "effects/water/standing_water.h"
#include "effects/water/wetting.h"
#include "fluid/fluids.h"

enum { MOST_INFLOWS = 64 }; // inflows that start in one step

// Steps between checkpoints, until the store thins them. An analysis of the ground counts as many.
enum { CHECKPOINT_STEPS = 4 };

#define SHORTEST_STEP 0.25     // seconds
#define STEP_SHARE 0.25        // of the time since the last change
#define LEAST_STEP_SHARE 0.004 // the same share, while losses or drifting call for short steps
#define DRIFTING_STEP 0.5
#define DEEPEST_LOSS 0.002 // metres that a water body may lose in one step
#define SOIL_DEPTH 0.5     // metres of soil that fill before the ground is saturated

static sp_water_step step_from(sp_water_solver *solver, sp_water_state *state) {
    sp_world *world = solver->world;
    if (state->map)
        state->map =
            sp_drainage_of(&solver->maps, state->analysis.terrain, state->analysis.coarsening);
    const sp_scene *scene = world->scene;
    const double now = state->time;
    const sp_soil soil = sp_soil_at(scene, now);
    return (sp_water_step){.state = state,
                           .scene = scene,
                           .world = world,
                           .maps = &solver->maps,
                           .from = now,
                           .to = now,
                           .soil = soil,
                           .soil_capacity = SOIL_DEPTH * soil.porosity * (1 - soil.moisture),
                           .rain = sp_number_at(&scene->fluids->rain, now, 0) * SP_MM_AN_HOUR,
                           .evaporation = sp_evaporation_at(scene, now)};
}

static double next_statement(const sp_water_step *step) {
    const sp_scene *scene = step->scene;
    double next = fmin(sp_next_change(&scene->fluids->rain, step->from),
                       sp_next_change(&scene->effects->water->evaporation, step->from));
    next = fmin(next, fmin(sp_soil_until(scene, step->from),
                           sp_next_change(&scene->ground->reshaping_times, step->from)));
    next = fmin(next, fmin(sp_next_pump_change(step), sp_next_object_change(step)));
    const uint32_t wind = sp_count_until(&scene->fluids->winds, step->from);
    const bool wind_matters = step->state->objects.count > 0 && wind < scene->fluids->winds.count;
    return wind_matters ? fmin(next, scene->fluids->winds.items[wind].time) : next;
}

// When an inflow's runoff next starts or stops.
static double next_inflow_change(const sp_point_inflow *inflow, double now) {
    if (inflow->runoff_start >= inflow->end)
        return INFINITY;
    return inflow->runoff_start > now ? inflow->runoff_start : inflow->end;
}

// When an inflow next changes. A step spans many small inflows, so that a spray bar costs little;
// `batch_end` is set to the start of the first inflow beyond that batch.
static double next_inflow_time(const sp_water_step *step, double *batch_end) {
    const sp_water_state *state = step->state;
    const sp_point_inflows *all = &step->world->wetting->inflows;
    const uint32_t end = MIN(state->inflows_seen + MOST_INFLOWS, all->count);
    double next = INFINITY;
    sp_each(number, &state->inflows) {
        next = fmin(next, next_inflow_change(&all->items[*number], step->from));
    }
    for (uint32_t i = state->inflows_seen; i < end; i++)
        next = fmin(next, next_inflow_change(&all->items[i], step->from));
    if (state->inflows.count == 0 && state->inflows_seen < end)
        next = fmin(next, all->items[state->inflows_seen].start);
    *batch_end = end < all->count ? all->items[end].start : INFINITY;
    return next;
}

static double usual_duration(const sp_water_step *step) {
    const sp_water_state *state = step->state;
    const double age = step->from - state->changed_at;
    const double loss_rate =
        step->evaporation + (state->infiltrating ? step->soil.permeability : 0);
    double length = STEP_SHARE * age;
    if (state->wet && loss_rate * length > DEEPEST_LOSS)
        length = DEEPEST_LOSS / loss_rate;
    if (state->drifting)
        length = fmin(length, DRIFTING_STEP);
    return fmax(fmax(length, LEAST_STEP_SHARE * age), SHORTEST_STEP);
}

// When the step ends, and whether at a change. The end depends on no later statement, so more input
// cannot move it.
static double step_end(const sp_water_step *step, bool *at_change) {
    const sp_water_state *state = step->state;
    const double soonest = step->from + fmax(SHORTEST_STEP, step->from * 1e-12);
    const double runoff_start = sp_rain_runoff_start(step);
    double batch_end = INFINITY;
    const double inflow_time = fmin(next_inflow_time(step, &batch_end),
                                    runoff_start > step->from ? runoff_start : INFINITY);
    const double change = fmin(next_statement(step), fmax(inflow_time, soonest));
    const bool active = state->wet || state->inflows.count > 0 || state->objects.count > 0 ||
                        state->time == state->changed_at || runoff_start <= step->from;
    const double usual = active ? step->from + usual_duration(step) : INFINITY;
    // A tide or a scoop ends a step, but does not shorten the steps that follow.
    const double end = fmin(fmax(fmin(fmin(usual, batch_end), sp_next_ground_check(step)), soonest),
                            sp_next_change(&step->scene->sea_levels, step->from));
    *at_change = change <= end;
    return fmin(change, end);
}

// Spreading puddles can spill, so water is routed again after them. Pumps run before routing, so
// that what they take does not overflow, and again afterwards, on the water that has just arrived.
static void advance(const sp_water_step *step) {
    sp_water_state *state = step->state;
    sp_drift_objects(step);
    sp_absorb_and_dry(step);
    state->infiltrating = false;
    sp_apply_pond_losses(step);
    sp_apply_puddle_losses(step);
    sp_advance_streams(step);
    sp_apply_inflows(step);
    sp_apply_rain(step);
    sp_fill_named_ponds(step);
    sp_pump(step);
    sp_route_water(step);
    sp_spread_puddles(step);
    sp_route_water(step);
    if (sp_pump(step))
        sp_route_water(step);
    sp_finish_pump_step(step);
    sp_finish_pond_step(step);
    sp_finish_stream_step(step);
}

// Applies the instantaneous changes at the step's start, and then advances the water to `to`.
static void run_step(sp_water_step *step, double to) {
    sp_water_state *state = step->state;
    sp_puddle_index puddle_index = {0};
    static sp_spare spare;
    sp_borrow(&step->obstacles, &spare);
    step->puddle_index = &puddle_index;
    sp_update_sea(step);
    sp_follow_ground(step);
    sp_update_water_objects(step);
    sp_start_pond_orders(step);
    sp_route_water(step);
    step->to = state->time = to;
    step->duration = to - step->from;
    if (step->duration > 0)
        advance(step);
    const sp_water_balance balance = sp_balance_of(state);
    state->wet = balance.standing + balance.flowing > 0;
    sp_give_back(&step->obstacles, &spare);
    step->puddle_index = NULL;
}

// Takes the next whole step if that step ends by `limit`, and returns whether it did.
static bool take_step(sp_history *history, double limit) {
    sp_water_state *state = &((sp_water_solver *)history)->state;
    sp_water_step step = step_from((sp_water_solver *)history, state);
    bool at_change = false;
    const double end = step_end(&step, &at_change);
    if (end > limit)
        return false;
    run_step(&step, end);
    state->steps++;
    if (at_change)
        state->changed_at = end;
    return true;
}

static sp_checkpoint save(const sp_history *history, bool copy) {
    const sp_water_state *state = &((const sp_water_solver *)history)->state;
    sp_water_state *saved = copy ? sp_new_zeroed(sp_water_state, 1) : NULL;
    if (saved)
        sp_water_state_copy(saved, state);
    const uint64_t work = state->steps + (uint64_t)CHECKPOINT_STEPS * state->analysis.count;
    return (sp_checkpoint){state->time, work, saved, 0};
}

static void restore(sp_history *history, const void *state) {
    sp_water_state_copy(&((sp_water_solver *)history)->state, state ? state : &(sp_water_state){0});
}

static size_t saved_size(const void *state, double previous) {
    return sp_water_state_size(state, previous);
}

static void destroy_saved(void *state) {
    sp_water_state_release(state);
    free(state);
}

static const sp_solver_type solver_type = {take_step, save, restore, {saved_size, destroy_saved}};

sp_water_solver sp_water_solver_of(sp_checkpoint_store *checkpoints) {
    return (sp_water_solver){.history = sp_history_of(&solver_type, checkpoints, CHECKPOINT_STEPS)};
}

void sp_water_solver_release(sp_water_solver *solver) {
    sp_history_release(&solver->history);
    sp_water_state_release(&solver->state);
    sp_water_state_release(&solver->shown);
    sp_drainage_cache_release(&solver->maps);
}

double sp_solve_water(sp_water_solver *solver, sp_world *world, int64_t deadline) {
    solver->world = world;
    const double done =
        sp_history_seek(&solver->history, &world->scene->clock, world->time, deadline);
    if (done < 1)
        return done;
    sp_water_state_copy(&solver->shown, &solver->state);
    sp_water_step partial = step_from(solver, &solver->shown);
    run_step(&partial, world->time);
    return 1;
}

#include "effects/paste/step.h"

#include "effects/paste/births.h"
#include "effects/paste/contacts.h"
#include "effects/paste/neighbours.h"
#include "effects/paste/sleep.h"
#include "ground/ground.h"

// Ticks between checks of which masses may sleep.
enum { SLEEP_CHECK_TICKS = 128 };

// A surface or sink that moves FAR metres from the sleepers is checked only every IDLE_CHECK_TICKS.
#define FAR 2.F
enum { IDLE_CHECK_TICKS = 1024 };

static bool any_loose(const sp_masses *masses) {
    sp_each(mass, masses) {
        if (!mass->mount)
            return true;
    }
    return false;
}

// The caller has set the step's times and parameters.
static void take_step(sp_paste_body *body, sp_paste_step *step) {
    const float expected = sp_paste_prepare_births(body, step);
    const float largest = MAX(body->state.extremes.largest, expected);
    step->environment = sp_paste_environment_of(body, step->from, step->to);
    if (largest == 0)
        return;
    const sp_rheology *rheology = &step->parameters.rheology;
    step->link =
        (sp_paste_link){(float)rheology->stiffness * step->environment.conditions.duration,
                        (float)rheology->elastic_reach, (float)rheology->viscous_reach,
                        (float)rheology->elastic_reach * largest,
                        (float)fmax(rheology->elastic_reach, rheology->viscous_reach) * largest};
    sp_paste_fit_grid(body, &step->parameters, largest);
    const bool lasts = step->to > step->from;
    if (lasts)
        sp_paste_wake_disturbed(body, step);
    const bool pushes = lasts && any_loose(&body->state.awake);
    if (pushes || expected > 0)
        sp_paste_fill_grid(body, step, expected > 0);
    if (pushes)
        sp_paste_move_masses(body, step);
    if (lasts && step->environment.conditions.moving)
        sp_paste_move_riders(body, step);
    if (expected > 0) {
        sp_paste_emit(body, step);
        step->environment = sp_paste_environment_of(body, step->from, step->to);
    }
    sp_paste_remove_dead(body, step);
}

static double still_until(const sp_scene *scene, const sp_obstacle *obstacle, double time) {
    if (obstacle->carrier == SP_NO_ID)
        return INFINITY;
    const sp_entity *carrier = scene->entities.items[obstacle->carrier];
    return carrier->destroyed <= time ? INFINITY : sp_still_until(scene, carrier, time);
}

// Whether nothing can move after this step, until there is a birth, a death or a change.
static bool is_idle(const sp_paste_body *body, const sp_paste_step *step) {
    const sp_paste_state *state = &body->state;
    const sp_conditions *conditions = &step->environment.conditions;
    const sp_collider_schedule *collider_schedule = &body->scratch->collider_schedule;
    if (state->awake.count > 0)
        return false;
    for (uint32_t i = 0; i < collider_schedule->obstacles.count; i++) {
        const sp_obstacle *obstacle = collider_schedule->obstacles.items[i].obstacle;
        if (still_until(body->system.scene, obstacle, step->from) > step->from)
            continue;
        sp_each(page, &state->pages) {
            if (sp_collider_nears_page(conditions, &conditions->surfaces[i], *page, state->origin,
                                       FAR))
                return false;
        }
    }
    return true;
}

static double obstacles_until(const sp_scene *scene, const sp_obstacles *obstacles,
                              sp_index_range range, int64_t step) {
    const double time = sp_tick_time(step);
    double until = INFINITY;
    for (uint32_t i = range.first; i < range.end; i++) {
        const double still = still_until(scene, &obstacles->items[i], time);
        until = fmin(until, still > time ? still : sp_tick_time(step + IDLE_CHECK_TICKS));
    }
    return until;
}

// The time of the first change to the physics, rheology, terrain or colliders that held at `step`.
static double unchanged_until(const sp_particle_system *system, int64_t step) {
    const double time = sp_tick_time(step);
    const sp_fluid_record *record = system->record;
    const sp_physics *physics = sp_physics_at(record, time);
    const sp_rheology_track *track = sp_rheology_track_of(system->scene, record);
    const sp_rheology *rheology = sp_rheology_at(track, time);
    double until = physics < sp_last(&record->physics) ? physics[1].time : INFINITY;
    until = fmin(until, rheology < sp_last(track) ? rheology[1].time : INFINITY);
    until = fmin(until, physics->ground_sink ? sp_terrain_until(system->scene, time) : INFINITY);
    until = fmin(until, obstacles_until(system->scene, &record->bounces, physics->bounces, step));
    return fmin(until, obstacles_until(system->scene, &record->sinks, physics->sinks, step));
}

// When an idle paste next has a birth, death or change. A time past `horizon` may be inexact.
static double idle_until(const sp_paste_body *body, double horizon) {
    const sp_paste_state *state = &body->state;
    double until = state->extremes.next_death;
    if (state->pages.count > 0)
        until = fmin(until, unchanged_until(&body->system, state->step - state->idle_ticks));
    return fmin(
        until, sp_paste_next_birth(&body->system, sp_tick_time(state->step), fmin(horizon, until)));
}

// The start of the next step. An idle paste skips to the step that ends its idling, by `time`.
static int64_t next_step(const sp_paste_body *body, double time) {
    const sp_paste_state *state = &body->state;
    if (!state->idle_ticks)
        return state->step;
    const double end = idle_until(body, time);
    int64_t step = ((int64_t)(end / SP_PASTE_TICK) / state->idle_ticks + 1) * state->idle_ticks;
    while (step > state->step && sp_tick_time(step) >= end)
        step -= state->idle_ticks;
    return MAX(step, state->step);
}

bool sp_paste_advance(sp_paste_body *body, double time) {
    sp_paste_state *state = &body->state;
    if (sp_paste_is_at(body, time))
        return false;
    const int64_t start = next_step(body, time);
    sp_paste_step step = {.from = sp_tick_time(start)};
    step.parameters = sp_paste_parameters_at(body, step.from);
    const int64_t ticks = step.parameters.ticks - start % step.parameters.ticks;
    step.to = sp_tick_time(start + ticks);
    if (step.to > time)
        return false;
    step.last = sp_instant_before(step.to);
    state->step = start + ticks;
    state->work += ticks;
    body->scratch->ticks += (uint64_t)ticks;
    take_step(body, &step);
    if (state->step % SLEEP_CHECK_TICKS == 0)
        sp_paste_update_sleep(body, &step);
    state->idle_ticks = ticks == step.parameters.ticks && is_idle(body, &step) ? ticks : 0;
    return true;
}

bool sp_paste_is_at(const sp_paste_body *body, double time) {
    return body->state.idle_ticks && idle_until(body, time) > time;
}

void sp_paste_partial_step(sp_paste_body *body, double time) {
    sp_paste_step step = {.from = sp_tick_time(next_step(body, time)), .to = time, .last = time};
    step.parameters = sp_paste_parameters_at(body, step.from);
    take_step(body, &step);
}

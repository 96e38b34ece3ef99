// The stretches in which all of a paste sleeps, which are skipped.
#include "effects/paste/body.h"
#include "ground/ground.h"

// A surface or sink that moves this many metres away is looked at only after this many ticks.
#define FAR 2.F
enum { DOZING_TICKS = 1024 };

typedef struct interval {
    float low, high;
} interval;

// What one unit coordinate runs through, within a box and through a step.
static interval span_of(const sp_barrier *barrier, int axis, const float middle[3],
                        const float half[3]) {
    interval span = {INFINITY, -INFINITY};
    const float *rows[] = {barrier->start.rows[axis], barrier->end.rows[axis]};
    for (size_t i = 0; i < SP_COUNT_OF(rows); i++) {
        const float *row = rows[i];
        const float value = row[0] * middle[0] + row[1] * middle[1] + row[2] * middle[2] + row[3];
        const float spread =
            fabsf(row[0]) * half[0] + fabsf(row[1]) * half[1] + fabsf(row[2]) * half[2];
        span = (interval){MIN(span.low, value - spread), MAX(span.high, value + spread)};
    }
    return span;
}

static bool overlaps(interval span, float reach) {
    return span.low <= reach && span.high >= -reach;
}

bool sp_barrier_nears(const sp_conditions *conditions, const sp_barrier *barrier,
                      const sp_page *page, sp_vec3 origin, float margin) {
    if (!page || page->asleep == 0)
        return false;
    float middle[3];
    float half[3];
    for (int axis = 0; axis < 3; axis++) {
        middle[axis] = (page->low[axis] + page->high[axis]) / 2;
        half[axis] = (page->high[axis] - page->low[axis]) / 2 + margin;
    }
    sp_shift(middle, middle, page->origin, origin);
    const interval depth = span_of(barrier, 2, middle, half);
    if (barrier->kind == SP_PLANE)
        return barrier >= conditions->sinks ? depth.high >= 0 : overlaps(depth, 0);
    const float reach = barrier->kind == SP_BLOB ? 3 : 1;
    return barrier->outside || (overlaps(depth, sp_is_flat(barrier->kind) ? 0 : reach) &&
                                overlaps(span_of(barrier, 0, middle, half), reach) &&
                                overlaps(span_of(barrier, 1, middle, half), reach));
}

static double still_until(const sp_scene *scene, const sp_obstacle *obstacle, double time) {
    if (obstacle->carrier == SP_NO_ID)
        return INFINITY;
    const sp_entity *carrier = scene->entities.items[obstacle->carrier];
    return carrier->destroyed <= time ? INFINITY : sp_still_until(scene, carrier, time);
}

bool sp_body_is_calm(const sp_body *body, const sp_stride *stride) {
    const sp_paste_state *state = &body->state;
    const sp_conditions *conditions = &stride->around.conditions;
    const sp_collider_schedule *collider_schedule = &body->shop->collider_schedule;
    if (state->awake.count > 0)
        return false;
    for (uint32_t i = 0; i < collider_schedule->obstacles.count; i++) {
        const sp_obstacle *obstacle = collider_schedule->obstacles.items[i].obstacle;
        if (still_until(body->flow.scene, obstacle, stride->from) > stride->from)
            continue;
        sp_each(page, &state->pages) {
            if (sp_barrier_nears(conditions, &conditions->surfaces[i], *page, state->origin, FAR))
                return false;
        }
    }
    return true;
}

static double obstacles_until(const sp_scene *scene, const sp_obstacles *obstacles, sp_range range,
                              int64_t step) {
    const double time = sp_tick_time(step);
    double until = INFINITY;
    for (uint32_t i = range.first; i < range.end; i++) {
        const double still = still_until(scene, &obstacles->items[i], time);
        until = fmin(until, still > time ? still : sp_tick_time(step + DOZING_TICKS));
    }
    return until;
}

// The next change to what held at the start of the last step.
static double unchanged_until(const sp_flow *flow, int64_t step) {
    const double time = sp_tick_time(step);
    const sp_fluid_record *record = flow->record;
    const sp_rules *rules = sp_rules_at(record, time);
    const sp_recipes *recipes = sp_recipes_of(flow->scene, record);
    const sp_recipe *recipe = sp_recipe_at(recipes, time);
    double until = rules < sp_last(&record->rules) ? rules[1].time : INFINITY;
    until = fmin(until, recipe < sp_last(recipes) ? recipe[1].time : INFINITY);
    until = fmin(until, rules->grounded ? sp_terrain_until(flow->scene, time) : INFINITY);
    until = fmin(until, obstacles_until(flow->scene, &record->bounces, rules->bounces, step));
    return fmin(until, obstacles_until(flow->scene, &record->sinks, rules->sinks, step));
}

double sp_calm_until(const sp_body *body, double horizon) {
    const sp_paste_state *state = &body->state;
    double until = state->extremes.next_death;
    if (state->pages.count > 0)
        until = fmin(until, unchanged_until(&body->flow, state->step - state->calm));
    return fmin(until, sp_next_birth(&body->flow, sp_tick_time(state->step), fmin(horizon, until)));
}

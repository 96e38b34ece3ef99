// One step of a paste.
#include "effects/paste/body.h"

// Ticks between looks at who may sleep.
enum { SETTLING_TICKS = 128 };

// Fewer bunches than this are done sooner than another thread wakes.
enum { BUNCHES_A_TASK = 16, FEWEST_SHARED_BUNCHES = 96 };

typedef struct shared_step {
    const sp_workshop *shop;
    sp_stepping stepping;
} shared_step;

static void step_bunches(void *context, size_t task, int worker) {
    const shared_step *shared = context;
    const sp_workshop *shop = shared->shop;
    const uint64_t float_mode = sp_kernel_enter();
    sp_spots spots = shop->spots[worker]; // a copy, as threads' would share a cache line
    const size_t end = MIN((task + 1) * BUNCHES_A_TASK, shop->awake.bunch_count);
    for (size_t i = task * BUNCHES_A_TASK; i < end; i++)
        shop->kernel->step(&shared->stepping, &shop->awake.bunches[i], &spots);
    shop->spots[worker] = spots;
    sp_kernel_leave(float_mode);
}

static void move_masses(sp_body *body, const sp_stride *stride) {
    sp_workshop *shop = body->shop;
    shared_step shared = {
        shop,
        {&shop->awake, &body->asleep, stride->link, &stride->around, body->state.awake.items}};
    const size_t tasks = (shop->awake.bunch_count + BUNCHES_A_TASK - 1) / BUNCHES_A_TASK;
    if (shop->awake.bunch_count >= FEWEST_SHARED_BUNCHES)
        sp_jobs_run(shop->jobs, step_bunches, &shared, tasks);
    else
        for (size_t task = 0; task < tasks; task++)
            step_bunches(&shared, task, 0);
    shop->mass_steps += body->state.awake.count;
}

static bool any_loose(const sp_masses *masses) {
    sp_each(mass, masses) {
        if (!mass->mount)
            return true;
    }
    return false;
}

// The stride comes with its times and its law.
static void take_stride(sp_body *body, sp_stride *stride) {
    const float expected = sp_body_expect(body, stride);
    const float largest = MAX(body->state.extremes.largest, expected);
    stride->around = sp_surroundings_of(body, stride->from, stride->to);
    if (largest == 0)
        return;
    const sp_recipe *recipe = &stride->law.recipe;
    stride->link = (sp_link){(float)recipe->stiffness * stride->around.conditions.duration,
                             (float)recipe->elastic_reach, (float)recipe->viscous_reach,
                             (float)recipe->elastic_reach * largest,
                             (float)fmax(recipe->elastic_reach, recipe->viscous_reach) * largest};
    sp_body_fit_grid(body, &stride->law, largest);
    const bool lasts = stride->to > stride->from;
    if (lasts)
        sp_body_disturb(body, stride);
    const bool pushes = lasts && any_loose(&body->state.awake);
    if (pushes || expected > 0)
        sp_body_sort(body, stride);
    if (pushes)
        move_masses(body, stride);
    if (lasts && stride->around.conditions.moving)
        sp_body_carry(body, stride);
    if (expected > 0) {
        sp_body_give_birth(body, stride);
        stride->around = sp_surroundings_of(body, stride->from, stride->to);
    }
    sp_body_reap(body, stride);
}

// Past a calm, the step in which it ends, which must be by `time`.
static int64_t next_step(const sp_body *body, double time) {
    const sp_paste_state *state = &body->state;
    if (!state->calm)
        return state->step;
    const double end = sp_calm_until(body, time);
    int64_t step = ((int64_t)(end / SP_PASTE_TICK) / state->calm + 1) * state->calm;
    while (step > state->step && sp_tick_time(step) >= end)
        step -= state->calm;
    return MAX(step, state->step);
}

bool sp_body_step(sp_body *body, double time) {
    sp_paste_state *state = &body->state;
    if (sp_body_is_at(body, time))
        return false;
    const int64_t step = next_step(body, time);
    sp_stride stride = {.from = sp_tick_time(step)};
    stride.law = sp_law_at(body, stride.from);
    const int64_t ticks = stride.law.ticks - step % stride.law.ticks;
    stride.to = sp_tick_time(step + ticks);
    if (stride.to > time)
        return false;
    stride.last = sp_instant_before(stride.to);
    state->step = step + ticks;
    state->work += ticks;
    body->shop->ticks += (uint64_t)ticks;
    take_stride(body, &stride);
    if (state->step % SETTLING_TICKS == 0)
        sp_body_settle(body, &stride);
    state->calm = ticks == stride.law.ticks && sp_body_is_calm(body, &stride) ? ticks : 0;
    return true;
}

bool sp_body_is_at(const sp_body *body, double time) {
    return body->state.calm && sp_calm_until(body, time) > time;
}

void sp_body_lean(sp_body *body, double time) {
    sp_stride stride = {.from = sp_tick_time(next_step(body, time)), .to = time, .last = time};
    stride.law = sp_law_at(body, stride.from);
    take_stride(body, &stride);
}

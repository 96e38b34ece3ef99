#include "base/instant.h"
#include "base/random.h"
#include "effects/paste/history.h"
#include "effects/paste/paste.h"
#include "effects/paste/view.h"
#include "siteplay/siteplay.h"

enum { CHECKPOINT_BYTES = 256 << 20 };

typedef struct paste {
    sp_history history;
    sp_paste_view view;
} paste;

typedef struct simulator {
    sp_simulator base;
    sp_paste_scratch scratch;
    sp_shelf shelf;
    size_t budget;
    SP_ARRAY(paste *) pastes; // as in the recording; NULL until one is needed
    sp_numbers living;
    double goal, began; // of what `prepare` is working on
} simulator;

static paste *paste_of(simulator *self, const sp_scene *scene, const sp_fluid_record *fluid) {
    while (self->pastes.count < fluid->birth.paste)
        *sp_push(&self->pastes) = NULL;
    paste **found = &self->pastes.items[fluid->birth.paste - 1];
    if (!*found) {
        *found = sp_new_zeroed(paste, 1);
        sp_history_open(&(*found)->history, &self->scratch, &self->shelf,
                        (sp_flow){.scene = scene,
                                  .record = fluid,
                                  .emitter = &fluid->emitter,
                                  .timestep = SP_PASTE_TICK,
                                  .restitution = NAN,
                                  .friction = NAN});
    }
    return *found;
}

// The pages that the pastes need as they stand are not charged to the checkpoints.
static size_t checkpoint_bytes(const simulator *self) {
    size_t needed = 0;
    sp_each(one, &self->pastes) {
        if (*one)
            needed += (*one)->history.body.state.pages.count * sizeof(sp_page);
    }
    return self->shelf.bytes + self->scratch.page_bytes - MIN(needed, self->scratch.page_bytes);
}

// When the budget is full, every other checkpoint goes.
static void keep_within_budget(simulator *self) {
    while (self->shelf.count > 0 && checkpoint_bytes(self) > self->budget) {
        self->shelf.interval *= 2;
        sp_each(one, &self->pastes) {
            if (*one)
                sp_history_thin(&(*one)->history);
        }
    }
}

// Returns whether it got there before the deadline.
static bool bring_to(simulator *self, sp_history *history, double time, int64_t deadline) {
    bool late = false;
    bool stepped = false;
    for (size_t count = self->shelf.count; !late && sp_history_step(history, time);
         count = self->shelf.count) {
        if (self->shelf.count > count)
            keep_within_budget(self);
        stepped = true;
        late = deadline < INT64_MAX && sp_wall_microseconds() > deadline;
    }
    if (stepped)
        keep_within_budget(self);
    return !late;
}

static double prepare(sp_simulator *base, const sp_scene *scene, double time, int64_t deadline) {
    simulator *self = (simulator *)base;
    if (scene->paste->pastes.count == 0)
        return 1;
    sp_lifetimes_at(&scene->fluids->lifetimes, time, &self->living);
    sp_each(number, &self->living) {
        const sp_fluid_record *fluid = scene->fluids->records.items[*number];
        if (fluid->birth.paste == 0)
            continue;
        sp_history *history = &paste_of(self, scene, fluid)->history;
        sp_history_aim(history, time);
        const double began = sp_tick_time(history->body.state.step);
        if (bring_to(self, history, time, deadline))
            continue;
        self->began = time == self->goal ? fmin(self->began, began) : began;
        self->goal = time;
        const double done = sp_tick_time(history->body.state.step) - self->began;
        return fmin(done / fmax(time - self->began, SP_TICK), 0.99);
    }
    return 1;
}

// Between whole steps it is shown by a short step that is not kept.
static uint64_t show(paste *one, const sp_assembly *assembly, sp_fluid *fluid) {
    sp_paste_body *body = &one->history.body;
    const bool with_particles = assembly->extras & SP_WITH_PARTICLES;
    if (sp_paste_is_at(body, assembly->time))
        return sp_paste_show(&one->view, body, assembly->time, with_particles, fluid);
    const sp_paste_state whole = sp_paste_state_copy(&body->state);
    sp_paste_partial_step(body, assembly->time);
    const uint64_t digest = sp_paste_show(&one->view, body, assembly->time, with_particles, fluid);
    sp_paste_set_state(body, whole);
    return digest;
}

// A destroyed fluid object stays in the frame only while it has particles.
static void build(sp_simulator *base, const sp_assembly *assembly) {
    simulator *self = (simulator *)base;
    const sp_scene *scene = assembly->scene;
    sp_frame *frame = assembly->frame;
    size_t kept = 0;
    for (size_t i = 0; i < frame->fluid_count; i++) {
        sp_fluid fluid = assembly->fluids[i];
        const sp_fluid_record *record = sp_record_of(scene, scene->entities.items[fluid.id]);
        if (record->birth.paste > 0) {
            paste *one = paste_of(self, scene, record);
            sp_history_aim(&one->history, assembly->time);
            bring_to(self, &one->history, assembly->time, INT64_MAX);
            const uint64_t digest = show(one, assembly, &fluid);
            if (digest != 0)
                frame->effects_digest = sp_hash_word(frame->effects_digest, digest);
        }
        if (fluid.live > 0 || sp_exists_at(record->entity, assembly->time))
            assembly->fluids[kept++] = fluid;
    }
    frame->fluid_count = kept;
}

static void destroy(sp_simulator *base) {
    simulator *self = (simulator *)base;
    sp_paste_scratch *scratch = &self->scratch;
    sp_each(one, &self->pastes) {
        if (!*one)
            continue;
        sp_paste_view_release(&(*one)->view);
        sp_history_close(&(*one)->history);
        free(*one);
    }
    for (int i = 0; i < sp_jobs_threads(scratch->jobs); i++)
        sp_release(&scratch->slots[i]);
    free(scratch->slots);
    sp_collider_schedule_release(&scratch->collider_schedule);
    sp_release(&scratch->barriers);
    sp_hash_grid_release(&scratch->awake);
    sp_release(&scratch->order);
    sp_release(&scratch->support_checks);
    sp_release(&self->pastes);
    sp_release(&self->living);
    free(self);
}

sp_simulator *sp_paste_simulator_within(sp_resources resources, size_t budget) {
    simulator *self = sp_new(simulator, 1);
    *self = (simulator){
        .base = {.prepare = prepare, .build = build, .destroy = destroy},
        .scratch = {.jobs = resources.jobs,
                    .sampler = SP_KERNEL_FOR(sp_kernel, resources.lanes),
                    .kernel = SP_KERNEL_FOR(sp_paste_kernel, resources.lanes),
                    .slots = sp_new_zeroed(sp_grid_slots, sp_jobs_threads(resources.jobs))},
        .shelf = SP_NEW_SHELF,
        .budget = budget};
    return &self->base;
}

sp_simulator *sp_paste_simulator(sp_resources resources) {
    return sp_paste_simulator_within(resources, CHECKPOINT_BYTES);
}

sp_paste_effort sp_paste_effort_of(const sp_simulator *base) {
    const simulator *self = (const simulator *)base;
    return (sp_paste_effort){(double)self->scratch.ticks * SP_PASTE_TICK, self->scratch.mass_steps,
                             checkpoint_bytes(self)};
}

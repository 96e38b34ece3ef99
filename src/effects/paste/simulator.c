// Steps each paste to the time of a frame, and puts its particles into the frame.
#include "base/random.h"
#include "effects/history.h"
#include "effects/paste/neighbours.h"
#include "effects/paste/paste.h"
#include "effects/paste/step.h"
#include "effects/paste/view.h"
#include "siteplay/siteplay.h"

#define CHECKPOINT_SECONDS 0.25 // of simulation, not counting idle stretches

typedef struct paste_solver {
    sp_history history;
    sp_paste_body body;
    sp_paste_view view;
} paste_solver;

typedef struct paste_simulator {
    sp_simulator base;
    sp_paste_scratch scratch;
    SP_ARRAY(paste_solver *) pastes; // as in the recording; NULL until needed
    sp_indices living;
} paste_simulator;

static bool take_step(sp_history *history, double limit) {
    return sp_paste_advance(&((paste_solver *)history)->body, limit);
}

static sp_checkpoint save(const sp_history *history, bool copy) {
    const sp_paste_state *state = &((const paste_solver *)history)->body.state;
    sp_paste_state *saved = copy ? sp_new(sp_paste_state, 1) : NULL;
    if (saved)
        *saved = sp_paste_state_copy(state);
    return (sp_checkpoint){sp_tick_time(state->step), (uint64_t)state->work, saved, 0};
}

static void restore(sp_history *history, const void *state) {
    sp_paste_set_state(&((paste_solver *)history)->body,
                       state ? sp_paste_state_copy(state) : SP_NEW_PASTE);
}

static size_t saved_size(const void *state, double previous) {
    (void)previous;
    return sp_paste_state_bytes(state);
}

static void destroy_saved(void *state) {
    sp_paste_state_release(state);
    free(state);
}

static const sp_solver_type solver_type = {take_step, save, restore, {saved_size, destroy_saved}};

static paste_solver *solver_of(paste_simulator *self, const sp_world *world,
                               const sp_fluid_record *fluid) {
    while (self->pastes.count < fluid->birth.paste)
        *sp_push(&self->pastes) = NULL;
    paste_solver **solver = &self->pastes.items[fluid->birth.paste - 1];
    if (!*solver) {
        *solver = sp_new(paste_solver, 1);
        **solver = (paste_solver){
            sp_history_of(&solver_type, self->scratch.checkpoints,
                          (uint64_t)lround(CHECKPOINT_SECONDS / SP_PASTE_TICK)),
            .body = {&self->scratch,
                     {world->scene, world, fluid, &fluid->emitter, SP_PASTE_TICK, NAN, NAN},
                     .state = SP_NEW_PASTE}};
    }
    return *solver;
}

static double prepare(sp_simulator *base, sp_world *world, int64_t deadline) {
    paste_simulator *self = (paste_simulator *)base;
    const sp_scene *scene = world->scene;
    if (scene->effects->paste->pastes.count == 0)
        return 1;
    double done = 1;
    sp_lifetimes_at(&scene->fluids->lifetimes, world->time, &self->living);
    for (uint32_t i = 0; i < self->living.count && done >= 1; i++) {
        const sp_fluid_record *fluid = scene->fluids->records.items[self->living.items[i]];
        if (fluid->birth.paste > 0)
            done = sp_history_seek(&solver_of(self, world, fluid)->history, &scene->clock,
                                   world->time, deadline);
    }
    return done;
}

// Between whole steps a paste is shown by a short step that is not kept.
static uint64_t show(paste_solver *solver, const sp_assembly *assembly, sp_fluid *fluid) {
    sp_paste_body *body = &solver->body;
    const bool with_particles = assembly->extras & SP_WITH_PARTICLES;
    if (sp_paste_is_at(body, assembly->time))
        return sp_paste_show(&solver->view, body, assembly->time, with_particles, fluid);
    const sp_paste_state whole = sp_paste_state_copy(&body->state);
    sp_paste_partial_step(body, assembly->time);
    const uint64_t digest =
        sp_paste_show(&solver->view, body, assembly->time, with_particles, fluid);
    sp_paste_set_state(body, whole);
    return digest;
}

// A destroyed fluid object stays in the frame only while it has particles.
static void build(sp_simulator *base, const sp_assembly *assembly) {
    paste_simulator *self = (paste_simulator *)base;
    const sp_scene *scene = assembly->scene;
    sp_frame *frame = assembly->frame;
    size_t kept = 0;
    for (size_t i = 0; i < frame->fluid_count; i++) {
        sp_fluid fluid = assembly->fluids[i];
        const sp_fluid_record *record = sp_record_of(scene, scene->entities.items[fluid.id]);
        if (record->birth.paste > 0) {
            const uint64_t digest =
                show(solver_of(self, assembly->world, record), assembly, &fluid);
            if (digest != 0)
                frame->effects_digest = sp_hash_word(frame->effects_digest, digest);
        }
        if (fluid.live > 0 || sp_exists_at(record->entity, assembly->time))
            assembly->fluids[kept++] = fluid;
    }
    frame->fluid_count = kept;
}

static void destroy(sp_simulator *base) {
    paste_simulator *self = (paste_simulator *)base;
    sp_paste_scratch *scratch = &self->scratch;
    sp_each(solver, &self->pastes) {
        if (!*solver)
            continue;
        sp_paste_view_release(&(*solver)->view);
        sp_history_release(&(*solver)->history);
        sp_paste_state_release(&(*solver)->body.state);
        sp_hash_grid_release(&(*solver)->body.asleep);
        free(*solver);
    }
    for (int i = 0; i < sp_jobs_threads(scratch->jobs); i++)
        sp_release(&scratch->slots[i]);
    free(scratch->slots);
    sp_collider_schedule_release(&scratch->collider_schedule);
    sp_release(&scratch->colliders);
    sp_hash_grid_release(&scratch->awake);
    sp_neighbour_lists_release(&scratch->neighbours);
    sp_release(&scratch->order);
    sp_release(&scratch->support_checks);
    sp_release(&self->pastes);
    sp_release(&self->living);
    free(self);
}

static sp_simulator *create_simulator(sp_resources resources) {
    paste_simulator *self = sp_new(paste_simulator, 1);
    *self = (paste_simulator){
        .base = {.prepare = prepare, .build = build, .destroy = destroy},
        .scratch = {.jobs = resources.jobs,
                    .sampler = SP_KERNEL_FOR(sp_kernel, resources.lanes),
                    .kernel = SP_KERNEL_FOR(sp_paste_kernel, resources.lanes),
                    .slots = sp_new_zeroed(sp_grid_slots, sp_jobs_threads(resources.jobs)),
                    .checkpoints = resources.checkpoints}};
    return &self->base;
}

static void open_effect(sp_scene *scene, sp_world *world) {
    (void)world;
    scene->effects->paste = sp_new_zeroed(sp_paste_record, 1);
}

static void close_effect(sp_scene *scene, sp_world *world) {
    (void)world;
    sp_each(track, &scene->effects->paste->pastes) {
        sp_release(track);
    }
    sp_release(&scene->effects->paste->pastes);
    free(scene->effects->paste);
}

const sp_effect sp_paste_effect = {.statements = &sp_paste_statements,
                                   .open = open_effect,
                                   .close = close_effect,
                                   .create_simulator = create_simulator,
                                   .phase = SP_PHASE_PARTICLES};

sp_paste_effort sp_paste_effort_of(const sp_simulator *base) {
    const paste_simulator *self = (const paste_simulator *)base;
    return (sp_paste_effort){(double)self->scratch.ticks * SP_PASTE_TICK, self->scratch.mass_steps};
}

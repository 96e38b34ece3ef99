#include "fluid/simulation.h"

#include "fluid/block_pool.h"
#include "fluid/driver.h"
#include "fluid/limits.h"
#include "scene/lookahead.h"

enum { BYTES_A_LANE = 28, SHORTEST_INTERVAL = 64 };

// One fluid object's blocks, and how far the frame's rounds have stepped them.
typedef struct system_entry {
    sp_particle_system system;
    sp_index_range blocks;
    int64_t step;    // the step that the frame's time falls in
    int64_t reached; // every block is at this step or past it
    bool done;
    sp_collider_schedule schedule, short_step;
} system_entry;

typedef struct task {
    sp_block *block;
    const system_entry *owner;
} task;

typedef enum output_kind { NOTHING, BOUNDS, PARTICLES } output_kind;

struct sp_simulation {
    sp_jobs *jobs;
    sp_scratch *scratch; // one for each thread
    sp_block_pool pool;
    sp_blocks settled;     // from before the live edge, where nothing can change
    sp_blocks provisional; // copies, taken past the live edge
    sp_lookahead lookahead;
    double last_time;
    sp_overrides overrides;
    sp_emitter override_emitter;
    uint64_t override_revision; // how many statements had run when `override_emitter` was made

    sp_indices living;
    SP_ARRAY(system_entry) systems; // entries past `living.count` only keep their memory
    SP_ARRAY(task) tasks;
    double time;
    output_kind wanted;
    bool first_round;

    SP_ARRAY(sp_fluid) fluids;
    SP_ARRAY(sp_batch) batches;
};

sp_simulation *sp_simulation_create(sp_jobs *jobs, int lanes, sp_checkpoint_store *store) {
    sp_simulation *simulation = sp_new_zeroed(sp_simulation, 1);
    simulation->jobs = jobs;
    simulation->overrides = SP_NO_OVERRIDES;
    simulation->last_time = -INFINITY;
    simulation->pool.plan.store = store;
    simulation->scratch = sp_new(sp_scratch, sp_jobs_threads(jobs));
    for (int i = 0; i < sp_jobs_threads(jobs); i++)
        sp_scratch_open(&simulation->scratch[i], SP_KERNEL_FOR(sp_kernel, lanes),
                        &simulation->pool.plan);
    return simulation;
}

void sp_simulation_destroy(sp_simulation *simulation) {
    for (int i = 0; i < sp_jobs_threads(simulation->jobs); i++)
        sp_scratch_close(&simulation->scratch[i]);
    free(simulation->scratch);
    sp_block_pool_return(&simulation->pool, &simulation->settled);
    sp_block_pool_return(&simulation->pool, &simulation->provisional);
    sp_block_pool_release(&simulation->pool);
    sp_each(entry, &simulation->systems) {
        sp_collider_schedule_release(&entry->schedule);
        sp_collider_schedule_release(&entry->short_step);
    }
    sp_release(&simulation->settled);
    sp_release(&simulation->provisional);
    sp_release(&simulation->override_emitter.runs);
    sp_release(&simulation->living);
    sp_release(&simulation->systems);
    sp_release(&simulation->tasks);
    sp_release(&simulation->fluids);
    sp_release(&simulation->batches);
    free(simulation);
}

static bool is_within_limits(const sp_scene *scene, const sp_overrides *overrides) {
    if (overrides->timestep < SP_SHORTEST_STEP || overrides->timestep > SP_LONGEST_STEP ||
        overrides->rate < 0 || overrides->rate > SP_HIGHEST_RATE || overrides->restitution < 0 ||
        overrides->restitution > 1 || overrides->friction < 0 || overrides->friction > 1)
        return false;
    sp_each(record, &scene->fluids->records) {
        double life = (*record)->birth.life;
        sp_each(birth, &(*record)->births) {
            life = fmax(life, birth->life);
        }
        if (life > SP_LONGEST_LIFE * overrides->timestep ||
            ((*record)->entity->id == overrides->fluid &&
             (overrides->rate * life > scene->fluids->max_particles || (*record)->birth.paste > 0 ||
              ((*record)->driver && !isnan(overrides->rate)))))
            return false;
    }
    return true;
}

bool sp_simulation_override(sp_simulation *simulation, const sp_scene *scene,
                            sp_overrides overrides) {
    if (!is_within_limits(scene, &overrides))
        return false;
    simulation->overrides = overrides;
    simulation->override_revision = 0;
    sp_block_pool_return(&simulation->pool, &simulation->settled);
    sp_block_pool_return(&simulation->pool, &simulation->provisional);
    simulation->lookahead.provisional = false;
    return true;
}

static sp_particle_system system_of(sp_simulation *simulation, const sp_world *world,
                                    uint32_t number) {
    const sp_scene *scene = world->scene;
    const sp_overrides *overrides = &simulation->overrides;
    const sp_fluid_record *record = scene->fluids->records.items[number];
    sp_particle_system system = {scene, world, record, &record->emitter, scene->clock.timestep,
                                 NAN,   NAN};
    if (record->driver)
        system.timestep = SP_DRIVER_STEP;
    else if (!isnan(overrides->timestep))
        system.timestep = overrides->timestep;
    if (record->entity->id != overrides->fluid)
        return system;
    system.restitution = overrides->restitution;
    system.friction = overrides->friction;
    if (isnan(overrides->rate))
        return system;
    if (simulation->override_revision != scene->clock.statements) {
        sp_release(&simulation->override_emitter.runs);
        simulation->override_emitter = sp_emitter_at_rate(&record->emitter, overrides->rate);
        simulation->override_revision = scene->clock.statements;
    }
    system.emitter = &simulation->override_emitter;
    return system;
}

static void select_blocks(sp_simulation *simulation, const sp_world *world, sp_blocks *blocks) {
    sp_lifetimes_at(&world->scene->fluids->lifetimes, simulation->time, &simulation->living);
    while (simulation->systems.count < simulation->living.count)
        *sp_push(&simulation->systems) = (system_entry){0};
    sp_block_pool_begin_selection(&simulation->pool, blocks);
    for (uint32_t i = 0; i < simulation->living.count; i++) {
        system_entry *entry = &simulation->systems.items[i];
        entry->system = system_of(simulation, world, simulation->living.items[i]);
        entry->blocks.first = blocks->count;
        sp_block_pool_select(&simulation->pool, &entry->system, simulation->time, blocks);
        entry->blocks.end = blocks->count;
        entry->done = entry->blocks.first == entry->blocks.end;
        entry->reached = entry->step = sp_step_at(&entry->system, simulation->time);
        for (uint32_t b = entry->blocks.first; b < entry->blocks.end; b++) {
            const int64_t step = sp_block_seek(blocks->items[b], entry->step);
            entry->reached = MIN(entry->reached, step);
        }
    }
    sp_block_pool_end_selection(&simulation->pool);
}

// Checkpoints are taken only on the way back, spaced so that they all fit half the budget.
static int32_t checkpoint_interval(const sp_simulation *simulation, const sp_blocks *blocks) {
    double lane_steps = 0;
    for (uint32_t i = 0; i < simulation->living.count; i++) {
        const system_entry *entry = &simulation->systems.items[i];
        for (uint32_t b = entry->blocks.first; b < entry->blocks.end; b++)
            lane_steps += (double)blocks->items[b]->size *
                          (double)(entry->step - blocks->items[b]->first_step);
    }
    int32_t interval = SHORTEST_INTERVAL;
    const double budget = (double)simulation->pool.plan.store->budget / 2;
    while (lane_steps / interval * BYTES_A_LANE > budget && interval < 1 << 28)
        interval *= 2;
    return interval;
}

static void run_task(void *context, size_t index, int worker) {
    const sp_simulation *simulation = context;
    sp_scratch *scratch = &simulation->scratch[worker];
    sp_block *block = simulation->tasks.items[index].block;
    const system_entry *entry = simulation->tasks.items[index].owner;
    if (simulation->first_round)
        sp_block_load(block, &entry->system, scratch);
    sp_block_advance(block, &entry->system, &entry->schedule, scratch);
    if (entry->done && simulation->wanted != NOTHING)
        sp_block_show(block, &entry->system, &entry->short_step, simulation->time,
                      simulation->wanted == PARTICLES, scratch);
}

// Each block prefetches the next block's lanes, unless those lanes may be reallocated meanwhile.
static void add_task(sp_simulation *simulation, sp_block *block, const system_entry *entry) {
    // A driver's block stops widening when its window has passed.
    const bool full_width = !block->driver_arrays || block->step >= SP_DRIVER_WINDOW;
    sp_block *before = simulation->tasks.count > 0 ? sp_last(&simulation->tasks)->block : NULL;
    if (before && before->size == block->size && !before->driver_arrays == !block->driver_arrays &&
        full_width)
        before->upcoming = block;
    block->upcoming = NULL;
    *sp_push(&simulation->tasks) = (task){block, entry};
}

// Most frames are one round. A long life among moving surfaces takes several.
static bool plan_round(sp_simulation *simulation, const sp_blocks *blocks) {
    simulation->tasks.count = 0;
    for (int i = 0; i < sp_jobs_threads(simulation->jobs); i++)
        sp_scratch_forget(&simulation->scratch[i]);
    for (uint32_t i = 0; i < simulation->living.count; i++) {
        system_entry *entry = &simulation->systems.items[i];
        if (entry->done)
            continue;
        sp_collider_schedule_steps(&entry->schedule, &entry->system, entry->reached, entry->step);
        entry->reached = entry->schedule.end_step;
        entry->done = entry->reached == entry->step;
        if (entry->done)
            sp_collider_schedule_short_step(&entry->short_step, &entry->system,
                                            sp_step_time(&entry->system, entry->step),
                                            simulation->time);
        for (uint32_t b = entry->blocks.first; b < entry->blocks.end; b++)
            add_task(simulation, blocks->items[b], entry);
    }
    return simulation->tasks.count > 0;
}

static void advance_to(sp_simulation *simulation, const sp_world *world, sp_blocks *blocks,
                       double time, output_kind wanted) {
    simulation->time = time;
    simulation->wanted = wanted;
    select_blocks(simulation, world, blocks);
    const bool rewinds = blocks == &simulation->settled && time < simulation->last_time;
    simulation->pool.plan.interval = rewinds ? checkpoint_interval(simulation, blocks) : 0;
    if (blocks == &simulation->settled)
        simulation->last_time = time;
    for (simulation->first_round = true; plan_round(simulation, blocks);
         simulation->first_round = false)
        sp_jobs_run(simulation->jobs, run_task, simulation, simulation->tasks.count);
}

static sp_fluid describe(const sp_particle_system *system, double time) {
    const sp_fluid_record *record = system->record;
    const sp_physics *physics = sp_physics_at(record, time);
    const sp_change *look = sp_change_at(&record->looks, time);
    const bool exists = sp_exists_at(record->entity, time);
    sp_fluid fluid = {.id = record->entity->id,
                      .name = record->entity->name,
                      .visible = !sp_pose_at(system->scene, record->entity,
                                             SP_AT(fmin(time, record->entity->destroyed)))
                                      .hidden,
                      .look = look ? (sp_look)look->number : SP_LOOK_GRAIN,
                      .tile = record->tile,
                      .rate = exists && !record->driver && !sp_is_dry(system->world, record, time)
                                  ? sp_rate_at(&record->emitter, time)
                                  : 0,
                      .restitution = sp_restitution_of(system, physics),
                      .friction = sp_friction_of(system, physics)};
    if (look && fluid.look == SP_LOOK_MODEL)
        fluid.model = system->scene->classes.items[(uint32_t)look->slope].model;
    return fluid;
}

static void add_block(sp_simulation *simulation, const sp_block *block, sp_fluid *fluid) {
    const sp_particle_output *shown = &block->output;
    sp_batch batch = {.particles = block->particles, .count = shown->live};
    sp_vec3_store(batch.origin, block->origin);
    for (int axis = 0; axis < 3; axis++) {
        const double low = batch.origin[axis] + shown->low[axis];
        const double high = batch.origin[axis] + shown->high[axis];
        fluid->low[axis] = fluid->live > 0 ? MIN(fluid->low[axis], low) : low;
        fluid->high[axis] = fluid->live > 0 ? MAX(fluid->high[axis], high) : high;
    }
    fluid->live += shown->live;
    if (simulation->wanted == PARTICLES) {
        *sp_push(&simulation->batches) = batch;
        fluid->batch_count++;
    }
}

static void collect_fluids(sp_simulation *simulation, const sp_blocks *blocks) {
    simulation->fluids.count = simulation->batches.count = 0;
    sp_reserve(&simulation->batches, blocks->count + 1); // `fluid.batches` points into the array
    for (uint32_t i = 0; i < simulation->living.count; i++) {
        const system_entry *entry = &simulation->systems.items[i];
        sp_fluid fluid = describe(&entry->system, simulation->time);
        if (entry->system.emitter != &entry->system.record->emitter && fluid.rate > 0)
            fluid.rate = simulation->overrides.rate;
        fluid.batches = simulation->batches.items + simulation->batches.count;
        for (uint32_t b = entry->blocks.first; b < entry->blocks.end; b++)
            if (blocks->items[b]->output.live > 0)
                add_block(simulation, blocks->items[b], &fluid);
        // The paste simulator adds its particles later, and drops a fluid that stays empty.
        if (fluid.live > 0 || entry->system.record->birth.paste > 0 ||
            sp_exists_at(entry->system.record->entity, simulation->time))
            *sp_push(&simulation->fluids) = fluid;
    }
}

sp_fluid *sp_simulate(sp_simulation *simulation, const sp_world *world, bool with_particles,
                      sp_frame *frame) {
    const sp_clock *clock = &world->scene->clock;
    const double final_time = sp_final_time(clock, world->time);
    if (sp_lookahead_must_restore(&simulation->lookahead, clock))
        sp_block_pool_return(&simulation->pool, &simulation->provisional);
    if (sp_lookahead_must_save(&simulation->lookahead, world->time)) {
        advance_to(simulation, world, &simulation->settled, final_time, NOTHING);
        sp_block_pool_copy(&simulation->pool, &simulation->settled, &simulation->provisional);
    }
    sp_blocks *blocks = final_time < world->time ? &simulation->provisional : &simulation->settled;
    advance_to(simulation, world, blocks, world->time, with_particles ? PARTICLES : BOUNDS);
    collect_fluids(simulation, blocks);
    frame->fluids = simulation->fluids.items;
    frame->fluid_count = simulation->fluids.count;
    return simulation->fluids.items;
}

#include "fluid/simulation.h"

#include "fluid/driver.h"
#include "fluid/limits.h"
#include "fluid/pool.h"
#include "scene/lookahead.h"

enum { BYTES_A_LANE = 28, SHORTEST_INTERVAL = 64 };

// One fluid object's share of a frame's work.
typedef struct work {
    sp_particle_system system;
    sp_index_range blocks;
    int64_t step;    // the one that the time falls in
    int64_t reached; // every block is at this step or past it
    bool done;
    sp_collider_schedule schedule, short_step;
} work;

typedef struct task {
    sp_block *block;
    const work *owner;
} task;

typedef enum output { NOTHING, BOUNDS, PARTICLES } output;

struct sp_simulation {
    sp_jobs *jobs;
    sp_scratch *scratch; // one for each thread
    sp_pool pool;
    sp_blocks kept;        // from before the live edge, where nothing can change
    sp_blocks provisional; // copies, taken past the live edge
    sp_lookahead lookahead;
    double last_time;
    sp_variation variation;
    sp_emitter varied_emitter;
    uint64_t varied_at; // how many statements had run when that was made

    sp_indices living;
    SP_ARRAY(work) works; // those past `living.count` only keep their memory
    SP_ARRAY(task) tasks;
    double time;
    output wanted;
    bool first_round;

    SP_ARRAY(sp_fluid) fluids;
    SP_ARRAY(sp_batch) batches;
};

sp_simulation *sp_simulation_create(sp_jobs *jobs, int lanes, sp_checkpoint_store *store) {
    sp_simulation *simulation = sp_new_zeroed(sp_simulation, 1);
    simulation->jobs = jobs;
    simulation->variation = SP_AS_WRITTEN;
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
    sp_pool_return(&simulation->pool, &simulation->kept);
    sp_pool_return(&simulation->pool, &simulation->provisional);
    sp_pool_release(&simulation->pool);
    sp_each(share, &simulation->works) {
        sp_collider_schedule_release(&share->schedule);
        sp_collider_schedule_release(&share->short_step);
    }
    sp_release(&simulation->kept);
    sp_release(&simulation->provisional);
    sp_release(&simulation->varied_emitter.runs);
    sp_release(&simulation->living);
    sp_release(&simulation->works);
    sp_release(&simulation->tasks);
    sp_release(&simulation->fluids);
    sp_release(&simulation->batches);
    free(simulation);
}

static double longest_life(const sp_fluid_record *record) {
    double life = record->birth.life;
    sp_each(birth, &record->births) {
        life = fmax(life, birth->life);
    }
    return life;
}

static bool is_within_limits(const sp_scene *scene, const sp_variation *tried) {
    if (tried->timestep < SP_SHORTEST_STEP || tried->timestep > SP_LONGEST_STEP ||
        tried->rate < 0 || tried->rate > SP_HIGHEST_RATE || tried->restitution < 0 ||
        tried->restitution > 1 || tried->friction < 0 || tried->friction > 1)
        return false;
    sp_each(record, &scene->fluids->records) {
        const double life = longest_life(*record);
        if (life > SP_LONGEST_LIFE * tried->timestep ||
            ((*record)->entity->id == tried->fluid &&
             (tried->rate * life > scene->fluids->max_particles || (*record)->birth.paste > 0 ||
              ((*record)->driver && !isnan(tried->rate)))))
            return false;
    }
    return true;
}

bool sp_simulation_vary(sp_simulation *simulation, const sp_scene *scene, sp_variation variation) {
    if (!is_within_limits(scene, &variation))
        return false;
    simulation->variation = variation;
    simulation->varied_at = 0;
    sp_pool_return(&simulation->pool, &simulation->kept);
    sp_pool_return(&simulation->pool, &simulation->provisional);
    simulation->lookahead.provisional = false;
    return true;
}

static sp_particle_system flow_of(sp_simulation *simulation, const sp_world *world,
                                  uint32_t number) {
    const sp_scene *scene = world->scene;
    const sp_variation *tried = &simulation->variation;
    const sp_fluid_record *record = scene->fluids->records.items[number];
    sp_particle_system system = {scene, world, record, &record->emitter, scene->clock.timestep,
                                 NAN,   NAN};
    if (record->driver)
        system.timestep = SP_DRIVER_STEP;
    else if (!isnan(tried->timestep))
        system.timestep = tried->timestep;
    if (record->entity->id != tried->fluid)
        return system;
    system.restitution = tried->restitution;
    system.friction = tried->friction;
    if (isnan(tried->rate))
        return system;
    if (simulation->varied_at != scene->clock.statements) {
        sp_release(&simulation->varied_emitter.runs);
        simulation->varied_emitter = sp_emitter_at_rate(&record->emitter, tried->rate);
        simulation->varied_at = scene->clock.statements;
    }
    system.emitter = &simulation->varied_emitter;
    return system;
}

static void select_blocks(sp_simulation *simulation, const sp_world *world, sp_blocks *blocks) {
    sp_lifetimes_at(&world->scene->fluids->lifetimes, simulation->time, &simulation->living);
    while (simulation->works.count < simulation->living.count)
        *sp_push(&simulation->works) = (work){0};
    sp_pool_begin_selection(&simulation->pool, blocks);
    for (uint32_t i = 0; i < simulation->living.count; i++) {
        work *share = &simulation->works.items[i];
        share->system = flow_of(simulation, world, simulation->living.items[i]);
        share->blocks.first = blocks->count;
        sp_pool_select(&simulation->pool, &share->system, simulation->time, blocks);
        share->blocks.end = blocks->count;
        share->done = share->blocks.first == share->blocks.end;
        share->reached = share->step = sp_step_at(&share->system, simulation->time);
        for (uint32_t b = share->blocks.first; b < share->blocks.end; b++) {
            const int64_t step = sp_block_aim(blocks->items[b], share->step);
            share->reached = MIN(share->reached, step);
        }
    }
    sp_pool_end_selection(&simulation->pool);
}

// Checkpoints are taken only on the way back, spaced so that they fit half the budget.
static int32_t checkpoint_interval(const sp_simulation *simulation, const sp_blocks *blocks) {
    double lane_steps = 0;
    for (uint32_t i = 0; i < simulation->living.count; i++) {
        const work *share = &simulation->works.items[i];
        for (uint32_t b = share->blocks.first; b < share->blocks.end; b++)
            lane_steps += (double)blocks->items[b]->size *
                          (double)(share->step - blocks->items[b]->first_step);
    }
    int32_t interval = SHORTEST_INTERVAL;
    const double budget = (double)simulation->pool.plan.store->budget / 2;
    while (lane_steps / interval * BYTES_A_LANE > budget && interval < 1 << 28)
        interval *= 2;
    return interval;
}

static void work_on_block(void *context, size_t index, int worker) {
    const sp_simulation *simulation = context;
    sp_scratch *scratch = &simulation->scratch[worker];
    sp_block *block = simulation->tasks.items[index].block;
    const work *share = simulation->tasks.items[index].owner;
    if (simulation->first_round)
        sp_block_populate(block, &share->system, scratch);
    sp_block_advance(block, &share->system, &share->schedule, scratch);
    if (share->done && simulation->wanted != NOTHING)
        sp_block_show(block, &share->system, &share->short_step, simulation->time,
                      simulation->wanted == PARTICLES, scratch);
}

// Each block fetches the lanes of the next while it works, unless those may move meanwhile.
static void add_task(sp_simulation *simulation, sp_block *block, const work *share) {
    sp_block *before = simulation->tasks.count > 0 ? sp_last(&simulation->tasks)->block : NULL;
    if (before && before->size == block->size && !before->driver_arrays == !block->driver_arrays &&
        sp_block_is_full_width(block))
        before->upcoming = block;
    block->upcoming = NULL;
    *sp_push(&simulation->tasks) = (task){block, share};
}

// Most frames are one round. A long life among moving surfaces takes several.
static bool plan_round(sp_simulation *simulation, const sp_blocks *blocks) {
    simulation->tasks.count = 0;
    for (uint32_t i = 0; i < simulation->living.count; i++) {
        work *share = &simulation->works.items[i];
        if (share->done)
            continue;
        sp_collider_schedule_steps(&share->schedule, &share->system, share->reached, share->step);
        share->reached = share->schedule.end_step;
        share->done = share->reached == share->step;
        if (share->done)
            sp_collider_schedule_short_step(&share->short_step, &share->system,
                                            sp_step_time(&share->system, share->step),
                                            simulation->time);
        for (uint32_t b = share->blocks.first; b < share->blocks.end; b++)
            add_task(simulation, blocks->items[b], share);
    }
    return simulation->tasks.count > 0;
}

static void bring_to(sp_simulation *simulation, const sp_world *world, sp_blocks *blocks,
                     double time, output wanted) {
    simulation->time = time;
    simulation->wanted = wanted;
    select_blocks(simulation, world, blocks);
    const bool rewinds = blocks == &simulation->kept && time < simulation->last_time;
    simulation->pool.plan.interval = rewinds ? checkpoint_interval(simulation, blocks) : 0;
    if (blocks == &simulation->kept)
        simulation->last_time = time;
    for (simulation->first_round = true; plan_round(simulation, blocks);
         simulation->first_round = false)
        sp_jobs_run(simulation->jobs, work_on_block, simulation, simulation->tasks.count);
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
                      .rate = exists ? sp_number_at(&record->rates, time, 0) : 0,
                      .restitution = sp_restitution_of(system, physics),
                      .friction = sp_friction_of(system, physics)};
    if (look && fluid.look == SP_LOOK_MODEL)
        fluid.model = system->scene->classes.items[(uint32_t)look->slope].model;
    return fluid;
}

static void add_block(sp_simulation *simulation, const sp_block *block, sp_fluid *fluid) {
    const sp_particle_output *shown = &block->shown;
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

static void gather(sp_simulation *simulation, const sp_blocks *blocks) {
    simulation->fluids.count = simulation->batches.count = 0;
    sp_reserve(&simulation->batches, blocks->count + 1); // so that it does not move below
    for (uint32_t i = 0; i < simulation->living.count; i++) {
        const work *share = &simulation->works.items[i];
        sp_fluid fluid = describe(&share->system, simulation->time);
        if (share->system.emitter != &share->system.record->emitter && fluid.rate > 0)
            fluid.rate = simulation->variation.rate;
        fluid.batches = simulation->batches.items + simulation->batches.count;
        for (uint32_t b = share->blocks.first; b < share->blocks.end; b++)
            if (blocks->items[b]->shown.live > 0)
                add_block(simulation, blocks->items[b], &fluid);
        // Paste is added later, by a simulator that drops the entry if it stays empty.
        if (fluid.live > 0 || share->system.record->birth.paste > 0 ||
            sp_exists_at(share->system.record->entity, simulation->time))
            *sp_push(&simulation->fluids) = fluid;
    }
}

sp_fluid *sp_simulate(sp_simulation *simulation, const sp_world *world, bool with_particles,
                      sp_frame *frame) {
    const sp_clock *clock = &world->scene->clock;
    const double final_time = sp_final_time(clock, world->time);
    if (sp_lookahead_must_restore(&simulation->lookahead, clock))
        sp_pool_return(&simulation->pool, &simulation->provisional);
    if (sp_lookahead_must_save(&simulation->lookahead, world->time)) {
        bring_to(simulation, world, &simulation->kept, final_time, NOTHING);
        sp_pool_copy(&simulation->pool, &simulation->kept, &simulation->provisional);
    }
    sp_blocks *blocks = final_time < world->time ? &simulation->provisional : &simulation->kept;
    bring_to(simulation, world, blocks, world->time, with_particles ? PARTICLES : BOUNDS);
    gather(simulation, blocks);
    frame->fluids = simulation->fluids.items;
    frame->fluid_count = simulation->fluids.count;
    return simulation->fluids.items;
}

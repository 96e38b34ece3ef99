#include "fluid/block_pool.h"

#include "fluid/driver.h"

static sp_blocks *spares_of(sp_block_pool *pool, uint32_t size, bool driven) {
    return &pool->spare[driven ? SP_BLOCK_SIZES : __builtin_ctz(size)];
}

static sp_block *acquire(sp_block_pool *pool, uint32_t size, bool driven) {
    sp_blocks *spare = spares_of(pool, size, driven);
    return spare->count > 0 ? spare->items[--spare->count] : sp_block_create(size, driven);
}

static void recycle(sp_block_pool *pool, sp_block *block) {
    sp_checkpoints_clear(pool->plan.store, &block->history);
    sp_blocks *spare = spares_of(pool, block->size, block->driver_arrays);
    *sp_push(spare) = block;
}

void sp_block_pool_release(sp_block_pool *pool) {
    for (int i = 0; i <= SP_BLOCK_SIZES; i++) {
        sp_each(block, &pool->spare[i]) {
            sp_block_destroy(*block);
        }
        sp_release(&pool->spare[i]);
    }
    sp_release(&pool->old);
}

void sp_block_pool_return(sp_block_pool *pool, sp_blocks *blocks) {
    sp_each(block, blocks) {
        recycle(pool, *block);
    }
    blocks->count = 0;
}

void sp_block_pool_copy(sp_block_pool *pool, const sp_blocks *from, sp_blocks *to) {
    sp_each(block, from) {
        sp_block *copy = acquire(pool, (*block)->size, (*block)->driver_arrays);
        sp_block_copy(copy, *block);
        *sp_push(to) = copy;
    }
}

void sp_block_pool_begin_selection(sp_block_pool *pool, sp_blocks *blocks) {
    const sp_blocks emptied = {pool->old.items, 0, pool->old.capacity};
    pool->old = *blocks;
    pool->next_old = 0;
    *blocks = emptied;
}

void sp_block_pool_end_selection(sp_block_pool *pool) {
    while (pool->next_old < pool->old.count)
        recycle(pool, pool->old.items[pool->next_old++]);
}

static bool precedes(sp_block_id a, sp_block_id b) {
    if (a.fluid != b.fluid)
        return a.fluid < b.fluid;
    return a.run != b.run ? a.run < b.run : a.index < b.index;
}

// Whether the previous selection has the block. Recycles that selection's blocks before `id`.
static bool is_cached(sp_block_pool *pool, sp_block_id id) {
    sp_block **old = pool->old.items;
    while (pool->next_old < pool->old.count && precedes(old[pool->next_old]->id, id))
        recycle(pool, old[pool->next_old++]);
    return pool->next_old < pool->old.count && !precedes(id, old[pool->next_old]->id);
}

static sp_block *find_or_start(sp_block_pool *pool, const sp_particle_system *system,
                               sp_block_id id, uint32_t size) {
    if (is_cached(pool, id))
        return pool->old.items[pool->next_old++];
    sp_block *block = acquire(pool, size, system->record->driver);
    sp_block_start(block, system, id);
    return block;
}

static void select_births(sp_block_pool *pool, const sp_particle_system *system, sp_block_id id,
                          double time, sp_blocks *blocks) {
    const sp_run *run = &system->emitter->runs.items[id.run];
    const uint64_t first = sp_expired_by(run, time);
    const uint64_t end = sp_born_by(run, time);
    const uint32_t size = sp_block_size(run);
    for (id.index = first / size; first < end && id.index * size < end; id.index++) {
        sp_block *block = find_or_start(pool, system, id, size);
        const uint64_t base = id.index * size;
        block->output.first = (uint32_t)(MAX(first, base) - base);
        block->output.end = (uint32_t)MIN(end - base, size);
        *sp_push(blocks) = block;
    }
}

// A particle driver has a block for each recent window of steps in which the driver is not idle.
static void select_windows(sp_block_pool *pool, const sp_particle_system *system, sp_block_id id,
                           double time, sp_blocks *blocks) {
    const sp_run *run = &system->emitter->runs.items[id.run];
    const int64_t first = sp_step_from(system, run->start);
    const int64_t end =
        run->end > time ? sp_step_at(system, time) + 1 : sp_step_from(system, run->end);
    for (int64_t step = MAX(first, sp_step_at(system, time - run->life)); step < end;) {
        id.index = (uint64_t)(step - first) / SP_DRIVER_WINDOW;
        const double now = sp_step_time(system, step);
        const double busy =
            is_cached(pool, id) ? now : system->record->driver->idle_until(system, now);
        if (busy > now) {
            step = busy > time ? end : sp_step_from(system, busy);
            continue;
        }
        *sp_push(blocks) = find_or_start(pool, system, id, SP_LARGEST_BLOCK);
        step = first + (int64_t)(id.index + 1) * SP_DRIVER_WINDOW;
    }
}

void sp_block_pool_select(sp_block_pool *pool, const sp_particle_system *system, double time,
                          sp_blocks *blocks) {
    const sp_emitter *emitter = system->emitter;
    sp_block_id id = {system->record->entity->details->fluid, sp_first_living_run(emitter, time),
                      0};
    for (; id.run < emitter->runs.count && emitter->runs.items[id.run].start <= time; id.run++)
        if (system->record->births.items[emitter->runs.items[id.run].birth].paste == 0)
            (system->record->driver ? select_windows : select_births)(pool, system, id, time,
                                                                      blocks);
}

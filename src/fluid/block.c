#include "fluid/block.h"

#include "fluid/driver.h"

// The arrays that change as particles move come first, and are all that a checkpoint keeps.
enum { CHANGING_ARRAYS = 7, ARRAYS = 9, ALIGNMENT = 64 };

// A younger block is replayed from birth about as fast as a checkpoint is restored. A driver's
// block has stopped widening by its first checkpoint.
enum { YOUNGEST_CHECKPOINT = 256, YOUNGEST_DRIVER_CHECKPOINT = SP_DRIVER_WINDOW };

// Meeting this many deposit sinks costs less than finding those within a block's reach.
enum { FEW_SINKS = 4 };

// So does meeting the ground's tiles for this many steps.
enum { FEW_STEPS = 8 };

// A checkpoint's state: the arrays of a block that change.
typedef struct sp_saved_lanes {
    size_t bytes;
    int32_t quiet_from;
    uint32_t count;
    float arrays[];
} sp_saved_lanes;

static size_t saved_size(const void *state, double previous) {
    (void)previous;
    return ((const sp_saved_lanes *)state)->bytes;
}

static const sp_checkpoint_type saved_lanes_type = {saved_size, free};

static float *allocate_floats(size_t count) {
    return sp_allocate_aligned(count, sizeof(float), ALIGNMENT);
}

void sp_scratch_open(sp_scratch *scratch, const sp_kernel *kernel, sp_checkpoint_plan *plan) {
    *scratch = (sp_scratch){.kernel = kernel, .plan = plan};
    for (int axis = 0; axis < 3; axis++) {
        scratch->samples.position[axis] = allocate_floats(SP_LARGEST_BLOCK);
        scratch->samples.velocity[axis] = allocate_floats(SP_LARGEST_BLOCK);
    }
    scratch->lane_appearance =
        (sp_lane_appearance){allocate_floats(SP_LARGEST_BLOCK), allocate_floats(SP_LARGEST_BLOCK)};
}

void sp_scratch_close(sp_scratch *scratch) {
    for (int axis = 0; axis < 3; axis++) {
        free(scratch->samples.position[axis]);
        free(scratch->samples.velocity[axis]);
    }
    free(scratch->lane_appearance.size);
    free(scratch->lane_appearance.alpha);
    sp_collider_schedule_release(&scratch->short_step);
    sp_release(&scratch->advancing.colliders);
    sp_release(&scratch->showing.colliders);
}

void sp_scratch_forget(sp_scratch *scratch) {
    scratch->advancing.span = scratch->showing.span = NULL;
}

uint32_t sp_block_size(const sp_run *run) {
    // A block never spans more than a life, so its steps fit 32 bits and few are taken in vain.
    const double wanted = run->rate > 0
                              ? fmin(fmax(run->rate / 2, SP_WIDEST), run->rate * run->life)
                              : (double)MAX(run->burst == SP_NO_BURST ? 1 : run->count, 1);
    uint32_t size = 1;
    while (size < SP_LARGEST_BLOCK && (run->rate > 0 ? 2 * size <= wanted : size < wanted))
        size *= 2;
    return size;
}

static size_t array_count(const sp_block *block) {
    return block->driver_arrays ? ARRAYS + SP_DRIVER_ARRAYS : ARRAYS;
}

static size_t changing_bytes(const sp_block *block) {
    return (block->driver_arrays ? array_count(block) : CHANGING_ARRAYS) * block->width *
           sizeof(float);
}

static void allocate_lanes(sp_block *block, size_t width, bool driven) {
    const size_t arrays = driven ? ARRAYS + SP_DRIVER_ARRAYS : ARRAYS;
    float *memory = memset(allocate_floats(arrays * width), 0, arrays * width * sizeof(float));
    for (size_t axis = 0; axis < 3; axis++) {
        block->lanes.position[axis] = memory + axis * width;
        block->lanes.velocity[axis] = memory + (3 + axis) * width;
    }
    block->lanes.status = (int32_t *)(memory + 6 * width);
    block->lanes.birth_step = (int32_t *)(memory + 7 * width);
    block->lanes.birth_lag = memory + 8 * width;
    block->driver_arrays = driven ? memory + ARRAYS * width : NULL;
    block->width = (uint32_t)width;
}

sp_block *sp_block_create(uint32_t size, bool driven) {
    sp_block *block = sp_new_zeroed(sp_block, 1);
    block->size = size;
    block->lanes.upcoming = &block->prefetch;
    allocate_lanes(block, driven ? SP_WIDEST : MAX(size, SP_WIDEST), driven);
    return block;
}

static void copy_lanes(sp_block *to, const sp_block *from) {
    memset(to->lanes.status, 0, to->width * sizeof(int32_t));
    for (size_t array = 0; array < array_count(to); array++)
        memcpy(to->lanes.position[0] + array * to->width,
               from->lanes.position[0] + array * from->width, from->lanes.count * sizeof(float));
}

void sp_block_reserve(sp_block *block, uint32_t lanes) {
    if (lanes <= block->width)
        return;
    const sp_block narrow = *block;
    const uint32_t roomy = (lanes + lanes / 8) / SP_WIDEST * SP_WIDEST + SP_WIDEST;
    allocate_lanes(block, MIN(roomy, block->size), true);
    copy_lanes(block, &narrow);
    free(narrow.lanes.position[0]);
    sp_dispose(&block->particles, free);
}

void sp_block_destroy(sp_block *block) {
    free(block->lanes.position[0]);
    free(block->particles);
    free(block);
}

void sp_block_start(sp_block *block, const sp_particle_system *system, sp_block_id id) {
    block->id = id;
    block->has_origin = false;
    block->origin = (sp_vec3){0};
    const sp_run *run = sp_run_of(block, system);
    block->first_step =
        block->driver_arrays
            ? sp_step_from(system, run->start) + (int64_t)id.index * SP_DRIVER_WINDOW
            : sp_step_at(system, sp_birth_time(run, id.index * block->size));
    block->lanes.count = block->step = block->quiet_from = 0;
}

void sp_block_copy(sp_block *to, const sp_block *from) {
    sp_block_reserve(to, from->lanes.count);
    copy_lanes(to, from);
    to->id = from->id;
    to->lanes.count = from->lanes.count;
    to->origin = from->origin;
    to->has_origin = from->has_origin;
    to->first_step = from->first_step;
    to->step = from->step;
    to->quiet_from = from->quiet_from;
}

int64_t sp_block_seek(sp_block *block, int64_t step) {
    const int32_t target = (int32_t)MAX(step - block->first_step, 0);
    if (target < block->quiet_from)
        block->lanes.count = block->step = block->quiet_from = 0;
    block->step = MIN(block->step, target);
    block->restore = NULL;
    for (uint32_t i = block->history.checkpoints.count; i-- > 0 && !block->restore;) {
        const sp_checkpoint *checkpoint = &block->history.checkpoints.items[i];
        const sp_saved_lanes *saved = checkpoint->state;
        if (checkpoint->time <= block->step)
            break;
        if (saved->quiet_from <= target) {
            block->restore = saved;
            block->step = MIN((int32_t)checkpoint->time, target);
        }
    }
    return block->first_step + block->step;
}

static void begin_driver_step(sp_block *block, const sp_particle_system *system,
                              const sp_scratch *scratch) {
    const bool emitting =
        block->step < SP_DRIVER_WINDOW &&
        sp_step_time(system, block->first_step + block->step) < sp_run_of(block, system)->end;
    block->quiet_from = block->step;
    if (emitting || block->lanes.count > 0)
        system->record->driver->begin_step(block, system, emitting, scratch->kernel->lanes);
}

// Begins with what the next blocks read first, and leaves the lanes to the kernel.
static sp_prefetch begin_prefetch(const sp_block *next) {
    if (next->upcoming)
        for (size_t offset = 0; offset < sizeof *next; offset += ALIGNMENT)
            __builtin_prefetch((const char *)next->upcoming + offset);
    __builtin_prefetch(&next->lanes.birth_step[next->width - 1]);
    const char *first = (const char *)next->lanes.position[0];
    return (sp_prefetch){first, first + sizeof(float) * CHANGING_ARRAYS * next->width};
}

void sp_block_load(sp_block *block, const sp_particle_system *system, sp_scratch *scratch) {
    block->prefetch = block->upcoming ? begin_prefetch(block->upcoming) : (sp_prefetch){0};
    if (block->restore) {
        memcpy(block->lanes.position[0], block->restore->arrays, changing_bytes(block));
        block->lanes.count = block->restore->count;
        block->quiet_from = block->restore->quiet_from;
    } else if (block->lanes.count == 0) {
        memset(block->lanes.status, 0, block->width * sizeof(int32_t));
    }
    block->restore = NULL;
    if (!block->driver_arrays)
        sp_block_spawn(block, system, block->output.end, scratch);
    else if (block->step == 0 && block->lanes.count == 0)
        begin_driver_step(block, system, scratch);
}

static void take_checkpoint(sp_block *block, sp_checkpoint_store *store, int32_t interval) {
    sp_checkpoint_series *series = &block->history;
    const int32_t youngest =
        block->driver_arrays ? YOUNGEST_DRIVER_CHECKPOINT : YOUNGEST_CHECKPOINT;
    if (block->step < youngest ||
        (series->checkpoints.count > 0 && sp_last(&series->checkpoints)->time >= block->quiet_from))
        return;
    const size_t bytes = changing_bytes(block);
    sp_saved_lanes *saved = (sp_saved_lanes *)sp_new(char, sizeof *saved + bytes);
    *saved = (sp_saved_lanes){bytes, block->quiet_from, block->lanes.count};
    memcpy(saved->arrays, block->lanes.position[0], bytes);
    series->type = &saved_lanes_type;
    series->interval = (uint64_t)interval;
    sp_checkpoint_try_add(store, series,
                          (sp_checkpoint){block->step, (uint64_t)block->step, saved, 0});
}

static const sp_conditions *conditions_for(const sp_block *block, const sp_particle_system *system,
                                           const sp_collider_schedule *schedule,
                                           const sp_step_span *span, int32_t steps,
                                           sp_last_conditions *last) {
    const double mass = sp_birth_of(block, system)->mass;
    if (last->span == span && last->mass == mass && sp_vec3_equal(last->origin, block->origin))
        return &last->conditions;
    const bool meets_tiles = span->terrain && span->terrain->tiles;
    const bool by_reach = !block->driver_arrays &&
                          (span->deposit_count > FEW_SINKS || (meets_tiles && steps > FEW_STEPS));
    const sp_extent reach =
        by_reach ? sp_reach_of(system, span->physics, &block->lanes, block->origin, steps)
                 : SP_EVERYWHERE;
    last->span = by_reach ? NULL : span;
    last->origin = block->origin;
    last->mass = mass;
    last->conditions =
        sp_conditions_of(system, schedule, span, block->origin, mass, &reach, &last->colliders);
    return &last->conditions;
}

// Returns whether any lane was awake.
static bool take_steps(sp_block *block, const sp_conditions *conditions, int32_t end,
                       const sp_scratch *scratch) {
    const int32_t interval = scratch->plan->interval;
    const int32_t began = block->step;
    while (block->step < end) {
        const int32_t from = block->step;
        const bool pauses = interval > 0 && (from == began || block->quiet_from == from);
        block->step = pauses ? MIN(end, from - from % interval + interval) : end;
        const int32_t quiet_from =
            scratch->kernel->advance(&block->lanes, conditions, from, block->step);
        if (quiet_from > from)
            block->quiet_from = quiet_from;
        if (interval > 0 && block->step % interval == 0)
            take_checkpoint(block, scratch->plan->store, interval);
    }
    return block->quiet_from > began;
}

static void take_driver_steps(sp_block *block, const sp_particle_system *system,
                              const sp_conditions *conditions, int32_t end,
                              const sp_scratch *scratch) {
    // A driver's steps are fewer and cost more, so the checkpoints are closer.
    const int32_t interval = scratch->plan->interval / 4;
    while (block->step < end) {
        scratch->kernel->advance(&block->lanes, conditions, block->step, block->step + 1);
        block->step++;
        begin_driver_step(block, system, scratch);
        if (interval > 0 && block->step % interval == 0)
            take_checkpoint(block, scratch->plan->store, interval);
    }
}

// Until its first birth a driver's block has no origin, and nothing to move.
static void await_births(sp_block *block, const sp_particle_system *system, int32_t end,
                         const sp_scratch *scratch) {
    while (block->lanes.count == 0 && block->step < end) {
        block->step = block->step < SP_DRIVER_WINDOW ? block->step + 1 : end;
        begin_driver_step(block, system, scratch);
    }
}

static void wake(sp_block *block) {
    for (uint32_t lane = 0; lane < block->lanes.count; lane++)
        block->lanes.status[lane] |= block->lanes.status[lane] == SP_ALIVE ? SP_AWAKE : 0;
}

// Whether the block's step began before its run did, and so may have had other physics.
static bool starts_within_step(const sp_block *block, const sp_particle_system *system) {
    return block->step == 0 &&
           sp_run_of(block, system)->start > sp_step_time(system, block->first_step);
}

// The part of a block's first step from the start of its run to a time.
static const sp_collider_schedule *first_step_until(const sp_block *block,
                                                    const sp_particle_system *system, double time,
                                                    sp_scratch *scratch) {
    sp_scratch_forget(scratch);
    sp_collider_schedule_short_step(&scratch->short_step, system, sp_run_of(block, system)->start,
                                    time);
    return &scratch->short_step;
}

static const sp_step_span *span_at(const sp_collider_schedule *schedule, int64_t step) {
    uint32_t low = 0;
    for (uint32_t high = schedule->spans.count - 1; low < high;) {
        const uint32_t middle = (low + high + 1) / 2;
        if (schedule->spans.items[middle].first_step <= step)
            low = middle;
        else
            high = middle - 1;
    }
    return &schedule->spans.items[low];
}

void sp_block_advance(sp_block *block, const sp_particle_system *system,
                      const sp_collider_schedule *schedule, sp_scratch *scratch) {
    if (schedule->end_step <= block->first_step + block->step)
        return;
    const int32_t end = (int32_t)(schedule->end_step - block->first_step);
    if (block->driver_arrays)
        await_births(block, system, end, scratch);
    if (starts_within_step(block, system)) {
        const sp_collider_schedule *first =
            first_step_until(block, system, sp_step_time(system, block->first_step + 1), scratch);
        take_steps(block,
                   conditions_for(block, system, first, first->spans.items, 1, &scratch->advancing),
                   1, scratch);
    }
    for (const sp_step_span *span = span_at(schedule, block->first_step + block->step);
         block->step < end; span++) {
        const bool begins = span->first_step == block->first_step + block->step;
        if (begins && !block->driver_arrays && (span == schedule->spans.items || !span[-1].moving))
            wake(block);
        const int32_t until = span < sp_last(&schedule->spans)
                                  ? (int32_t)(span[1].first_step - block->first_step)
                                  : end;
        const sp_conditions *conditions =
            conditions_for(block, system, schedule, span, until - block->step, &scratch->advancing);
        if (block->driver_arrays)
            take_driver_steps(block, system, conditions, until, scratch);
        else if (!take_steps(block, conditions, until, scratch) && begins)
            block->step = end; // all lanes were woken and none moved, so all are dead
    }
}

static sp_appearance appearance_of(const sp_birth *birth, double timestep) {
    const sp_aging *aging = &birth->aging;
    const float recolors = aging->recolors;
    sp_appearance look = {.color = sp_shape_of(&birth->color, birth->color.origin),
                          .alpha = (float)birth->alpha,
                          .size = (float)birth->size,
                          .size_range = (float)(birth->largest_size - birth->size),
                          .growth = (float)aging->growth,
                          .last_color[3] = (float)aging->alpha,
                          .change = {recolors, recolors, recolors, aging->fades},
                          .step_share = (float)(timestep / birth->life),
                          .second_share = (float)(1 / birth->life)};
    sp_vec3_store_floats(look.last_color, aging->color);
    return look;
}

void sp_block_show(sp_block *block, const sp_particle_system *system,
                   const sp_collider_schedule *short_step, double time, bool with_particles,
                   sp_scratch *scratch) {
    if (block->driver_arrays)
        block->output = (sp_particle_output){.end = block->lanes.count};
    if (block->output.end == 0)
        return;
    const double run_start = sp_run_of(block, system)->start;
    if (starts_within_step(block, system))
        short_step = first_step_until(block, system, time, scratch);
    const sp_conditions *conditions =
        conditions_for(block, system, short_step, short_step->spans.items, 1, &scratch->showing);
    sp_appearance appearance;
    block->output.step = block->step;
    if (with_particles) {
        if (!block->particles)
            block->particles = sp_new(sp_particle, MIN(block->size, block->width) + 1);
        appearance = appearance_of(sp_birth_of(block, system), system->timestep);
        const double head_start = run_start - sp_step_time(system, block->first_step);
        appearance.head_start = block->step > 0 ? (float)fmax(head_start, 0) : 0;
        if (block->driver_arrays) {
            system->record->driver->set_appearance(block, system, conditions->duration,
                                                   &scratch->lane_appearance,
                                                   scratch->kernel->lanes);
            appearance.lane_appearance = &scratch->lane_appearance;
        }
        block->output.appearance = &appearance;
        block->output.draws = sp_random_key_of(block, system);
        block->output.particles = block->particles;
    }
    scratch->kernel->show(&block->lanes, conditions, &block->output);
    block->output.appearance = NULL;
}

// Spawns a block's particles, each at its exact birth time and at the source's pose at that time.
#include "base/random.h"
#include "fluid/block.h"

sp_random_key sp_random_key_of(const sp_block *block, const sp_particle_system *system) {
    const uint64_t first = sp_run_of(block, system)->first + block->id.index * block->size;
    return (sp_random_key){sp_hash_word(system->record->key, first >> 32), (uint32_t)first};
}

sp_shape sp_shape_of(const sp_domain *domain, sp_vec3 origin) {
    sp_shape shape = {.kind = domain->kind, .inner = (float)domain->inner};
    sp_vec3_store_floats(shape.origin, origin);
    sp_vec3_store_floats(shape.axes[0], domain->axes.x);
    sp_vec3_store_floats(shape.axes[1], domain->axes.y);
    sp_vec3_store_floats(shape.axes[2], domain->axes.z);
    return shape;
}

static void time_births(sp_block *block, const sp_particle_system *system, uint32_t end,
                        double *times) {
    const sp_run *run = sp_run_of(block, system);
    const uint64_t first = block->id.index * block->size;
    for (uint32_t lane = block->lanes.count; lane < end; lane++)
        times[lane] = sp_birth_time(run, first + lane);
    int64_t step = 0;
    double began = 0;
    double ends = -INFINITY;
    for (uint32_t lane = block->lanes.count; lane < end; lane++) {
        if (times[lane] >= ends) {
            step = sp_step_at(system, times[lane]);
            began = fmax(sp_step_time(system, step), run->start);
            ends = sp_step_time(system, step + 1);
        }
        block->lanes.birth_step[lane] = (int32_t)(step - block->first_step);
        block->lanes.birth_lag[lane] = (float)(times[lane] - began);
    }
}

// Samples are taken about the source domain's own origin, which stays in doubles.
static sp_birth_transform birth_transform_of(sp_block *block, const sp_birth *birth,
                                             const sp_source_pose *source) {
    const sp_vec3 anchor = sp_to_world(&source->pose, birth->source.origin);
    if (!block->has_origin)
        block->origin = anchor;
    block->has_origin = true;
    const sp_mat3 axes = sp_axes_of(&source->pose);
    const sp_mat3 later_axes = sp_axes_of(&source->later);
    const double rate = birth->inherit / SP_VELOCITY_LEAD;
    const sp_mat3 spin = sp_rate_of_change(&axes, &later_axes, rate);
    const sp_vec3 drift = sp_subtract(sp_to_world(&source->later, birth->source.origin), anchor);
    return (sp_birth_transform){sp_affine_of(&axes, sp_subtract(anchor, block->origin)),
                                sp_affine_of(&source->pose.rotation, (sp_vec3){0}),
                                sp_affine_of(&spin, sp_times(drift, rate))};
}

// Places the lanes from `first` that share one pose of the source, and returns the next lane.
static uint32_t place_lanes(sp_block *block, const sp_particle_system *system, const double *times,
                            sp_index_range lanes, const sp_scratch *scratch) {
    const sp_run *run = sp_run_of(block, system);
    const sp_birth *birth = sp_birth_of(block, system);
    const sp_entity *entity = system->record->entity;
    const double time = times[lanes.first];
    const bool burst = run->burst != SP_NO_BURST;
    const sp_changes *dry_spells =
        system->scene->fluids->dry_spells_of(system->world, system->record);
    const double still_until =
        burst ? INFINITY
              : fmin(sp_still_until(system->scene, entity, time), sp_next_change(dry_spells, time));
    const sp_source_pose source =
        burst ? system->record->bursts.items[run->burst]
              : sp_source_pose_at(system->scene, entity, time, birth->inherit != 0);
    uint32_t end = times[lanes.end - 1] < still_until ? lanes.end : lanes.first + 1;
    while (end < lanes.end && times[end] < still_until)
        end++;
    if (source.pose.placed && (burst || sp_number_at(dry_spells, time, 0) == 0)) {
        const sp_birth_transform transform = birth_transform_of(block, birth, &source);
        scratch->kernel->place(&block->lanes, &scratch->samples, &transform, lanes.first, end);
    }
    return end;
}

void sp_block_spawn(sp_block *block, const sp_particle_system *system, uint32_t end,
                    sp_scratch *scratch) {
    const uint32_t first = block->lanes.count;
    if (first >= end)
        return;
    double times[SP_LARGEST_BLOCK];
    time_births(block, system, end, times);
    const sp_birth *birth = sp_birth_of(block, system);
    const sp_shape source = sp_shape_of(&birth->source, (sp_vec3){0});
    const sp_shape velocity = sp_shape_of(&birth->velocity, birth->velocity.origin);
    scratch->kernel->sample(&source, &velocity, sp_random_key_of(block, system), first, end,
                            &scratch->samples);
    for (uint32_t lane = first; lane < end;)
        lane = place_lanes(block, system, times, (sp_index_range){lane, end}, scratch);
    block->lanes.count = end;
}

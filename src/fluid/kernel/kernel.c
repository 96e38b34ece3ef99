// The particle kernel's entry points.
#include "fluid/kernel/sampling.h"
#include "fluid/kernel/sweeps.h"

// The most steps between checks of whether a group is still awake, and between flushes of its tiny
// velocities. Both are powers of two.
enum { CHECK_PERIOD = 8, LONGEST_FLUSH_PERIOD = 64 };

// Fewer groups than this are stepped sooner one by one, in registers, than by sweeps.
enum { FEWEST_SWEPT_GROUPS = 8 };

INLINE uint32_t group_of(uint32_t lane) {
    return lane - lane % LANES;
}

static void sample(const sp_shape *source, const sp_shape *velocity, sp_random_key draws,
                   uint32_t first, uint32_t end, const sp_samples *samples) {
    const lane_random for_position = random_for(draws, FOR_POSITION);
    const lane_random for_velocity = random_for(draws, FOR_VELOCITY);
    for (uint32_t at = group_of(first); at < end; at += LANES) {
        store3(samples->position, at, sample_shape(source, &for_position, at));
        store3(samples->velocity, at, sample_shape(velocity, &for_velocity, at));
    }
}

// How long a lane waits for its birth depends on the route, so the wait must change no bit. Hence
// -0 becomes 0 here, and a tiny velocity is flushed.
static void place(const sp_lanes *lanes, const sp_samples *samples,
                  const sp_birth_transform *transform, uint32_t first, uint32_t end) {
    for (uint32_t at = group_of(first); at < end; at += LANES) {
        const mask born = within(at, first, end);
        const triple point = load3(samples->position, at);
        const triple position = apply(&transform->position, point);
        const triple velocity = plus(apply(&transform->velocity, load3(samples->velocity, at)),
                                     apply(&transform->inherited, point));
        particle_group particles = load_group(lanes, at);
        particles.position = blend3(born, plus(position, (triple){0}), particles.position);
        particles.velocity = blend3(born, flush_tiny(velocity), particles.velocity);
        particles.alive |= born;
        particles.resting &= ~born;
        store_group(lanes, at, &particles);
    }
}

// The steps between flushes: a power of two, within which drag and friction shrink a velocity by
// at most 2^-32. A flush begins each step whose number is a multiple, whatever the route.
static int32_t flush_period(const sp_conditions *conditions) {
    const float keep = 1 - conditions->duration * conditions->damping;
    const float slip = conditions->surface_count > 0 ? conditions->slip : 1;
    float decay = (keep > 0 ? keep : 1) * (slip > 0 ? slip : 1);
    int32_t period = 1;
    for (; period < LONGEST_FLUSH_PERIOD && decay > 0x1p-16F; period *= 2)
        decay *= decay;
    return period;
}

INLINE void flush_if_due(particle_group *particles, int32_t step, int32_t period) {
    if (__builtin_expect((step & (period - 1)) == 0, 0))
        particles->velocity = flush_tiny(particles->velocity);
}

// Takes the steps in which a group is still being born. Returns the first step after those.
static int32_t advance_newborn(const sp_lanes *lanes, const sp_conditions *conditions, uint32_t at,
                               int32_t from, int32_t to, int32_t period) {
    const int32_t all_born = lanes->birth_step[MIN(at + LANES, lanes->count) - 1] + 1;
    int32_t step = MAX(from, lanes->birth_step[at]);
    particle_group particles = load_group(lanes, at);
    for (; step < MIN(all_born, to); step++) {
        const euler_step partial = newborn_step(conditions, lanes, at, step);
        flush_if_due(&particles, step, period);
        take_step(&particles, conditions, &partial, GENERAL_LOOP);
    }
    store_group(lanes, at, &particles);
    return MIN(step, to);
}

INLINE int32_t advance_as(const sp_lanes *lanes, const sp_conditions *given, int32_t from,
                          int32_t to, loop_variant variant) {
    own_conditions own;
    const sp_conditions *conditions = copy_if_plain(&own, given, variant);
    const euler_step whole = euler_step_of(conditions, splat(conditions->duration));
    const bool any_newborn = lanes->birth_step[lanes->count - 1] >= from;
    const int32_t period = flush_period(given);
    const int32_t check_mask = MIN(period, CHECK_PERIOD) - 1;
    int32_t quiet_from = from;
    for (uint32_t at = 0; at < lanes->count; at += LANES) {
        int32_t step = any_newborn ? advance_newborn(lanes, given, at, from, to, period) : from;
        particle_group particles = load_group(lanes, at);
        while (step < to && any(awake(&particles))) {
            flush_if_due(&particles, step, period);
            for (const int32_t check = MIN(to, (step | check_mask) + 1); step < check; step++)
                take_step(&particles, conditions, &whole, variant);
        }
        store_group(lanes, at, &particles);
        quiet_from = MAX(quiet_from, step);
    }
    return quiet_from;
}

INLINE int32_t sweep_as(const sp_lanes *given_lanes, const sp_conditions *given, int32_t from,
                        int32_t to, loop_variant variant) {
    const sp_lanes lanes = *given_lanes; // a copy, which stores to the lanes cannot alias
    own_conditions own;
    const sp_conditions *conditions = copy_if_plain(&own, given, variant);
    const euler_step whole = euler_step_of(conditions, splat(conditions->duration));
    const int32_t period = flush_period(given);
    int32_t step = from;
    while (step < to) {
        const group_set groups = awake_groups(&lanes);
        if (!groups)
            break;
        const bool flushes = (step & (period - 1)) == 0;
        if (flushes)
            flush_groups(&lanes, groups);
        const int32_t next_flush = MIN(to, (step | (period - 1)) + 1);
        if ((flushes || step == from) && next_flush - step >= CHECK_PERIOD) {
            const int32_t clear = clear_steps(given_lanes, given, groups, next_flush - step);
            fly_groups(given_lanes, given, groups, clear);
            step += clear;
        }
        for (const int32_t check = MIN(next_flush, step + CHECK_PERIOD); step < check; step++)
            sweep(&lanes, conditions, &whole, groups, variant);
    }
    return step;
}

static loop_variant variant_of(const sp_conditions *conditions) {
    const bool surface = conditions->surface_count > 0;
    const bool sink = conditions->sink_count > 0;
    const bool plain = !conditions->moving && !conditions->ground.heights &&
                       !conditions->ground.tiled && conditions->surface_count <= 1 &&
                       conditions->sink_count <= 1 &&
                       (!surface || conditions->surfaces->kind == SP_PLANE) &&
                       (!sink || conditions->sinks->kind == SP_PLANE);
    return (loop_variant){plain, surface, sink, surface && is_level(conditions->surfaces)};
}

// These call a function whose last argument is a loop_variant, with that variant as a constant.
#define CALL_WITH_SINK(variant, sink, function, ...)                                               \
    ((variant).level     ? function(__VA_ARGS__, (loop_variant){true, true, sink, true})           \
     : (variant).surface ? function(__VA_ARGS__, (loop_variant){true, true, sink, false})          \
                         : function(__VA_ARGS__, (loop_variant){true, false, sink, false}))

#define CALL_PLAIN(variant, ...)                                                                   \
    ((variant).sink ? CALL_WITH_SINK(variant, true, __VA_ARGS__)                                   \
                    : CALL_WITH_SINK(variant, false, __VA_ARGS__))

#define CALL_VARIANT(variant, function, ...)                                                       \
    ((variant).plain ? CALL_PLAIN(variant, function, __VA_ARGS__)                                  \
                     : function(__VA_ARGS__, GENERAL_LOOP))

static int32_t advance_by_groups(const sp_lanes *lanes, const sp_conditions *conditions,
                                 int32_t from, int32_t to) {
    const loop_variant variant = variant_of(conditions);
    return CALL_VARIANT(variant, advance_as, lanes, conditions, from, to);
}

// The conditions are plain, and no particle is born in steps [from, to).
static int32_t advance_by_sweeps(const sp_lanes *lanes, const sp_conditions *conditions,
                                 int32_t from, int32_t to) {
    const loop_variant variant = variant_of(conditions);
    int32_t quiet_from = from;
    for (uint32_t first = 0; first < lanes->count; first += MOST_GROUPS * LANES) {
        const sp_lanes part = part_of(lanes, first);
        const int32_t reached = CALL_PLAIN(variant, sweep_as, &part, conditions, from, to);
        quiet_from = MAX(quiet_from, reached);
    }
    return quiet_from;
}

static int32_t advance(const sp_lanes *lanes, const sp_conditions *conditions, int32_t from,
                       int32_t to) {
    const int32_t all_born = lanes->birth_step[lanes->count - 1] + 1;
    if (all_born >= to || lanes->count < FEWEST_SWEPT_GROUPS * LANES ||
        !variant_of(conditions).plain)
        return advance_by_groups(lanes, conditions, from, to);
    if (all_born > from)
        advance_by_groups(lanes, conditions, from, all_born);
    return advance_by_sweeps(lanes, conditions, MAX(from, all_born), to);
}

// `age` is as a share of the life.
static void write_particles(const particle_group *particles, mask shown, floats age, uint32_t at,
                            sp_particle_output *output) {
    const sp_appearance *look = output->appearance;
    const lane_random for_color = random_for(output->draws, FOR_COLOR);
    const lane_random for_size = random_for(output->draws, FOR_SIZE);
    const triple born = sample_shape(&look->color, &for_color, at);
    floats color[4] = {saturate(born.x), saturate(born.y), saturate(born.z), splat(look->alpha)};
    for (int i = 0; i < 4; i++)
        color[i] += (look->last_color[i] - color[i]) * (age * look->change[i]);
    floats size = (look->size + look->size_range * uniform(&for_size, at, 0)) *
                  (1 + (look->growth - 1) * age);
    if (look->lane_appearance) {
        size = *(const floats *)(look->lane_appearance->size + at);
        color[3] = *(const floats *)(look->lane_appearance->alpha + at);
    }
    const floats variety = uniform(&for_size, at, 1);
    const triple position = plus(particles->position, (triple){0});
    const triple velocity = plus(particles->velocity, (triple){0});
    // A dead particle is written and then overwritten, as a branch would often be mispredicted.
    sp_particle *next = output->particles + output->live;
    for (int i = 0; i < LANES; i++) {
        *next = (sp_particle){{position.x[i], position.y[i], position.z[i]},
                              size[i],
                              {velocity.x[i], velocity.y[i], velocity.z[i]},
                              variety[i],
                              {color[0][i], color[1][i], color[2][i], color[3][i]}};
        next -= shown[i];
    }
    output->live = (uint32_t)(next - output->particles);
}

INLINE floats age_of(const sp_lanes *lanes, const sp_conditions *conditions,
                     const sp_particle_output *output, uint32_t at) {
    const sp_appearance *look = output->appearance;
    const ints born = *(const ints *)(lanes->birth_step + at);
    const floats steps = to_floats(output->step - born);
    const floats lag =
        *(const floats *)(lanes->birth_lag + at) + masked(born == 0, splat(look->head_start));
    const floats seconds = conditions->duration - lag;
    return saturate(steps * look->step_share + seconds * look->second_share);
}

// `counts` is the number of particles shown in each lane.
INLINE void sum_up(bounding_box box, ints counts, sp_particle_output *output) {
    box = across_lanes(box);
    const floats lows[] = {box.low.x, box.low.y, box.low.z};
    const floats highs[] = {box.high.x, box.high.y, box.high.z};
    for (int axis = 0; axis < 3; axis++) {
        output->low[axis] = lows[axis][0] + 0;
        output->high[axis] = highs[axis][0] + 0;
    }
    output->live = 0;
    for (int i = 0; i < LANES; i++)
        output->live += (uint32_t)counts[i];
}

// With `bounds_only`, no particle is newborn or written, so the loop works out no velocity.
INLINE void show_as(const sp_lanes *given_lanes, const sp_conditions *given,
                    sp_particle_output *output, bool bounds_only, loop_variant variant) {
    const sp_lanes lanes = *given_lanes;
    own_conditions own;
    const sp_conditions *conditions = copy_if_plain(&own, given, variant);
    const euler_step whole = euler_step_of(conditions, splat(conditions->duration));
    const uint32_t first = output->first;
    const uint32_t end = output->end;
    const bool any_newborn = !bounds_only && lanes.birth_step[end - 1] >= output->step;
    sp_prefetch upcoming = upcoming_of(&lanes);
    const uint32_t lines =
        (uint32_t)(upcoming.end - upcoming.next) / CACHE_LINE * LANES / (end + 1) + 1;
    bounding_box box = EMPTY_BOX;
    ints counts = {0};
    for (uint32_t at = group_of(first); at < end; at += LANES) {
        prefetch(&upcoming, lines);
        particle_group particles = load_group(&lanes, at);
        if (!variant.plain && conditions->moving)
            particles.resting = (mask){0};
        const euler_step step = any_newborn ? newborn_step(given, &lanes, at, output->step) : whole;
        take_step(&particles, conditions, &step, variant);
        mask shown = particles.alive;
        if (__builtin_expect(at < first || at + LANES > end, 0))
            shown &= within(at, first, end);
        enclose(&box, particles.position, shown);
        counts -= shown;
        if (!bounds_only && output->appearance && any(shown)) {
            const particle_group copy = particles;
            write_particles(&copy, shown, age_of(&lanes, given, output, at), at, output);
        }
    }
    sum_up(box, counts, output);
}

static void show(const sp_lanes *lanes, const sp_conditions *conditions,
                 sp_particle_output *output) {
    const loop_variant variant = variant_of(conditions);
    output->live = 0;
    if (variant.plain && !output->appearance && lanes->birth_step[output->end - 1] < output->step)
        CALL_PLAIN(variant, show_as, lanes, conditions, output, true);
    else
        CALL_VARIANT(variant, show_as, lanes, conditions, output, false);
}

const sp_kernel SP_KERNEL_NAME(sp_kernel) = {sample, place, advance, show, LANES};

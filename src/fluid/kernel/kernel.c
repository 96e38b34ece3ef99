// The particle kernel's entry points.
#include "fluid/kernel/euler.h"
#include "fluid/kernel/sampling.h"

// The most steps between checks of whether a group is still awake, and between flushes of its tiny
// velocities. Both are powers of two.
enum { CHECK_PERIOD = 8, LONGEST_FLUSH_PERIOD = 64 };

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
    const sp_conditions conditions = *given; // a copy, which stores to the lanes cannot alias
    const euler_step whole = euler_step_of(&conditions, splat(conditions.duration));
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
                take_step(&particles, variant.plain ? &conditions : given, &whole, variant);
        }
        store_group(lanes, at, &particles);
        quiet_from = MAX(quiet_from, step);
    }
    return quiet_from;
}

static loop_variant variant_of(const sp_conditions *conditions) {
    const bool surface = conditions->surface_count > 0;
    const bool sink = conditions->sink_count > 0;
    return (loop_variant){!conditions->moving && !conditions->ground.heights &&
                              !conditions->ground.tiled && conditions->surface_count <= 1 &&
                              conditions->sink_count <= 1 &&
                              (!surface || conditions->surfaces->kind == SP_PLANE) &&
                              (!sink || conditions->sinks->kind == SP_PLANE),
                          surface, sink};
}

// Calls a function whose last argument is a loop_variant, with that variant as a constant.
#define CALL_VARIANT(variant, function, ...)                                                       \
    (!(variant).plain ? function(__VA_ARGS__, GENERAL_LOOP)                                        \
     : (variant).surface                                                                           \
         ? ((variant).sink ? function(__VA_ARGS__, (loop_variant){true, true, true})               \
                           : function(__VA_ARGS__, (loop_variant){true, true, false}))             \
         : ((variant).sink ? function(__VA_ARGS__, (loop_variant){true, false, true})              \
                           : function(__VA_ARGS__, (loop_variant){true, false, false})))

static int32_t advance(const sp_lanes *lanes, const sp_conditions *conditions, int32_t from,
                       int32_t to) {
    const loop_variant variant = variant_of(conditions);
    return CALL_VARIANT(variant, advance_as, lanes, conditions, from, to);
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

static void reduce_bounds(triple low, triple high, sp_particle_output *output) {
    const floats lows[] = {low.x, low.y, low.z};
    const floats highs[] = {high.x, high.y, high.z};
    for (int axis = 0; axis < 3; axis++) {
        float smallest = INFINITY;
        float largest = -INFINITY;
        for (int i = 0; i < LANES; i++) {
            smallest = MIN(smallest, lows[axis][i]);
            largest = MAX(largest, highs[axis][i]);
        }
        output->low[axis] = smallest + 0;
        output->high[axis] = largest + 0;
    }
}

INLINE void show_as(const sp_lanes *lanes, const sp_conditions *given, sp_particle_output *output,
                    loop_variant variant) {
    const sp_conditions conditions = *given;
    const euler_step whole = euler_step_of(&conditions, splat(conditions.duration));
    const bool any_newborn = lanes->birth_step[output->end - 1] >= output->step;
    triple low = splat3(INFINITY);
    triple high = splat3(-INFINITY);
    ints counts = {0};
    for (uint32_t at = group_of(output->first); at < output->end; at += LANES) {
        if (output->upcoming)
            prefetch_group(output->upcoming, at);
        particle_group particles = load_group(lanes, at);
        if (!variant.plain && conditions.moving)
            particles.resting = (mask){0};
        const euler_step step = any_newborn ? newborn_step(given, lanes, at, output->step) : whole;
        take_step(&particles, variant.plain ? &conditions : given, &step, variant);
        const mask shown = particles.alive & within(at, output->first, output->end);
        low = blend3(shown, minimum3(particles.position, low), low);
        high = blend3(shown, maximum3(particles.position, high), high);
        counts -= shown;
        if (output->appearance && any(shown)) {
            const particle_group copy = particles;
            write_particles(&copy, shown, age_of(lanes, given, output, at), at, output);
        }
    }
    reduce_bounds(low, high, output);
    output->live = 0;
    for (int i = 0; i < LANES; i++)
        output->live += (uint32_t)counts[i];
}

static void show(const sp_lanes *lanes, const sp_conditions *conditions,
                 sp_particle_output *output) {
    const loop_variant variant = variant_of(conditions);
    output->live = 0;
    CALL_VARIANT(variant, show_as, lanes, conditions, output);
}

const sp_kernel SP_KERNEL_NAME(sp_kernel) = {sample, place, advance, show, LANES};

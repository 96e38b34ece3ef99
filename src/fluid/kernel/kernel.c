// The kernel's entry points, compiled once for each vector width.
#include "fluid/kernel/euler.h"
#include "fluid/kernel/sampling.h"

// How many steps a group takes between looks at whether any of it is still awake.
enum { STEPS_BETWEEN_LOOKS = 8 };

INLINE uint32_t group_of(uint32_t lane) {
    return lane - lane % LANES;
}

static void sample(const sp_shape *source, const sp_shape *velocity, sp_draws draws, uint32_t first,
                   uint32_t end, const sp_samples *samples) {
    const dice for_position = dice_for(draws, FOR_POSITION);
    const dice for_velocity = dice_for(draws, FOR_VELOCITY);
    for (uint32_t at = group_of(first); at < end; at += LANES) {
        store3(samples->position, at, sample_shape(source, &for_position, at));
        store3(samples->velocity, at, sample_shape(velocity, &for_velocity, at));
    }
}

// Adding 0 turns -0 into 0, so that an idle lane's bits do not depend on how long it idles.
static void place(const sp_lanes *lanes, const sp_samples *samples, const sp_placement *placement,
                  uint32_t first, uint32_t end) {
    for (uint32_t at = group_of(first); at < end; at += LANES) {
        const mask born = within(at, first, end);
        const triple spot = load3(samples->position, at);
        const triple position = apply(&placement->position, spot);
        const triple velocity = plus(apply(&placement->velocity, load3(samples->velocity, at)),
                                     apply(&placement->inherited, spot));
        group particles = load_group(lanes, at);
        particles.position = pick3(born, plus(position, (triple){0}), particles.position);
        particles.velocity = pick3(born, plus(velocity, (triple){0}), particles.velocity);
        particles.alive |= born;
        particles.resting &= ~born;
        store_group(lanes, at, &particles);
    }
}

// The steps in which a group is still being born. Returns the first step after them.
static int32_t advance_newborn(const sp_lanes *lanes, const sp_conditions *conditions, uint32_t at,
                               int32_t from, int32_t to) {
    const int32_t all_born = lanes->birth_step[MIN(at + LANES, lanes->count) - 1] + 1;
    int32_t step = MAX(from, lanes->birth_step[at]);
    group particles = load_group(lanes, at);
    for (; step < MIN(all_born, to); step++) {
        const stride ragged = ragged_stride(conditions, lanes, at, step);
        take_step(&particles, conditions, &ragged, ANY_FORM);
    }
    store_group(lanes, at, &particles);
    return MIN(step, to);
}

INLINE int32_t advance_as(const sp_lanes *lanes, const sp_conditions *given, int32_t from,
                          int32_t to, form known) {
    const sp_conditions conditions = *given; // a copy, which stores to the lanes cannot alias
    const stride whole = stride_of(&conditions, all(conditions.duration));
    const bool any_newborn = lanes->birth_step[lanes->count - 1] >= from;
    int32_t quiet_from = from;
    for (uint32_t at = 0; at < lanes->count; at += LANES) {

        int32_t step = any_newborn ? advance_newborn(lanes, given, at, from, to) : from;
        group particles = load_group(lanes, at);
        while (step < to && any(awake(&particles)))
            for (const int32_t look = MIN(to, step + STEPS_BETWEEN_LOOKS); step < look; step++)
                take_step(&particles, known.plain ? &conditions : given, &whole, known);
        store_group(lanes, at, &particles);
        quiet_from = MAX(quiet_from, step);
    }
    return quiet_from;
}

static form form_of(const sp_conditions *conditions) {
    const bool surface = conditions->surface_count > 0;
    const bool sink = conditions->sink_count > 0;
    return (form){!conditions->moving && !conditions->ground.heights &&
                      conditions->surface_count <= 1 && conditions->sink_count <= 1 &&
                      (!surface || conditions->surfaces->kind == SP_PLANE) &&
                      (!sink || conditions->sinks->kind == SP_PLANE),
                  surface, sink};
}

// Calls a function whose last argument is a form, with that form as a constant.
#define IN_FORM(known, function, ...)                                                              \
    (!(known).plain    ? function(__VA_ARGS__, ANY_FORM)                                           \
     : (known).surface ? ((known).sink ? function(__VA_ARGS__, (form){true, true, true})           \
                                       : function(__VA_ARGS__, (form){true, true, false}))         \
                       : ((known).sink ? function(__VA_ARGS__, (form){true, false, true})          \
                                       : function(__VA_ARGS__, (form){true, false, false})))

static int32_t advance(const sp_lanes *lanes, const sp_conditions *conditions, int32_t from,
                       int32_t to) {
    const form known = form_of(conditions);
    return IN_FORM(known, advance_as, lanes, conditions, from, to);
}

INLINE floats unit_range(floats v) {
    return least(most(v, all(0)), all(1));
}

// `age` is as a share of the life.
static void write_particles(const group *particles, mask shown, floats age, uint32_t at,
                            sp_showing *showing) {
    const sp_appearance *look = showing->appearance;
    const dice for_color = dice_for(showing->draws, FOR_COLOR);
    const dice for_size = dice_for(showing->draws, FOR_SIZE);
    const triple born = sample_shape(&look->color, &for_color, at);
    floats color[4] = {unit_range(born.x), unit_range(born.y), unit_range(born.z),
                       all(look->alpha)};
    for (int i = 0; i < 4; i++)
        color[i] += (look->last_color[i] - color[i]) * (age * look->change[i]);
    floats size =
        (look->size + look->size_range * draw(&for_size, at, 0)) * (1 + (look->growth - 1) * age);
    if (look->outfits) {
        size = *(const floats *)(look->outfits->size + at);
        color[3] = *(const floats *)(look->outfits->alpha + at);
    }
    const floats variety = draw(&for_size, at, 1);
    const triple position = plus(particles->position, (triple){0});
    const triple velocity = plus(particles->velocity, (triple){0});
    // The dead are written and then written over, as a branch on them would often be guessed wrong.
    sp_particle *next = showing->particles + showing->live;
    for (int i = 0; i < LANES; i++) {
        *next = (sp_particle){{position.x[i], position.y[i], position.z[i]},
                              size[i],
                              {velocity.x[i], velocity.y[i], velocity.z[i]},
                              variety[i],
                              {color[0][i], color[1][i], color[2][i], color[3][i]}};
        next -= shown[i];
    }
    showing->live = (uint32_t)(next - showing->particles);
}

INLINE floats age_of(const sp_lanes *lanes, const sp_conditions *conditions,
                     const sp_showing *showing, uint32_t at) {
    const sp_appearance *look = showing->appearance;
    const ints born = *(const ints *)(lanes->birth_step + at);
    const floats steps = to_floats(showing->step - born);
    const floats lag =
        *(const floats *)(lanes->birth_lag + at) + only(born == 0, all(look->head_start));
    const floats seconds = conditions->duration - lag;
    return unit_range(steps * look->step_share + seconds * look->second_share);
}

static void reduce_bounds(triple low, triple high, sp_showing *showing) {
    const floats lows[] = {low.x, low.y, low.z};
    const floats highs[] = {high.x, high.y, high.z};
    for (int axis = 0; axis < 3; axis++) {
        float smallest = INFINITY;
        float largest = -INFINITY;
        for (int i = 0; i < LANES; i++) {
            smallest = MIN(smallest, lows[axis][i]);
            largest = MAX(largest, highs[axis][i]);
        }
        showing->low[axis] = smallest + 0;
        showing->high[axis] = largest + 0;
    }
}

INLINE void show_as(const sp_lanes *lanes, const sp_conditions *given, sp_showing *showing,
                    form known) {
    const sp_conditions conditions = *given;
    const stride whole = stride_of(&conditions, all(conditions.duration));
    const bool any_newborn = lanes->birth_step[showing->end - 1] >= showing->step;
    triple low = {all(INFINITY), all(INFINITY), all(INFINITY)};
    triple high = scaled(low, all(-1));
    ints counts = {0};
    for (uint32_t at = group_of(showing->first); at < showing->end; at += LANES) {
        if (showing->upcoming)
            prefetch_group(showing->upcoming, at);
        group particles = load_group(lanes, at);
        if (!known.plain && conditions.moving)
            particles.resting = (mask){0};
        const stride step = any_newborn ? ragged_stride(given, lanes, at, showing->step) : whole;
        take_step(&particles, known.plain ? &conditions : given, &step, known);
        const mask shown = particles.alive & within(at, showing->first, showing->end);
        const triple here = particles.position;
        low = pick3(
            shown, (triple){least(here.x, low.x), least(here.y, low.y), least(here.z, low.z)}, low);
        high =
            pick3(shown, (triple){most(here.x, high.x), most(here.y, high.y), most(here.z, high.z)},
                  high);
        counts -= shown;
        if (showing->appearance && any(shown)) {
            const group copy = particles;
            write_particles(&copy, shown, age_of(lanes, given, showing, at), at, showing);
        }
    }
    reduce_bounds(low, high, showing);
    showing->live = 0;
    for (int i = 0; i < LANES; i++)
        showing->live += (uint32_t)counts[i];
}

static void show(const sp_lanes *lanes, const sp_conditions *conditions, sp_showing *showing) {
    const form known = form_of(conditions);
    showing->live = 0;
    IN_FORM(known, show_as, lanes, conditions, showing);
}

const sp_kernel SP_KERNEL_NAME(sp_kernel) = {sample, place, advance, show, LANES};

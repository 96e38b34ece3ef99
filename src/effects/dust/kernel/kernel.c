// The dust kernel's entry points.
#include "effects/dust/kernel/births.h"

#define GUST_SECONDS 4.0F // the age at which a gust has lost half its speed
#define JITTER 0.15F      // metres a second, drawn afresh for each step
#define CLODS 0.5F        // the share of stones that break into dust where they land
#define SETTLING_IN 0.6F  // seconds for which new dust may graze the ground
#define CLIFF 0.5F        // metres; a grain that meets a rise this high in one step is gone

#define STONE_DIAMETER 0.003F // in metres, for each unit of size
#define OPACITY 0.4F
#define APPEARING 0.12F // seconds

INLINE triple air_around(const sp_dust_block *grains, uint32_t at, floats age, triple drawn,
                         const float wind[3]) {
    const triple gust =
        scaled(vector_of(grains, SP_GRAIN_GUST, at), GUST_SECONDS / (GUST_SECONDS + age));
    return plus(plus(triple_of(wind), gust), scaled(drawn, splat(JITTER)));
}

INLINE triple step_vortex(const sp_dust_block *grains, uint32_t at, const grain_group *dust,
                          mask in_vortex, triple air, triple drawn) {
    vortex whirl = {.centre = vector_of(grains, SP_VORTEX_CENTRE, at),
                    .axis = vector_of(grains, SP_VORTEX_AXIS, at),
                    .core = *grain_array(grains, SP_VORTEX_CORE, at),
                    .swirl = *grain_array(grains, SP_VORTEX_SWIRL, at),
                    .advance = *grain_array(grains, SP_VORTEX_ADVANCE, at),
                    .vigour = *grain_array(grains, SP_VORTEX_VIGOUR, at)};
    const triple velocity = velocity_in_vortex(dust, &whirl, air, drawn);
    store_vector_masked(grains, SP_VORTEX_CENTRE, at, in_vortex, whirl.centre);
    store_masked(grain_array(grains, SP_VORTEX_SWIRL, at), in_vortex, whirl.swirl);
    store_masked(grain_array(grains, SP_VORTEX_ADVANCE, at), in_vortex, whirl.advance);
    return velocity;
}

// A stone spends its life in the second stage, and the dust of a broken clod starts there.
INLINE triple velocity_by_stages(const sp_dust_block *grains, uint32_t at, const grain_group *dust,
                                 triple air, triple drawn, const float gravity[3]) {
    const mask stone = is_stone(dust->size);
    const mask coasting = stone | (dust->age < momentum_ends(dust));
    triple velocity = drift_velocity(dust, air, gravity);
    if (!any(coasting))
        return velocity;
    velocity = blend3(coasting, velocity_by_momentum(dust, air, gravity), velocity);
    const mask in_vortex =
        ~stone & (dust->age < vortex_ends(dust)) & (*grain_array(grains, SP_GRAIN_BROKEN, at) == 0);
    if (any(in_vortex))
        velocity =
            blend3(in_vortex, step_vortex(grains, at, dust, in_vortex, air, drawn), velocity);
    return velocity;
}

// The stones that landed in the last step bounce, and those that are clods break into dust.
INLINE void bounce_stones(const sp_dust_block *grains, uint32_t at, grain_group *dust,
                          const sp_dust_environment *environment) {
    const floats speed = *grain_array(grains, SP_STONE_REBOUND, at);
    const mask landed = is_stone(dust->size) & (speed >= 0);
    if (!any(landed))
        return;
    const triple bounced = {dust->velocity.x * environment->slip, speed,
                            dust->velocity.z * environment->slip};
    dust->velocity = blend3(landed, bounced, dust->velocity);
    const lane_random for_kind = random_for(grains->draws, FOR_GRAIN);
    const mask breaks = landed & (uniform(&for_kind, at, 2) < CLODS);
    *grain_array(grains, SP_GRAIN_SIZE, at) = dust->size = blend(breaks, splat(1), dust->size);
    *grain_array(grains, SP_GRAIN_MASS, at) = dust->mass = blend(breaks, splat(1), dust->mass);
    store_masked(grain_array(grains, SP_GRAIN_BROKEN, at), breaks, dust->age);
    floats *life = grain_array(grains, SP_GRAIN_LIFE, at);
    store_masked(life, breaks, maximum(*life, splat(environment->life / 2)));
}

// Bends a step that would end below the ground to end at its surface, where a stone bounces and
// dust starts to fade. Returns the lanes that hit a cliff.
INLINE mask collide_with_ground(const sp_dust_block *grains, uint32_t at, grain_group *dust,
                                const sp_dust_environment *environment) {
    const mask stone = is_stone(dust->size);
    const triple end = plus(dust->position, scaled(dust->velocity, splat(STEP)));
    floats floor = ground_under(&environment->ground, (triple){end.x, end.y - 2 * CLEARANCE, end.z},
                                *(const ints *)(grains->lanes->status + at) > SP_DEAD);
    if (any(stone))
        floor = blend(stone, maximum(floor, *grain_array(grains, SP_STONE_DECK, at)), floor);
    const floats rise = floor + CLEARANCE - dust->position.y;
    const mask touches = dust->velocity.y * STEP < rise;
    if (any(stone))
        store_masked(grain_array(grains, SP_STONE_REBOUND, at), stone,
                     blend(touches, environment->restitution * maximum(-dust->velocity.y, splat(0)),
                           splat(-1)));
    if (!any(touches))
        return touches;
    floats *life = grain_array(grains, SP_GRAIN_LIFE, at);
    const mask fades =
        touches & ~stone & (dust->age > *grain_array(grains, SP_GRAIN_BROKEN, at) + SETTLING_IN);
    store_masked(life, fades, minimum(*life, maximum(dust->age + FADING, splat(SHORTEST_LIFE))));
    dust->velocity.y = blend(touches, rise * (1 / STEP), dust->velocity.y);
    return touches & (rise > CLIFF);
}

// No velocity needs a flush: the jitter keeps every component from decaying towards zero.
static void set_velocities(sp_dust_block grains, const sp_dust_environment *given) {
    const sp_dust_environment environment =
        *given; // a copy, which stores to the lanes cannot alias
    const sp_lanes *lanes = grains.lanes;
    const lane_random for_step = random_for(grains.draws, FOR_STEPS + grains.step);
    for (uint32_t at = 0; at < lanes->count; at += LANES) {
        prefetch_arrays(&grains, SP_VORTEX_CENTRE, at);
        ints *status = (ints *)(lanes->status + at);
        if (!any(*status > SP_DEAD))
            continue;
        grain_group dust = {load3(lanes->position, at), load3(lanes->velocity, at),
                            *grain_array(&grains, SP_GRAIN_SIZE, at),
                            *grain_array(&grains, SP_GRAIN_MASS, at), grain_age(&grains, at)};
        if (any(is_stone(dust.size)))
            bounce_stones(&grains, at, &dust, &environment);
        const triple drawn = uniform_vector(&for_step, at);
        const triple air = air_around(&grains, at, dust.age, drawn, environment.wind);
        dust.velocity =
            environment.model == SP_DUST_FORCES
                ? velocity_by_forces(&dust, air, &environment)
                : velocity_by_stages(&grains, at, &dust, air, drawn, environment.gravity);
        const mask lost = collide_with_ground(&grains, at, &dust, &environment);
        store3(lanes->velocity, at, dust.velocity);
        *status &= ~(lost | (dust.age + 0.999F * STEP > *grain_array(&grains, SP_GRAIN_LIFE, at)));
    }
}

// A puff spreads as the square root of its age, like a diffusing cloud, and thins meanwhile.
static void set_appearance(sp_dust_block grains, const sp_puff_parameters *given,
                           const sp_lane_appearance *lane_appearance) {
    const sp_puff_parameters look = *given;
    for (uint32_t at = 0; at < grains.lanes->count; at += LANES) {
        prefetch_arrays(&grains, SP_GRAIN_MASS, at);
        const floats age = grain_age(&grains, at) + look.elapsed;
        const floats aloft = age - *grain_array(&grains, SP_GRAIN_BROKEN, at);
        const floats spread = square_root(saturate(aloft * (1 / look.life)));
        const floats first_size = *grain_array(&grains, SP_GRAIN_PUFF, at);
        const floats left = *grain_array(&grains, SP_GRAIN_LIFE, at) - age;
        const floats presence = saturate(minimum(aloft * (1 / APPEARING), left * (1 / FADING)));
        const floats alpha =
            OPACITY * presence * between(look.alpha, look.last_alpha, spread * (2 - spread));
        const floats size = *grain_array(&grains, SP_GRAIN_SIZE, at);
        *(floats *)(lane_appearance->size + at) = blend(
            is_stone(size), STONE_DIAMETER * size, first_size * between(1, look.growth, spread));
        *(floats *)(lane_appearance->alpha + at) = blend(is_stone(size), splat(1), alpha);
    }
}

const sp_dust_kernel SP_KERNEL_NAME(sp_dust_kernel) = {emit_grains, set_velocities, set_appearance};

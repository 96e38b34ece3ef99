// The kernel's entry points, compiled once for each vector width.
#include "effects/dust/kernel/births.h"

#define GUST_SECONDS 4.0F // after which a gust has lost half its speed
#define JITTER 0.15F      // metres a second, drawn afresh for each step
#define CLODS 0.5F        // the share of stones that break into dust where they land
#define SETTLING_IN 0.6F  // seconds for which new dust may graze the ground
#define CLIFF 0.5F        // metres; a grain that meets a rise this high in one step is gone

#define STONE_DIAMETER 0.003F // in metres, for each unit of size
#define OPACITY 0.4F
#define APPEARING 0.12F // seconds

INLINE triple air_around(const sp_grains *grains, uint32_t at, floats age, triple drawn,
                         const float wind[3]) {
    const triple gust =
        scaled(vector_of(grains, SP_GRAIN_GUST, at), GUST_SECONDS / (GUST_SECONDS + age));
    return plus(plus(triple_of(wind), gust), scaled(drawn, all(JITTER)));
}

INLINE triple whirl_on(const sp_grains *grains, uint32_t at, const grain *dust, mask whirling,
                       triple air, triple drawn) {
    vortex whirl = {.centre = vector_of(grains, SP_VORTEX_CENTRE, at),
                    .axis = vector_of(grains, SP_VORTEX_AXIS, at),
                    .core = *array_of(grains, SP_VORTEX_CORE, at),
                    .swirl = *array_of(grains, SP_VORTEX_SWIRL, at),
                    .advance = *array_of(grains, SP_VORTEX_ADVANCE, at),
                    .vigour = *array_of(grains, SP_VORTEX_VIGOUR, at)};
    const triple velocity = velocity_in_vortex(dust, &whirl, air, drawn);
    put_vector(grains, SP_VORTEX_CENTRE, at, whirling, whirl.centre);
    put(array_of(grains, SP_VORTEX_SWIRL, at), whirling, whirl.swirl);
    put(array_of(grains, SP_VORTEX_ADVANCE, at), whirling, whirl.advance);
    return velocity;
}

// A stone spends its life in the second stage, and the dust of a broken clod starts there.
INLINE triple velocity_by_stages(const sp_grains *grains, uint32_t at, const grain *dust,
                                 triple air, triple drawn, const float gravity[3]) {
    const mask stone = is_stone(dust->size);
    const mask coasting = stone | (dust->age < momentum_ends(dust));
    triple velocity = velocity_adrift(dust, air, gravity);
    if (!any(coasting))
        return velocity;
    velocity = pick3(coasting, velocity_by_momentum(dust, air, gravity), velocity);
    const mask whirling =
        ~stone & (dust->age < vortex_ends(dust)) & (*array_of(grains, SP_GRAIN_BROKEN, at) == 0);
    if (any(whirling))
        velocity = pick3(whirling, whirl_on(grains, at, dust, whirling, air, drawn), velocity);
    return velocity;
}

// The stones that came down in the last step bounce, and the clods among them turn into dust.
INLINE void rebound(const sp_grains *grains, uint32_t at, grain *dust,
                    const sp_surroundings *around) {
    const floats speed = *array_of(grains, SP_STONE_REBOUND, at);
    const mask landed = is_stone(dust->size) & (speed >= 0);
    if (!any(landed))
        return;
    const triple bounced = {dust->velocity.x * around->slip, speed,
                            dust->velocity.z * around->slip};
    dust->velocity = pick3(landed, bounced, dust->velocity);
    const dice for_kind = dice_for(grains->draws, FOR_GRAIN);
    const mask breaks = landed & (draw(&for_kind, at, 2) < CLODS);
    *array_of(grains, SP_GRAIN_SIZE, at) = dust->size = pick(breaks, all(1), dust->size);
    *array_of(grains, SP_GRAIN_MASS, at) = dust->mass = pick(breaks, all(1), dust->mass);
    put(array_of(grains, SP_GRAIN_BROKEN, at), breaks, dust->age);
    floats *life = array_of(grains, SP_GRAIN_LIFE, at);
    put(life, breaks, most(*life, all(around->life / 2)));
}

// Bends a step that would end in the ground to end on it. There a stone bounces and dust starts to
// fade. Returns the lanes that are lost in it.
INLINE mask meet_ground(const sp_grains *grains, uint32_t at, grain *dust,
                        const sp_surroundings *around) {
    const mask stone = is_stone(dust->size);
    const triple end = plus(dust->position, scaled(dust->velocity, all(STEP)));
    floats floor = ground_under(&around->ground, end);
    if (any(stone))
        floor = pick(stone, most(floor, *array_of(grains, SP_STONE_DECK, at)), floor);
    const floats rise = floor + CLEARANCE - dust->position.y;
    const mask touches = dust->velocity.y * STEP < rise;
    if (any(stone))
        put(array_of(grains, SP_STONE_REBOUND, at), stone,
            pick(touches, around->restitution * most(-dust->velocity.y, all(0)), all(-1)));
    if (!any(touches))
        return touches;
    floats *life = array_of(grains, SP_GRAIN_LIFE, at);
    const mask fades =
        touches & ~stone & (dust->age > *array_of(grains, SP_GRAIN_BROKEN, at) + SETTLING_IN);
    put(life, fades, least(*life, most(dust->age + FADING, all(SHORTEST_LIFE))));
    dust->velocity.y = pick(touches, rise * (1 / STEP), dust->velocity.y);
    return touches & (rise > CLIFF);
}

static void steer(sp_grains grains, const sp_surroundings *given) {
    const sp_surroundings around = *given; // a copy, which stores to the lanes cannot alias
    const sp_lanes *lanes = grains.lanes;
    const dice for_step = dice_for(grains.draws, FOR_STEPS + grains.step);
    for (uint32_t at = 0; at < lanes->count; at += LANES) {
        prefetch_arrays(&grains, SP_VORTEX_CENTRE, at);
        ints *status = (ints *)(lanes->status + at);
        if (!any(*status > SP_DEAD))
            continue;
        grain dust = {load3(lanes->position, at), load3(lanes->velocity, at),
                      *array_of(&grains, SP_GRAIN_SIZE, at), *array_of(&grains, SP_GRAIN_MASS, at),
                      grain_age(&grains, at)};
        if (any(is_stone(dust.size)))
            rebound(&grains, at, &dust, &around);
        const triple drawn = draw_vector(&for_step, at);
        const triple air = air_around(&grains, at, dust.age, drawn, around.wind);
        dust.velocity = around.model == SP_DUST_FORCES
                            ? velocity_by_forces(&dust, air, &around)
                            : velocity_by_stages(&grains, at, &dust, air, drawn, around.gravity);
        const mask lost = meet_ground(&grains, at, &dust, &around);
        store3(lanes->velocity, at, dust.velocity);
        *status &= ~(lost | (dust.age + 0.999F * STEP > *array_of(&grains, SP_GRAIN_LIFE, at)));
    }
}

INLINE floats up_to_one(floats v) {
    return least(most(v, all(0)), all(1));
}

// A puff spreads as the root of its age, as a diffusing cloud does, and thins as it spreads.
static void dress(sp_grains grains, const sp_puffing *given, const sp_outfits *outfits) {
    const sp_puffing look = *given;
    for (uint32_t at = 0; at < grains.lanes->count; at += LANES) {
        prefetch_arrays(&grains, SP_GRAIN_MASS, at);
        const floats age = grain_age(&grains, at) + look.elapsed;
        const floats aloft = age - *array_of(&grains, SP_GRAIN_BROKEN, at);
        const floats spread = root(up_to_one(aloft * (1 / look.life)));
        const floats first_size = *array_of(&grains, SP_GRAIN_PUFF, at);
        const floats left = *array_of(&grains, SP_GRAIN_LIFE, at) - age;
        const floats presence = up_to_one(least(aloft * (1 / APPEARING), left * (1 / FADING)));
        const floats alpha =
            OPACITY * presence * between(look.alpha, look.last_alpha, spread * (2 - spread));
        const floats size = *array_of(&grains, SP_GRAIN_SIZE, at);
        *(floats *)(outfits->size + at) = pick(is_stone(size), STONE_DIAMETER * size,
                                               first_size * between(1, look.growth, spread));
        *(floats *)(outfits->alpha + at) = pick(is_stone(size), all(1), alpha);
    }
}

const sp_dust_kernel SP_KERNEL_NAME(sp_dust_kernel) = {raise_grains, steer, dress};

// Where grains are raised, and how they start out.
#pragma once

#include "effects/dust/kernel/stages.h"
#include "fluid/kernel/heightfield.h"

// The least height of a grain's centre above the ground, in metres.
#define CLEARANCE 0.02F

// Shares of the births. The rest are thrown from behind the rear wheels.
#define FROM_FRONT_WHEELS 0.15F
#define FROM_THE_WAKE 0.25F
#define STONES 0.08F // of the usual soil; coarser soil has more

INLINE triple along_wake(const sp_wake *wake, floats forward, floats up, floats right) {
    return plus(plus(scaled(triple_of(wake->forward), forward), scaled(triple_of(wake->up), up)),
                scaled(triple_of(wake->right), right));
}

// Which grains are stones, and which part of the vehicle each grain comes from.
typedef struct grain_kinds {
    mask stone, lifted, front, left;
} grain_kinds;

INLINE grain_kinds draw_kinds(const lane_random *random, uint32_t at, float coarseness) {
    const floats source = uniform(random, at, 0);
    return (grain_kinds){.stone = source > 1 - STONES * coarseness * coarseness,
                         .lifted = source < FROM_THE_WAKE,
                         .front = (source >= FROM_THE_WAKE) &
                                  (source < FROM_THE_WAKE + FROM_FRONT_WHEELS),
                         .left = uniform(random, at, 1) < 0.5F};
}

// One step's births are spread over the ground that the step covered.
INLINE triple birth_position(const sp_wake *wake, const grain_kinds *kind, float length,
                             const lane_random *random, uint32_t at) {
    const floats spread = blend(kind->lifted, splat(wake->height), splat(0)) + wake->speed * STEP;
    const floats forward =
        masked(~kind->lifted, blend(kind->front, splat(0.72F * length), splat(0.1F * length))) -
        spread * uniform(random, at, 0);
    const floats up = wake->height * between(-0.48F, -0.38F, uniform(random, at, 1));
    const floats out = uniform(random, at, 2);
    const floats right = wake->width * blend(kind->lifted, 0.4F * out, between(0.3F, 0.5F, out));
    return plus(triple_of(wake->centre),
                along_wake(wake, forward, up, negate_where(kind->left, right)));
}

// Even at a crawl the air is stirred enough to keep dust up, so the count stays true to the speed.
static inline float mixing_speed(const sp_wake *wake) {
    return MAX(wake->speed, 4);
}

INLINE triple first_velocity(const sp_wake *wake, const grain_kinds *kind,
                             const lane_random *random, uint32_t at) {
    const floats forward = wake->speed * between(-0.1F, 0.3F, uniform(random, at, 0));
    const floats up = blend(kind->stone, splat(1.3F * sqrtf(wake->speed)),
                            splat(0.8F * sqrtf(mixing_speed(wake)))) *
                      between(0.3F, 1.0F, uniform(random, at, 1));
    const floats right = masked(~kind->lifted, 0.12F * wake->speed * uniform(random, at, 2));
    return along_wake(wake, forward, up, negate_where(kind->left, right));
}

// Turbulence grows with the vehicle's speed and height, and on average lifts the dust.
INLINE triple first_gust(const sp_wake *wake, const float eddy[3], triple drawn) {
    const triple mixed = plus(scaled(triple_of(eddy), splat(0.8F)), scaled(drawn, splat(0.8F)));
    return scaled((triple){mixed.x, 0.75F * mixed.y + 0.3F, mixed.z},
                  splat(0.032F * (mixing_speed(wake) + 4) * sqrtf(wake->height)));
}

// The size comes from the random number that the frame gives as the particle's `variety`.
INLINE void set_properties(const sp_dust_block *grains, uint32_t at, mask born, mask stone,
                           const sp_dust_emission *emission, float life) {
    const lane_random for_size = random_for(grains->draws, FOR_SIZE);
    const floats rank = uniform(&for_size, at, 1);
    const floats size = blend(stone, between(SMALLEST_STONE, 3 * SMALLEST_STONE, rank * rank),
                              emission->coarseness * between(0.7F, 1.5F, rank));
    const floats density = between(0.8F, 1.2F, uniform(&for_size, at, 2));
    const floats wanted = masked(~stone, life * between(0.9F, 1, uniform(&for_size, at, 3)));
    store_masked(grain_array(grains, SP_GRAIN_SIZE, at), born, size);
    store_masked(grain_array(grains, SP_GRAIN_MASS, at), born, density * size * size * size);
    store_masked(grain_array(grains, SP_GRAIN_LIFE, at), born,
                 maximum(wanted, splat(MIN(life, SHORTEST_LIFE))));
    store_masked(grain_array(grains, SP_GRAIN_PUFF, at), born,
                 between(emission->puff, emission->largest_puff, uniform(&for_size, at, 0)));
    store_masked(grain_array(grains, SP_GRAIN_BROKEN, at), born, splat(0));
}

// Each side's vortex rises on the outside and curls in over the top.
INLINE void start_vortex(const sp_dust_block *grains, uint32_t at, mask born, const sp_wake *wake,
                         mask left, triple velocity) {
    const floats swirl = 1.4F * dot(velocity, triple_of(wake->up));
    store_vector_masked(grains, SP_VORTEX_CENTRE, at, born, triple_of(wake->centre));
    store_vector_masked(grains, SP_VORTEX_AXIS, at, born, triple_of(wake->forward));
    store_masked(grain_array(grains, SP_VORTEX_SWIRL, at), born, negate_where(~left, swirl));
    store_masked(grain_array(grains, SP_VORTEX_ADVANCE, at), born,
                 dot(velocity, triple_of(wake->forward)) + 0.15F * wake->speed);
    store_masked(grain_array(grains, SP_VORTEX_CORE, at), born, splat(wake->height / 2));
    store_masked(grain_array(grains, SP_VORTEX_VIGOUR, at), born, splat(vigour_of(wake)));
}

// A vehicle well above the ground is on a road that the terrain does not know of.
INLINE void start_stones(const sp_dust_block *grains, uint32_t at, mask stone, const sp_wake *wake,
                         floats ground) {
    const floats road = splat(wake->centre[1] - wake->up[1] * wake->height / 2);
    store_masked(grain_array(grains, SP_STONE_REBOUND, at), stone, splat(-1));
    store_masked(grain_array(grains, SP_STONE_DECK, at), stone,
                 blend(road > ground + 1, road, splat(-INFINITY)));
}

INLINE void start_particles(const sp_dust_block *grains, uint32_t at, mask born, triple position,
                            triple velocity) {
    const sp_lanes *lanes = grains->lanes;
    ints *status = (ints *)(lanes->status + at);
    ints *birth_step = (ints *)(lanes->birth_step + at);
    store3(lanes->position, at, blend3(born, position, load3(lanes->position, at)));
    store3(lanes->velocity, at, blend3(born, velocity, load3(lanes->velocity, at)));
    *status |= born & (SP_ALIVE | SP_AWAKE);
    *birth_step = (born & (grains->step - 1)) | (~born & *birth_step);
}

static void emit_grains(sp_dust_block grains, const sp_dust_environment *environment,
                        const sp_dust_emission *emission) {
    const sp_wake *wake = &environment->wake;
    const lane_random for_kind = random_for(grains.draws, FOR_GRAIN);
    const lane_random for_position = random_for(grains.draws, FOR_POSITION);
    const lane_random for_velocity = random_for(grains.draws, FOR_VELOCITY);
    const lane_random for_gust = random_for(grains.draws, FOR_GUST);
    const uint32_t first = grains.lanes->count;
    for (uint32_t at = first - first % LANES; at < emission->end; at += LANES) {
        const mask born = within(at, first, emission->end);
        const grain_kinds kind = draw_kinds(&for_kind, at, emission->coarseness);
        triple position = birth_position(wake, &kind, emission->length, &for_position, at);
        const floats ground = ground_under(
            &environment->ground, (triple){position.x, splat(-INFINITY), position.z}, born);
        position.y = maximum(position.y, ground + CLEARANCE);
        const triple velocity = first_velocity(wake, &kind, &for_velocity, at);
        start_particles(&grains, at, born, position, velocity);
        set_properties(&grains, at, born, kind.stone, emission, environment->life);
        store_vector_masked(&grains, SP_GRAIN_GUST, at, born,
                            first_gust(wake, emission->eddy, uniform_vector(&for_gust, at)));
        start_vortex(&grains, at, born, wake, kind.left, velocity);
        start_stones(&grains, at, born & kind.stone, wake, ground);
    }
}

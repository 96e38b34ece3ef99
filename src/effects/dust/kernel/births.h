// Where grains are raised, and how they start out.
#pragma once

#include "effects/dust/kernel/stages.h"
#include "fluid/kernel/relief.h"

// No grain's centre comes closer to the ground, in metres.
#define CLEARANCE 0.02F

// Shares of the births. The rest are thrown from behind the rear wheels.
#define FROM_FRONT_WHEELS 0.15F
#define FROM_THE_WAKE 0.25F
#define STONES 0.08F // of the usual soil; coarser soil has more

INLINE triple along_wake(const sp_wake *wake, floats forward, floats up, floats right) {
    return plus(plus(scaled(triple_of(wake->forward), forward), scaled(triple_of(wake->up), up)),
                scaled(triple_of(wake->right), right));
}

// Which grains are stones, and which side of the vehicle each comes from.
typedef struct kinds {
    mask stone, lifted, front, left;
} kinds;

INLINE kinds draw_kinds(const dice *die, uint32_t at, float coarseness) {
    const floats source = draw(die, at, 0);
    return (kinds){.stone = source > 1 - STONES * coarseness * coarseness,
                   .lifted = source < FROM_THE_WAKE,
                   .front =
                       (source >= FROM_THE_WAKE) & (source < FROM_THE_WAKE + FROM_FRONT_WHEELS),
                   .left = draw(die, at, 1) < 0.5F};
}

// One step's births are spread over the ground that the step covered.
INLINE triple birthplace(const sp_wake *wake, const kinds *kind, float length, const dice *die,
                         uint32_t at) {
    const floats spread = pick(kind->lifted, all(wake->height), all(0)) + wake->speed * STEP;
    const floats forward =
        only(~kind->lifted, pick(kind->front, all(0.72F * length), all(0.1F * length))) -
        spread * draw(die, at, 0);
    const floats up = wake->height * between(-0.48F, -0.38F, draw(die, at, 1));
    const floats out = draw(die, at, 2);
    const floats right = wake->width * pick(kind->lifted, 0.4F * out, between(0.3F, 0.5F, out));
    return plus(triple_of(wake->centre),
                along_wake(wake, forward, up, negate_where(kind->left, right)));
}

// Even at a crawl the air is stirred enough to keep dust up, so the count stays true to the speed.
static inline float stirring_of(const sp_wake *wake) {
    return MAX(wake->speed, 4);
}

INLINE triple first_velocity(const sp_wake *wake, const kinds *kind, const dice *die, uint32_t at) {
    const floats forward = wake->speed * between(-0.1F, 0.3F, draw(die, at, 0));
    const floats up =
        pick(kind->stone, all(1.3F * sqrtf(wake->speed)), all(0.8F * sqrtf(stirring_of(wake)))) *
        between(0.3F, 1.0F, draw(die, at, 1));
    const floats right = only(~kind->lifted, 0.12F * wake->speed * draw(die, at, 2));
    return along_wake(wake, forward, up, negate_where(kind->left, right));
}

// Turbulence grows with the vehicle's speed and height, and on the whole it lifts.
INLINE triple first_gust(const sp_wake *wake, const float eddy[3], triple drawn) {
    const triple mixed = plus(scaled(triple_of(eddy), all(0.8F)), scaled(drawn, all(0.8F)));
    return scaled((triple){mixed.x, 0.75F * mixed.y + 0.3F, mixed.z},
                  all(0.032F * (stirring_of(wake) + 4) * sqrtf(wake->height)));
}

// The size comes from the draw that the frame gives as the particle's `variety`.
INLINE void give_substance(const sp_grains *grains, uint32_t at, mask born, mask stone,
                           const sp_raising *raising, float life) {
    const dice for_size = dice_for(grains->draws, FOR_SIZE);
    const floats rank = draw(&for_size, at, 1);
    const floats size = pick(stone, between(SMALLEST_STONE, 3 * SMALLEST_STONE, rank * rank),
                             raising->coarseness * between(0.7F, 1.5F, rank));
    const floats density = between(0.8F, 1.2F, draw(&for_size, at, 2));
    const floats wanted = only(~stone, life * between(0.9F, 1, draw(&for_size, at, 3)));
    put(array_of(grains, SP_GRAIN_SIZE, at), born, size);
    put(array_of(grains, SP_GRAIN_MASS, at), born, density * size * size * size);
    put(array_of(grains, SP_GRAIN_LIFE, at), born, most(wanted, all(MIN(life, SHORTEST_LIFE))));
    put(array_of(grains, SP_GRAIN_PUFF, at), born,
        between(raising->puff, raising->largest_puff, draw(&for_size, at, 0)));
    put(array_of(grains, SP_GRAIN_BROKEN, at), born, all(0));
}

// Each side's vortex rises on the outside and curls in over the top.
INLINE void start_vortex(const sp_grains *grains, uint32_t at, mask born, const sp_wake *wake,
                         mask left, triple velocity) {
    const floats swirl = 1.4F * dot(velocity, triple_of(wake->up));
    put_vector(grains, SP_VORTEX_CENTRE, at, born, triple_of(wake->centre));
    put_vector(grains, SP_VORTEX_AXIS, at, born, triple_of(wake->forward));
    put(array_of(grains, SP_VORTEX_SWIRL, at), born, negate_where(~left, swirl));
    put(array_of(grains, SP_VORTEX_ADVANCE, at), born,
        dot(velocity, triple_of(wake->forward)) + 0.15F * wake->speed);
    put(array_of(grains, SP_VORTEX_CORE, at), born, all(wake->height / 2));
    put(array_of(grains, SP_VORTEX_VIGOUR, at), born, all(vigour_of(wake)));
}

// A vehicle well above the ground is on a road that the terrain does not know of.
INLINE void start_stones(const sp_grains *grains, uint32_t at, mask stone, const sp_wake *wake,
                         floats ground) {
    const floats road = all(wake->centre[1] - wake->up[1] * wake->height / 2);
    put(array_of(grains, SP_STONE_REBOUND, at), stone, all(-1));
    put(array_of(grains, SP_STONE_DECK, at), stone, pick(road > ground + 1, road, all(-INFINITY)));
}

INLINE void bring_to_life(const sp_grains *grains, uint32_t at, mask born, triple position,
                          triple velocity) {
    const sp_lanes *lanes = grains->lanes;
    ints *status = (ints *)(lanes->status + at);
    ints *birth_step = (ints *)(lanes->birth_step + at);
    store3(lanes->position, at, pick3(born, position, load3(lanes->position, at)));
    store3(lanes->velocity, at, pick3(born, velocity, load3(lanes->velocity, at)));
    *status |= born & (SP_ALIVE | SP_AWAKE);
    *birth_step = (born & (grains->step - 1)) | (~born & *birth_step);
}

static void raise_grains(sp_grains grains, const sp_surroundings *around,
                         const sp_raising *raising) {
    const sp_wake *wake = &around->wake;
    const dice for_kind = dice_for(grains.draws, FOR_GRAIN);
    const dice for_position = dice_for(grains.draws, FOR_POSITION);
    const dice for_velocity = dice_for(grains.draws, FOR_VELOCITY);
    const dice for_gust = dice_for(grains.draws, FOR_GUST);
    const uint32_t first = grains.lanes->count;
    for (uint32_t at = first - first % LANES; at < raising->end; at += LANES) {
        const mask born = within(at, first, raising->end);
        const kinds kind = draw_kinds(&for_kind, at, raising->coarseness);
        triple position = birthplace(wake, &kind, raising->length, &for_position, at);
        const floats ground = ground_under(&around->ground, position);
        position.y = most(position.y, ground + CLEARANCE);
        const triple velocity = first_velocity(wake, &kind, &for_velocity, at);
        bring_to_life(&grains, at, born, position, velocity);
        give_substance(&grains, at, born, kind.stone, raising, around->life);
        put_vector(&grains, SP_GRAIN_GUST, at, born,
                   first_gust(wake, raising->eddy, draw_vector(&for_gust, at)));
        start_vortex(&grains, at, born, wake, kind.left, velocity);
        start_stones(&grains, at, born & kind.stone, wake, ground);
    }
}

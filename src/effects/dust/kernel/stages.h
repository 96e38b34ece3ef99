// MODEL STAGES: turbulent vortex, inertial momentum and airborne drift, Eqs. 14 to 24. The paper's
// changes for each frame are here rates for each second.
#pragma once

#include "effects/dust/kernel/forces.h"

#define DELTA_BULK 0.3F
#define DELTA_SPEED 0.7F
#define RADIUS_TREND (-0.25F) // dR, dD and dTD
#define SWIRL_TREND (-0.9F)
#define ADVANCE_TREND (-1.4F)
#define K_RADIUS 2.5F // k₁, k₂ and k₃
#define K_SWIRL 1.0F
#define K_ADVANCE 0.4F

// Momentum lasts this many of the grain's response times, by when 5% of the acceleration is left.
#define RESPONSES 3.0F

typedef struct vortex {
    triple centre, axis;
    floats core; // half the vehicle's height
    floats swirl, advance, vigour;
} vortex;

// Eq. 17
static inline float vigour_of(const sp_wake *wake) {
    return (DELTA_BULK * wake->bulk + DELTA_SPEED * wake->speed) / (wake->bulk + wake->speed);
}

// m/S: the grain's response time to the air, in seconds.
INLINE floats response_of(const grain_group *dust) {
    return dust->mass / (ETA_SIZE * dust->size);
}

// The ages at which the first two stages end. Heavy grains are flung out of the vortex sooner.
INLINE floats vortex_ends(const grain_group *dust) {
    return SP_WAKE_AGE / (1 + response_of(dust));
}

INLINE floats momentum_ends(const grain_group *dust) {
    return vortex_ends(dust) + RESPONSES * response_of(dust);
}

// Eq. 14, in radians, with a tightness of 1.5 as the exponent of |R| in cores.
INLINE floats turn_in_step(const vortex *whirl, floats radius) {
    const floats cores = maximum(radius / whirl->core, splat(0.25F));
    const floats turn = whirl->swirl * STEP / (whirl->core * cores * square_root(cores));
    return minimum(maximum(turn, splat(-1)), splat(1));
}

// The paper's myRandom(-1, 0, 1), from a random number between -1 and 1.
INLINE floats one_of_three(floats drawn) {
    return to_floats((drawn < -1.F / 3) - (drawn > 1.F / 3));
}

// 1 + Δ, as in Eqs. 15 and 16, 18 and 19, and 20 and 21.
INLINE floats change_in_step(float trend, float k, floats agitation, floats picked) {
    return 1 + STEP * (trend + k * agitation * picked);
}

INLINE triple cross_product(triple a, triple b) {
    return (triple){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

// Moves the vortex a step with the air, and gives the velocity that keeps the grain in the vortex.
INLINE triple velocity_in_vortex(const grain_group *dust, vortex *whirl, triple air, triple drawn) {
    const floats agitation = response_of(dust) * whirl->vigour;
    whirl->swirl *= change_in_step(SWIRL_TREND, K_SWIRL, agitation, one_of_three(drawn.y));
    whirl->advance *=
        change_in_step(ADVANCE_TREND, K_ADVANCE, agitation, masked(drawn.z > 0, splat(1)));
    const triple away = minus(dust->position, whirl->centre);
    const triple arm = minus(away, scaled(whirl->axis, dot(away, whirl->axis)));
    const triple turn =
        on_circle(0.5F + turn_in_step(whirl, square_root(dot(arm, arm))) * (float)(0.5 / SP_PI));
    const triple turned =
        plus(scaled(arm, turn.x), scaled(cross_product(whirl->axis, arm), turn.y));
    const triple next_arm =
        scaled(turned, change_in_step(RADIUS_TREND, K_RADIUS, agitation, one_of_three(drawn.x)));
    whirl->centre = plus(whirl->centre, scaled(air, splat(STEP)));
    return plus(plus(air, scaled(whirl->axis, whirl->advance)),
                scaled(minus(next_arm, arm), splat(1 / STEP)));
}

// Eqs. 22 and 23, with Λ = -(V - air)·S/m and gravity.
INLINE triple velocity_by_momentum(const grain_group *dust, triple air, const float gravity[3]) {
    const triple force = plus(weight(dust, gravity), air_damping(dust, air, 0));
    return plus(dust->velocity, scaled(force, STEP / dust->mass));
}

// The velocity at which the forces of the second stage balance.
INLINE triple drift_velocity(const grain_group *dust, triple air, const float gravity[3]) {
    return plus(air, scaled(triple_of(gravity), SUSPENSION * response_of(dust)));
}

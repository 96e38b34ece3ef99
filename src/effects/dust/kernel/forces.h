// MODEL FORCES: the five forces on a grain, Eqs. 4 to 13.
#pragma once

#include "effects/dust/kernel/grains.h"

#define ZETA 0.8F
#define PHI_SIDES 1.5F
#define PHI_TOP 1.5F
#define ETA_SIZE 1.6F
#define ETA_HUMIDITY 0.5F

// Eddies hold dust up, so dust feels only this share of gravity.
#define SUSPENSION 0.02F

// Where a grain is in the wake box. d_s and d_t point from the grain to the box's axis.
typedef struct wake_offsets {
    floats behind; // l
    floats d_s, d_t;
    mask inside;
} wake_offsets;

INLINE wake_offsets offsets_in(const sp_wake *wake, triple position) {
    const triple to_centre = minus(triple_of(wake->centre), position);
    wake_offsets found = {.behind = dot(to_centre, triple_of(wake->forward)),
                          .d_s = dot(to_centre, triple_of(wake->right)),
                          .d_t = dot(to_centre, triple_of(wake->up))};
    found.inside = (found.behind >= 0) & (found.behind < wake->length) &
                   (absolute(found.d_s) <= wake->width / 2) &
                   (absolute(found.d_t) <= wake->height / 2);
    return found;
}

// V_car/l, the common factor of Eqs. 4 to 6. Dust is born at l = 0, so S_car is added to l.
INLINE floats suction(const sp_wake *wake, const wake_offsets *at) {
    return masked(at->inside, wake->speed / (at->behind + wake->bulk));
}

// Eq. 4
INLINE triple attraction(const sp_wake *wake, const wake_offsets *at) {
    return scaled(triple_of(wake->forward), ZETA * wake->bulk * suction(wake, at));
}

// Eq. 5
INLINE triple side_pressure(const sp_wake *wake, const wake_offsets *at) {
    return scaled(triple_of(wake->right), PHI_SIDES * at->d_s * suction(wake, at));
}

// Eq. 6
INLINE triple top_pressure(const sp_wake *wake, const wake_offsets *at) {
    return scaled(triple_of(wake->up), PHI_TOP * at->d_t * suction(wake, at));
}

// Eq. 7, with δ₁ = δ₂ = 1. The drag is capped where a step would overshoot the air's velocity.
INLINE triple air_damping(const grain_group *dust, triple air, float humidity) {
    const floats drag = ETA_SIZE * dust->size + ETA_HUMIDITY * humidity;
    return scaled(minus(air, dust->velocity), minimum(drag, dust->mass * (1 / STEP)));
}

INLINE triple weight(const grain_group *dust, const float gravity[3]) {
    return scaled(triple_of(gravity),
                  blend(is_stone(dust->size), dust->mass, SUSPENSION * dust->mass));
}

// Eqs. 8, 9 and 12. The particle kernel then moves the grain at this velocity, which is Eq. 13.
INLINE triple velocity_by_forces(const grain_group *dust, triple air,
                                 const sp_dust_environment *environment) {
    triple force =
        plus(weight(dust, environment->gravity), air_damping(dust, air, environment->humidity));
    const sp_wake *wake = &environment->wake;
    if (wake->speed > 0) {
        const wake_offsets at = offsets_in(wake, dust->position);
        const triple pressure = plus(side_pressure(wake, &at), top_pressure(wake, &at));
        force = blend3(at.inside & (dust->age < SP_WAKE_AGE),
                       plus(force, plus(attraction(wake, &at), pressure)), force);
    }
    return plus(dust->velocity, scaled(force, STEP / dust->mass));
}

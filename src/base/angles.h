// Trigonometry in degrees. These functions avoid libm, whose last bits differ between machines, and
// are exact at right angles.
#pragma once

#include "base/vector.h"

#define SP_DEGREES_PER_RADIAN 57.295779513082320877

// Heading about +Y, then pitch about the turned +Z, then roll about the turned +X.
typedef struct sp_angles {
    double heading, pitch, roll;
} sp_angles;

typedef struct sp_sine_cosine {
    double sine, cosine;
} sp_sine_cosine;

sp_sine_cosine sp_sincos(double degrees);

// The angle of (x, y) from +x, in (-180, 180]; 0 for the zero vector.
double sp_atan2(double y, double x);

// The same direction, in (-180, 180].
double sp_wrap(double degrees);

sp_mat3 sp_rotation(sp_angles angles);

// The inverse of sp_rotation, with the pitch in [-90, 90].
sp_angles sp_angles_of(const sp_mat3 *rotation);

static inline double sp_heading_of(sp_vec3 direction) {
    return sp_atan2(-direction.z, direction.x);
}

static inline double sp_length_xz(sp_vec3 v) {
    return sqrt(v.x * v.x + v.z * v.z);
}

static inline double sp_pitch_of(sp_vec3 direction) {
    return sp_atan2(direction.y, sp_length_xz(direction));
}

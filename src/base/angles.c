#include "base/angles.h"

// Taylor's series, nested: 1 - s/(n(n+1))·(1 - s/((n+2)(n+3))·(…)), with s = x². From n = 1 the sum
// is cos x, and from n = 2 sin(x)/x. Eight terms reach the last bit for |x| ≤ π/4.
static inline double alternating_series(double square, int first) {
    double sum = 1;
#pragma GCC unroll 8
    for (int n = first + 14; n >= first; n -= 2)
        sum = 1 - square * (1.0 / (n * (n + 1))) * sum;
    return sum;
}

sp_sine_cosine sp_sincos(double degrees) {
    if (degrees == 0)
        return (sp_sine_cosine){0, 1};
    const double wrapped = sp_wrap(degrees);
    const int quarters = (int)(wrapped / 90 + 2.5) - 2;
    const double x = (wrapped - 90 * quarters) / SP_DEGREES_PER_RADIAN;
    const double sine = x * alternating_series(x * x, 2);
    const double cosine = alternating_series(x * x, 1);
    switch (quarters) {
    case 0: return (sp_sine_cosine){sine, cosine};
    case 1: return (sp_sine_cosine){cosine, 0 - sine};
    case -1: return (sp_sine_cosine){-cosine, sine};
    default: return (sp_sine_cosine){0 - sine, -cosine};
    }
}

// For 0 ≤ t ≤ 1. Halving the angle twice lets Gregory's series converge in twelve terms.
static double small_arctangent(double t) {
    if (t == 0 || t == 1)
        return 45 * t;
    for (int i = 0; i < 2; i++)
        t /= 1 + sqrt(1 + t * t);
    double sum = 0;
#pragma GCC unroll 12
    for (int n = 23; n >= 1; n -= 2)
        sum = 1.0 / n - t * t * sum;
    return 4 * t * sum * SP_DEGREES_PER_RADIAN;
}

double sp_atan2(double y, double x) {
    const double across = fabs(x);
    const double up = fabs(y);
    if (up == 0)
        return x < 0 ? 180 : 0;
    double angle =
        up <= across ? small_arctangent(up / across) : 90 - small_arctangent(across / up);
    if (x < 0)
        angle = 180 - angle;
    return y < 0 && angle < 180 ? 0 - angle : angle;
}

double sp_wrap(double degrees) {
    if (degrees > -180 && degrees <= 180)
        return degrees;
    const double wrapped = remainder(degrees, 360); // exact, so the same in every libm
    return wrapped == -180 ? 180 : wrapped + 0;
}

sp_mat3 sp_rotation(sp_angles angles) {
    const sp_sine_cosine heading = sp_sincos(angles.heading);
    const sp_sine_cosine pitch = sp_sincos(angles.pitch);
    const sp_sine_cosine roll = sp_sincos(angles.roll);
    const sp_vec3 ahead = {heading.cosine * pitch.cosine, pitch.sine, -heading.sine * pitch.cosine};
    const sp_vec3 up = {-heading.cosine * pitch.sine, pitch.cosine, heading.sine * pitch.sine};
    const sp_vec3 right = {heading.sine, 0, heading.cosine};
    return (sp_mat3){ahead, sp_add(sp_times(up, roll.cosine), sp_times(right, roll.sine)),
                     sp_subtract(sp_times(right, roll.cosine), sp_times(up, roll.sine))};
}

sp_angles sp_angles_of(const sp_mat3 *rotation) {
    const double pitch = sp_pitch_of(rotation->x);
    // Pointing straight up or down, heading and roll share an axis, so the roll is taken as 0.
    if (sp_length_xz(rotation->x) < 1e-9)
        return (sp_angles){sp_atan2(rotation->z.x, rotation->z.z), pitch, 0};
    return (sp_angles){sp_heading_of(rotation->x), pitch, sp_atan2(-rotation->z.y, rotation->y.y)};
}

// Only the picture depends on this curve, so it may use libm.
#include "effects/hose/curve.h"

#include "base/angles.h"
#include "base/macros.h"

enum { LAST = SP_HOSE_POINTS - 1, HALVINGS = 24 };

static const double slack = 1.12;      // a hose with no LENGTH is this times the straight line
static const double least_span = 0.01; // metres in plan, so that a plumb hose still has a plane
static const double bend_length = 4;   // metres of hose in one bend from side to side

// The hose in the upright plane through its ends. Points crowd toward the ends, where it bends.
typedef struct hose_profile {
    double x[SP_HOSE_POINTS], y[SP_HOSE_POINTS];
    double floor[SP_HOSE_POINTS]; // the height of the hose's middle where it lies
} hose_profile;

static double share_at(int point) {
    return (1 - sp_sincos(180.0 * point / LAST).cosine) / 2;
}

static double ground_under(const sp_terrain *terrain, sp_vec3 point) {
    return sp_terrain_height(terrain, point.x, point.z);
}

// An end that is under the ground, as in a sump, takes the floor down with it.
static void lay_out(const sp_hose_span *span, const sp_terrain *terrain, hose_profile *profile) {
    const double width = fmax(sp_length_xz(sp_subtract(span->to, span->from)), least_span);
    const double first_depth = fmax(ground_under(terrain, span->from) - span->from.y, 0);
    const double last_depth = fmax(ground_under(terrain, span->to) - span->to.y, 0);
    for (int i = 0; i <= LAST; i++) {
        const double share = share_at(i);
        profile->x[i] = width * share;
        profile->floor[i] = ground_under(terrain, sp_vec3_mix(span->from, span->to, share)) +
                            span->radius - sp_mix(first_depth, last_depth, share);
    }
    profile->y[0] = span->from.y;
    profile->y[LAST] = span->to.y;
}

// Hangs the catenary y = a·cosh(x / a) between two points. If that goes under the floor, the hose
// rests where it goes deepest, and each side is hung again.
static void hang_between(hose_profile *profile, int first, int last, double a) {
    const double *x = profile->x;
    double *y = profile->y;
    if (last - first < 2)
        return;
    const double lean =
        asinh((y[last] - y[first]) / (2 * a * sinh((x[last] - x[first]) / (2 * a))));
    int rest = 0;
    double deepest = 0;
    for (int i = first + 1; i < last; i++) {
        y[i] = y[first] +
               2 * a * sinh((x[i] - x[first]) / (2 * a)) * sinh((x[i] - x[last]) / (2 * a) + lean);
        if (profile->floor[i] - y[i] > deepest) {
            deepest = profile->floor[i] - y[i];
            rest = i;
        }
    }
    if (rest == 0)
        return;
    y[rest] = profile->floor[rest];
    hang_between(profile, first, rest, a);
    hang_between(profile, rest, last, a);
}

static double hung_length(hose_profile *profile, double a) {
    hang_between(profile, 0, LAST, a);
    double length = 0;
    for (int i = 0; i < LAST; i++)
        length += hypot(profile->x[i + 1] - profile->x[i], profile->y[i + 1] - profile->y[i]);
    return length;
}

// Finds the catenary's `a`, which is its least radius and so is limited by the hose's stiffness.
// Returns whether length is left over.
static bool hang(hose_profile *profile, double length, double radius) {
    const double width = profile->x[LAST];
    double loose = CLAMP(12 * radius, width / 1000, width / 12);
    double taut = 1e6 * width;
    if (hung_length(profile, loose) < length)
        return true;
    for (int i = 0; i < HALVINGS; i++) {
        const double a = sqrt(loose * taut);
        *(hung_length(profile, a) > length ? &loose : &taut) = a;
    }
    hang_between(profile, 0, LAST, taut);
    return false;
}

// How far each point goes aside in bends of one metre: most where the hose lies on the ground.
static void shape_bends(const hose_profile *profile, int bends, double aside[SP_HOSE_POINTS]) {
    double along[SP_HOSE_POINTS] = {0};
    for (int i = 1; i <= LAST; i++) {
        const double height = profile->y[i] - profile->floor[i];
        along[i] = along[i - 1] +
                   hypot(profile->x[i] - profile->x[i - 1], profile->y[i] - profile->y[i - 1]) /
                       (1 + 20 * fabs(height));
    }
    for (int i = 0; i <= LAST; i++) {
        const double share = along[i] / along[LAST];
        aside[i] = sp_sincos(180 * bends * share).sine * sp_sincos(180 * share).sine;
    }
}

static double bent_length(const hose_profile *profile, const double *aside, double size) {
    double length = 0;
    for (int i = 0; i < LAST; i++)
        length += sp_length((sp_vec3){profile->x[i + 1] - profile->x[i],
                                      profile->y[i + 1] - profile->y[i],
                                      size * (aside[i + 1] - aside[i])});
    return length;
}

static double size_of_bends(const hose_profile *profile, const double *aside, double length) {
    double small = 0;
    double large = length;
    for (int i = 0; i < HALVINGS; i++) {
        const double size = (small + large) / 2;
        *(bent_length(profile, aside, size) > length ? &large : &small) = size;
    }
    return small;
}

void sp_hang_hose(const sp_hose_span *span, const sp_terrain *terrain,
                  sp_vec3 points[SP_HOSE_POINTS]) {
    const sp_vec3 chord = sp_subtract(span->to, span->from);
    const double length = span->length > 0 ? span->length : slack * sp_length(chord);
    hose_profile profile;
    double aside[SP_HOSE_POINTS] = {0};
    double size = 0;
    lay_out(span, terrain, &profile);
    if (hang(&profile, length, span->radius)) {
        shape_bends(&profile, (int)CLAMP(span->length / bend_length, 3, 8), aside);
        size = size_of_bends(&profile, aside, length);
    }
    const sp_vec3 right = sp_length_xz(chord) > 0 ? sp_normalize((sp_vec3){-chord.z, 0, chord.x})
                                                  : (sp_vec3){0, 0, 1};
    for (int i = 0; i <= LAST; i++) {
        const sp_vec3 in_plane = sp_vec3_mix(span->from, span->to, share_at(i));
        points[i] = sp_add(in_plane, sp_times(right, size * aside[i]));
        points[i].y =
            profile.y[i] + ground_under(terrain, points[i]) - ground_under(terrain, in_plane);
    }
}

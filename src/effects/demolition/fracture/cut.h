// Cuts a solid in two with a noisy plane, and caps the cut.
#pragma once

#include "effects/demolition/dice.h"
#include "effects/demolition/fracture/solid.h"

enum { SP_FOLDS = 2 };

// A plane that is folded like a pleat. In the coordinates (s, t, h) that `axes` measure from
// `origin`, it is h = heights[i] + slopes[i]·s, where i is the number of folds at or before s.
typedef struct sp_blade {
    sp_vec3 origin;
    sp_mat3 axes;
    double folds[SP_FOLDS];
    double heights[SP_FOLDS + 1], slopes[SP_FOLDS + 1];
    double tolerance; // nearer than this, two places on it are one
} sp_blade;

// For a solid that is about `size` across. It strays from its plane by about `roughness`·`size`.
sp_blade sp_blade_through(sp_vec3 origin, sp_vec3 normal, double size, double roughness,
                          sp_dice *dice);

// Adds what is behind the blade to `halves[0]`, and what its normal points to to `halves[1]`.
void sp_solid_cut(const sp_solid *solid, const sp_shell *shells, const sp_blade *blade,
                  sp_solid halves[2]);

// Where the blade meets a facet: t = start + slope·(s − from), up to s = to.
typedef struct sp_section_edge {
    double from, to, start, slope;
    int winding; // 1 if the inside is at greater t, or else -1
} sp_section_edge;

typedef SP_ARRAY(sp_section_edge) sp_section;

// Fills the section of one shell with facets for both halves. It reorders the section.
void sp_section_cap(sp_section *section, const sp_blade *blade, uint32_t shell, sp_solid halves[2]);

static inline int sp_pleat_at(const sp_blade *blade, double s) {
    int pleat = 0;
    while (pleat < SP_FOLDS && blade->folds[pleat] <= s)
        pleat++;
    return pleat;
}

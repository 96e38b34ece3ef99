// The grid on which routes are fitted into a terrain: a window on that terrain's lattice.
#pragma once

#include "ground/draft.h"

enum { SP_MOST_REGRIDDED = 1 << 23 }; // samples

typedef struct sp_regridding {
    sp_vec3 low, high;    // the box that the work may reach
    int margin;           // cells round the box
    double cell;          // the widest spacing that suits the work
    bool is_cell_binding; // the user gave `cell`
    double usual_samples; // for a `cell` that is not binding, a grid is made finer only up to this
} sp_regridding;

// Fills `draft` with the heights of `old`, none of them site yet. The spacing is the survey's times
// a power of two. False if a binding cell needs too many samples.
bool sp_regrid(const sp_terrain *old, const sp_regridding *wanted, sp_terrain_draft *draft);

// The grid on which new work is cut into a terrain: wider and finer, but aligned with the old grid,
// so that ground which the work does not reach stays as it was.
#pragma once

#include "ground/draft.h"

enum { SP_MOST_REGRIDDED = 1 << 23 }; // samples, unless the old terrain has more

typedef struct sp_regridding {
    sp_vec3 low, high;    // the box that the work may reach
    sp_vec3 anchor;       // where a sample lies, if there is no old terrain
    int margin;           // cells round the box
    double cell;          // the widest spacing that suits the work
    bool is_cell_binding; // the user gave `cell`
    double usual_samples; // for a `cell` that is not binding, a grid is made finer only up to this
} sp_regridding;

// Fills `draft` with the heights and kinds of `old`, which is NULL for level ground. The spacing is
// the old spacing times a power of two. False if a binding cell needs too many samples.
bool sp_regrid(const sp_terrain *old, const sp_regridding *wanted, sp_terrain_draft *draft);

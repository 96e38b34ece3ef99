// The picture of the heaps, in square tiles. Each cone is drawn with others of about its size, on
// a grid that suits them, and only a tile whose cones have changed is made again.
#pragma once

#include "effects/deposit/forms.h"
#include "effects/deposit/heaps.h"

// One mound's part in one tile.
typedef struct sp_footing {
    double cell;
    double column, row; // of the tile
    const sp_mound *mound;
} sp_footing;

// All zeros is an empty one.
typedef struct sp_slopes {
    sp_forms forms;
    SP_ARRAY(sp_footing) footings;
    sp_instances instances;
    uint64_t digest; // of what those show
} sp_slopes;

void sp_slopes_release(sp_slopes *slopes);
void sp_draw_slopes(sp_slopes *slopes, const sp_heaps *heaps, const sp_terrain *terrain,
                    sp_instances *instances);

// The particles' colours, carried onto the surface.
#pragma once

#include "effects/surface/voxels.h"

// Gives a vertex the mean colour of the nearest held voxels, and a finish to suit.
void sp_tint_vertex(sp_vertex *vertex, const sp_blocks_around around);

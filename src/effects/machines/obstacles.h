// How high a hook or a load must go, to pass over what stands on its way.
#pragma once

#include "effects/machines/load_shape.h"

enum { SP_CORRIDOR_POINTS = 13 };

// The ground, in plan, that a box sweeps as its middle follows a line. Heights are ignored.
typedef struct sp_corridor {
    sp_vec3 points[SP_CORRIDOR_POINTS];
    sp_vec3 half;
    const sp_entity *crane;
    const sp_load_shape *load; // which is no obstacle to itself; NULL for an empty hook
} sp_corridor;

// The height of the highest ground or visible object in a corridor now, or `least` if that is
// more. Jibs, booms and what hangs from them do not count, since they will have moved.
double sp_highest_in_corridor(sp_scene *scene, const sp_corridor *corridor, double least);

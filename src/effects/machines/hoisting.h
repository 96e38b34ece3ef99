// Cranes and their loads, as the recording has them, for whatever checks a lift.
//
// Slings are drawn from the recording and are no part of any model, so they touch nothing. A load
// touches its crane's hook and rope on purpose: compare it with other objects only.
#pragma once

#include "scene/pose.h"

// The number of the part `hook` if the model is a crane, one whose hook slews; otherwise -1.
int sp_crane_hook_node(const sp_model *model);

// Whether a part of a crane slews with the hook, as a jib or a rope does and a mast does not.
bool sp_crane_part_moves(const sp_model *model, int node);

// The crane from whose hook an object or a part hangs at a time, or NULL.
const sp_entity *sp_crane_of_load(const sp_scene *scene, const sp_entity *load, double time);

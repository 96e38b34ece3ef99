// The terrains that a trace has made. A recipe is text that says all that one is made from.
#pragma once

#include "ground/survey.h"
#include "scene/scene.h"

// Uses the terrain if it has been made before. Otherwise, says whether there is room to make it.
bool sp_must_make_land(const sp_call *call, const char *recipe);

// Takes over a new terrain, which is the ground from now on.
void sp_keep_land(sp_scene *scene, const char *recipe, const sp_land *land);

// Warns if new work has made the grid coarser. `old` is NULL for level ground.
void sp_warn_if_coarser(const sp_call *call, const sp_terrain *old, const sp_terrain *made);

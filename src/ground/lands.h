// The cache of a trace's terrains. The key is a recipe: text that lists all of a terrain's inputs.
#pragma once

#include "ground/survey.h"
#include "scene/scene.h"

// Makes a cached terrain the ground, and returns false. Otherwise returns whether there is room for
// a new terrain, and rejects the call if not.
bool sp_must_make_land(const sp_call *call, const char *recipe);

// Takes over a new terrain, which is the ground from now on.
void sp_keep_land(sp_scene *scene, const char *recipe, const sp_land *land);

// Warns if new work has made the grid coarser. `old` is NULL for level ground.
void sp_warn_if_coarser(const sp_call *call, const sp_terrain *old, const sp_terrain *made);

// The cache of a trace's surveys and fitted grids. The key is a recipe: text that lists all inputs.
#pragma once

#include "ground/survey.h"
#include "scene/scene.h"

// The land that a recipe has made, or NULL.
const sp_land *sp_find_land(const sp_ground *ground, const char *recipe);

// Takes over a new land, and returns the copy that is kept until the next is.
const sp_land *sp_keep_land(sp_scene *scene, const char *recipe, const sp_land *land);

// Counts the heights that a statement adds to the trace's ground. If the ground is already at its
// limit, rejects the call and returns false.
bool sp_allow_heights(const sp_call *call, size_t count);

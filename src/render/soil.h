// How the pattern of soil lies on the ground.
#pragma once

#include "render/scene.h"

// Fills in the scene's soil fields: which layers suit this view, and where they lie.
void sp_soil_place(sp_scene *scene, const sp_drawing *drawing);

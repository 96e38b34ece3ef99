// The one tiling texture that soil, clouds and puffs are made from, and how it lies on the ground.
#pragma once

#include "render/scene.h"
#include "render/tiles.h"

// Draws it. The caller deletes it.
GLuint sp_soil_create(sp_programs *programs, sp_tiles *tiles);

// Fills in the scene's soil fields: which layers suit this view, and where they lie.
void sp_soil_place(sp_scene *scene, const sp_drawing *drawing);

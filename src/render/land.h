// The sky, the level ground, and the site plans that lie on it.
#pragma once

#include "render/scene.h"
#include "render/uploads.h"

// Draws the tiling texture that soil, clouds and puffs are all made from. The caller deletes it.
GLuint sp_soil_create(const sp_programs *programs, const sp_tier *tier, GLuint no_vertices);

// Says where each layer of that texture lies, as seen from this eye.
void sp_soil_place(sp_scene *scene, sp_vec3 eye);

// Fills every pixel that nothing nearer has. It is pushed back a little in depth, so that what lies
// on the ground always shows.
void sp_land_draw(const sp_drawing *drawing);

void sp_plans_draw(const sp_drawing *drawing, sp_uploads *uploads);

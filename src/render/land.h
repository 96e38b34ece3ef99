// The sky, the level ground, and the site plans that lie on it.
#pragma once

#include "render/scene.h"
#include "render/tiles.h"
#include "render/uploads.h"

// Draws the tiling texture that soil, clouds and puffs are all made from. The caller deletes it.
GLuint sp_soil_create(sp_programs *programs, sp_tiles *tiles);

// Says where each layer of that texture lies, as seen from this eye.
void sp_soil_place(sp_scene *scene, sp_vec3 eye);

// Fills every pixel that nothing nearer has. It is pushed back a little in depth, so that what lies
// on the ground always shows. Shadows are looked for in the marked tiles alone.
void sp_land_draw(const sp_drawing *drawing, sp_tiles *shaded);

void sp_plans_draw(const sp_drawing *drawing, sp_uploads *uploads, sp_tiles *tiles);

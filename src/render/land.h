// The sky, the ground, and the site plans that lie on it.
#pragma once

#include "render/relief.h"
#include "render/tiles.h"
#include "render/uploads.h"

// Draws the frame's terrain, if it has one.
void sp_terrain_draw(sp_relief *relief, const sp_drawing *drawing);

// Draws the terrain's rectangle at the height of the level ground, for the stencil.
void sp_terrain_draw_hole(const sp_drawing *drawing, sp_tiles *tiles);

// The sky and the level ground fill every pixel that nothing nearer has. The ground is pushed back
// a little in depth, so that what lies on it always shows. It looks for shadows and wet patches in
// the marked tiles alone.
void sp_land_draw(const sp_drawing *drawing, sp_tiles *shaded);

// On the terrain, and on the level ground where the stencil is clear.
void sp_plans_draw(const sp_drawing *drawing, sp_uploads *uploads, const sp_relief *relief,
                   sp_tiles *tiles);

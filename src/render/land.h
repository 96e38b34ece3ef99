// The sky, the level ground, and the site plans that lie on it.
#pragma once

#include "render/drawing.h"
#include "render/tiles.h"
#include "render/uploads.h"

// Fills every pixel that nothing nearer has. It is pushed back a little in depth, so that what lies
// on the ground always shows. Shadows are looked for in the marked tiles alone.
void sp_land_draw(const sp_drawing *drawing, sp_tiles *shaded);

void sp_plans_draw(const sp_drawing *drawing, sp_uploads *uploads, sp_tiles *tiles);

// Draws the paths that have a width.
#pragma once

#include "render/drawing.h"

#include <glib.h>

typedef struct sp_roads {
    GHashTable *uploaded; // by their points
} sp_roads;

void sp_roads_init(sp_roads *roads);
void sp_roads_release(sp_roads *roads);
void sp_roads_forget(sp_roads *roads);

// The opaque earth of embankments and cuttings.
void sp_roads_draw_earthworks(sp_roads *roads, const sp_drawing *drawing);

// The mouths of cuttings, for the stencil.
void sp_roads_draw_openings(sp_roads *roads, const sp_drawing *drawing);

// Surfaces are blended on and write no depth, so where two meet the later one simply covers the
// earlier.
void sp_roads_draw_surfaces(sp_roads *roads, const sp_drawing *drawing);

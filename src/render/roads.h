// Draws the paths that have a width.
#pragma once

#include "render/context.h"

// The roads that are on the GPU. All zeros is an empty set.
typedef struct sp_gpu_roads {
    struct sp_gpu_road *uploaded; // a hash map
} sp_gpu_roads;

// Frees everything, and leaves the set empty.
void sp_roads_clear(sp_gpu_roads *roads);

// Whether any road has a cutting.
bool sp_roads_are_sunken(sp_gpu_roads *roads, const sp_draw_context *context);

// Whether any road's surface, with its bias in depth, may be drawn over ground that is in a box.
// The box is relative to the eye.
bool sp_roads_come_near(const sp_draw_context *context, sp_vec3 low, sp_vec3 high);

// Only the depth of the middles of the surfaces, which will hide whatever is drawn behind them.
void sp_roads_draw_cores(sp_gpu_roads *roads, const sp_draw_context *context);

// The opaque earth of embankments and cuttings.
void sp_roads_draw_earthworks(sp_gpu_roads *roads, const sp_draw_context *context);

// The openings that cuttings make in the ground plane, for the stencil.
void sp_roads_draw_openings(sp_gpu_roads *roads, const sp_draw_context *context);

// Surfaces are blended and write no depth, so where two roads meet the later covers the earlier.
void sp_roads_draw_surfaces(sp_gpu_roads *roads, const sp_draw_context *context);

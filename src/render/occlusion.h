// A depth buffer that the processor fills, for a software driver. Such a driver spends far longer
// on a triangle than it takes to draw its depth here. In the picture, the driver is then given only
// the triangles that show. In a shadow map, it is given the depths themselves.
#pragma once

#include "render/instances.h"

#define SP_CASTER_SLOPE_BIAS 1.5F // in texels

// Some triangles in `kept`, by their indices.
typedef struct sp_kept_range {
    uint32_t first, count;
} sp_kept_range;

typedef struct sp_occlusion {
    sp_camera camera;
    sp_vec3 middle;               // of the picture, relative to the eye
    SP_ARRAY(float) nearness;     // for each pixel, of the nearest triangle so far
    int first_row, end_row;       // of the rows that hold anything; the others are not cleared
    int first_column, end_column; // of those that hold anything
    SP_ARRAY(uint32_t) kept;      // the indices of the triangles that the driver must draw
} sp_occlusion;

// Starts an empty picture. `middle` moves a camera that does not stand at the eye.
void sp_occlusion_begin(sp_occlusion *occlusion, const sp_camera *camera, sp_vec3 middle);

// Draws an opaque instance, and keeps the triangles that nothing so far hides.
sp_kept_range sp_occlusion_add(sp_occlusion *occlusion, const sp_mesh_instance *instance,
                               const sp_lod_level *level);

// Drops those of an instance's kept triangles that later triangles have hidden.
sp_kept_range sp_occlusion_recheck(sp_occlusion *occlusion, const sp_mesh_instance *instance,
                                   sp_kept_range kept);

// Draws an instance as glPolygonOffset would with SP_CASTER_SLOPE_BIAS, for a camera that is a
// plan. Keeps only the triangles that are too large to draw here.
sp_kept_range sp_occlusion_add_caster(sp_occlusion *occlusion, const sp_mesh_instance *instance,
                                      const sp_lod_level *level);

// Copies a plan's depths to the bound depth texture, at column `left`. The
// depth `near` becomes 0, and `far` 1. Nothing more can be drawn until the next picture begins.
void sp_occlusion_upload(sp_occlusion *occlusion, int left, double near, double far);

void sp_occlusion_release(sp_occlusion *occlusion);

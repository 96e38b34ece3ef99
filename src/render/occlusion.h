// A depth buffer that the processor fills, for a software driver. Such a driver spends far longer
// on a triangle than it takes to draw its depth here. In the picture, the driver is then given only
// the triangles that show. In a shadow map, it is given the depths themselves (silhouettes.h).
#pragma once

#include "render/instances.h"

#define SP_CASTER_SLOPE_BIAS 1.5F // in texels

// Farther from the picture's corner than this many pixels, floats are too coarse to draw with.
enum { SP_GUARD_BAND = 16384 };

// Some triangles in `kept`, by their indices.
typedef struct sp_kept_range {
    uint32_t first, count;
} sp_kept_range;

typedef struct sp_occlusion {
    sp_camera camera;
    sp_vec3 middle;           // of the picture, relative to the eye
    SP_ARRAY(float) nearness; // for each pixel, of the nearest triangle so far
    int first_row, end_row;   // of the rows that hold anything; the others are not cleared
    SP_ARRAY(uint32_t) kept;  // the indices of the triangles that the driver must draw
} sp_occlusion;

// There is room for a triangle's last four pixels to overhang.
static inline size_t sp_occlusion_row_length(const sp_occlusion *occlusion) {
    return (size_t)occlusion->camera.size.width + 4;
}

// Starts an empty picture. `middle` moves a camera that does not stand at the eye.
void sp_occlusion_begin(sp_occlusion *occlusion, const sp_camera *camera, sp_vec3 middle);

// Draws an opaque instance, and keeps the triangles that nothing so far hides.
sp_kept_range sp_occlusion_add(sp_occlusion *occlusion, const sp_mesh_instance *instance,
                               const sp_lod_level *level);

// Drops those of an instance's kept triangles that later triangles have hidden. Several threads may
// do so at once, for different instances.
sp_kept_range sp_occlusion_recheck(sp_occlusion *occlusion, const sp_mesh_instance *instance,
                                   sp_kept_range kept);

// Draws an instance as glPolygonOffset would with SP_CASTER_SLOPE_BIAS, for a camera that is a
// plan. The instance must lie within SP_GUARD_BAND.
void sp_occlusion_add_caster(sp_occlusion *occlusion, const sp_mesh_instance *instance,
                             const sp_lod_level *level);

void sp_occlusion_release(sp_occlusion *occlusion);

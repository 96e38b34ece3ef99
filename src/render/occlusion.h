// Occlusion culling of single triangles, for a software driver. Such a driver spends far longer on
// a triangle that shows nothing than it takes to find that out here, with a depth buffer and no
// shading. A triangle is dropped if it faces away, misses every pixel's centre, or is hidden.
#pragma once

#include "render/instances.h"

typedef struct sp_occlusion {
    sp_camera camera;
    sp_vec3 middle;           // of the picture, relative to the eye
    SP_ARRAY(float) nearness; // for each pixel, of the nearest triangle so far
    SP_ARRAY(uint32_t) kept;  // the indices of the triangles that may show
} sp_occlusion;

// Starts an empty picture. `middle` moves a camera that does not stand at the eye.
void sp_occlusion_begin(sp_occlusion *occlusion, const sp_camera *camera, sp_vec3 middle);

// Adds to `kept` the triangles of an opaque instance that may show, and lets them hide later ones.
void sp_occlusion_add(sp_occlusion *occlusion, const sp_mesh_instance *instance,
                      const sp_lod_level *level);

void sp_occlusion_release(sp_occlusion *occlusion);

// Some casters of shadows are drawn as round splats: meshes of a few pixels, and a sample of the
// solid particles, enlarged to stand for the rest.
#pragma once

#include "render/instances.h"

typedef struct sp_shadow_splat {
    float centre[3], size;
    float variety; // a splat smaller than a texel is kept if this is below the splat's area
} sp_shadow_splat;

typedef struct sp_shadow_splats {
    SP_ARRAY(sp_shadow_splat) points;
    SP_ARRAY(sp_culling_box) boxes; // around the splats
    sp_vertex_array array;
} sp_shadow_splats;

void sp_splats_init(sp_shadow_splats *splats);
void sp_splats_release(sp_shadow_splats *splats);

// Finds a picture's splats, and uploads them.
void sp_splats_gather(sp_shadow_splats *splats, const sp_draw_context *context,
                      const sp_mesh_instances *instances);

// Whether an instance goes into the shadow map as triangles.
bool sp_casts_triangles(const sp_mesh_instance *instance, const sp_quality_preset *preset);

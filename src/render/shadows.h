// Cascaded shadow maps for the sun, side by side in one texture. Each cascade is fitted to the
// overlap of its slice of the view and the casters that shade the slice.
#pragma once

#include "render/mesh_queue.h"
#include "render/terrain.h"
#include "render/uniforms.h"

// Some casters are drawn as round splats: meshes of a few pixels, and a sample of the solid
// particles, enlarged to stand for the rest.
typedef struct sp_shadow_splat {
    float centre[3], size;
    float variety; // a splat smaller than a texel is kept if this is below the splat's area
} sp_shadow_splat;

typedef struct sp_shadow_splats {
    SP_ARRAY(sp_shadow_splat) points;
    SP_ARRAY(sp_culling_box) boxes; // around the splats
    sp_vertex_array array;
} sp_shadow_splats;

typedef struct sp_shadows {
    GLuint texture, framebuffer;
    sp_mesh_queue meshes;
    sp_shadow_splats splats;
} sp_shadows;

void sp_shadows_init(sp_shadows *shadows, const sp_quality_preset *preset);
void sp_shadows_release(sp_shadows *shadows);

// Draws the maps, binds them for sampling, and fills in the shadow uniforms. Marks the tiles where
// a shadow may fall on the ground plane.
void sp_shadows_draw(sp_shadows *shadows, const sp_draw_context *context,
                     const sp_mesh_instances *instances, sp_gpu_terrain *terrain,
                     sp_tile_mask *shaded, sp_frame_uniforms *uniforms);

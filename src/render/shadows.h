// Cascaded shadow maps for the sun, side by side in one texture. Each cascade is fitted to the
// overlap of its slice of the view and the casters that shade the slice.
#pragma once

#include "render/mesh_queue.h"
#include "render/shadow_splats.h"
#include "render/terrain.h"
#include "render/uniforms.h"

typedef struct sp_shadow_map {
    sp_shadow_view view; // of no size if nothing casts a shadow
    sp_mesh_queue meshes;
    sp_silhouettes silhouettes;
    bool has_cut_outs;
} sp_shadow_map;

typedef struct sp_shadows {
    GLuint texture, framebuffer;
    sp_shadow_map maps[SP_MAX_CASCADES];
    sp_shadow_splats splats;
} sp_shadows;

// Needs the depth mask on, and the scissor test off.
void sp_shadows_init(sp_shadows *shadows, const sp_quality_preset *preset);
void sp_shadows_release(sp_shadows *shadows);

// Call when meshes are freed.
void sp_shadows_forget(sp_shadows *shadows);

// Places the maps, queues their casters, and fills in the shadow uniforms. Marks the tiles where a
// shadow may fall on the ground plane.
void sp_shadows_fit(sp_shadows *shadows, const sp_draw_context *context,
                    const sp_mesh_instances *instances, const sp_gpu_terrain *terrain,
                    sp_tile_mask *shaded, sp_frame_uniforms *uniforms);

// If the preset `uses_processor`, this comes next for each map, on any thread.
void sp_shadow_map_draw_silhouettes(sp_shadow_map *map);

// Draws the maps, and binds them for sampling.
void sp_shadows_draw(sp_shadows *shadows, const sp_draw_context *context, sp_gpu_terrain *terrain);

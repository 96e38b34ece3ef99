// The sun's shadows: a map for each band of depth, side by side in one texture, each fitted to
// where its band of the view and the things that cast into it overlap.
#pragma once

#include "render/casters.h"
#include "render/meshes.h"
#include "render/scene.h"

typedef struct sp_shadows {
    GLuint texture, framebuffer;
    sp_mesh_queue meshes;
    sp_casters spotted;
} sp_shadows;

void sp_shadows_init(sp_shadows *shadows, const sp_tier *tier);
void sp_shadows_release(sp_shadows *shadows);

// Draws the maps, binds them for sampling, and fills in the scene's shadow fields. It marks the
// tiles where a shadow may fall on the level ground.
void sp_shadows_draw(sp_shadows *shadows, const sp_drawing *drawing, const sp_pieces *pieces,
                     sp_tiles *shaded, sp_scene *scene);

// The sun's shadows: a map for each band of depth, side by side in one texture, each fitted to
// where its band of the view and the things that cast into it overlap.
#pragma once

#include "render/meshes.h"
#include "render/scene.h"

typedef struct sp_shadows {
    GLuint texture, framebuffer;
} sp_shadows;

void sp_shadows_init(sp_shadows *shadows, const sp_tier *tier);
void sp_shadows_release(sp_shadows *shadows);

// Draws the maps, binds them for sampling, and fills in the scene's shadow fields.
void sp_shadows_draw(const sp_shadows *shadows, const sp_drawing *drawing, const sp_pieces *pieces,
                     sp_mesh_queue *queue, sp_scene *scene);

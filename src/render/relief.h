// Draws a frame's terrain. Its heights and slopes are textures, which one small mesh reads for
// patch after patch.
#pragma once

#include "render/patches.h"

typedef struct sp_relief {
    sp_patch_tree tree; // of the terrain that is uploaded, if any
    GLuint heights, slopes;
    GLuint vertex_array, buffers[3]; // a patch's vertices and indices, and the patches
    sp_patches patches;
} sp_relief;

void sp_relief_init(sp_relief *relief);
void sp_relief_release(sp_relief *relief);
void sp_relief_forget(sp_relief *relief);

// Uploads the frame's terrain if it is new, and chooses the patches for this view.
void sp_relief_prepare(sp_relief *relief, const sp_drawing *drawing);

// Draws those with the program in use, which is built on terrain.vert.
void sp_relief_draw(const sp_relief *relief, const sp_drawing *drawing, GLuint program);

// The off-screen render targets of a picture, and the post-processing passes over them.
#pragma once

#include "render/context.h"
#include "render/fxaa.h"

typedef struct sp_render_targets {
    sp_size size;
    GLuint framebuffer, renderbuffers[2]; // sRGB colour, and depth with stencil
    sp_render_texture color;              // one sample; drawn in directly without multisampling
    sp_render_texture depth;              // a copy for shaders to read
    sp_render_texture scratch;            // RGBA8, for one pass to hand to the next
    uint32_t *pixels;                     // room for one picture, on a software driver only
    sp_fxaa fxaa;
} sp_render_targets;

// Does nothing if the targets have that size and sampling already.
bool sp_targets_resize(sp_render_targets *targets, sp_size size, const sp_quality_preset *preset,
                       char **error);
void sp_targets_release(sp_render_targets *targets);

// Binds the main framebuffer, and clears its depth and stencil.
void sp_targets_begin(const sp_render_targets *targets);

// Makes the depth so far readable on SP_UNIT_DEPTH.
void sp_targets_copy_depth(const sp_render_targets *targets);

// Screen-space ambient occlusion in the marked tiles. Needs sp_targets_copy_depth.
void sp_targets_apply_ssao(const sp_render_targets *targets, sp_programs *programs,
                           sp_tile_mask *tiles);

// Draws between these two calls go into a cleared off-screen layer with no depth buffer, which may
// be smaller than the picture. The layer is then upsampled over the marked tiles.
void sp_targets_begin_layer(const sp_render_targets *targets, sp_size size);
void sp_targets_end_layer(const sp_render_targets *targets, sp_size size, sp_programs *programs,
                          sp_tile_mask *tiles);

// Resolves the picture into `framebuffer`, and leaves `framebuffer` bound. A preset with FXAA
// anti-aliases edges in the marked tiles.
void sp_targets_resolve(sp_render_targets *targets, GLuint framebuffer,
                        const sp_draw_context *context, sp_tile_mask *tiles);

// Draws a frame with OpenGL 3.3 or WebGL 2. The picture depends on the arguments alone, never on
// what was drawn before. Every call needs the GL context current, with glad loaded on the desktop.
#pragma once

#include "render/quality.h"
#include "render/view.h"
#include "siteplay/frame.h"

typedef struct sp_renderer sp_renderer;

typedef struct sp_render_params {
    sp_view view;
    sp_size size;
    sp_id selected;       // highlighted; SP_NO_ID for none
    unsigned framebuffer; // of a GL_RGBA8 sp_render_texture, which gets opaque sRGB bytes
    // Soil, rain, ripples and the texels of shadows are tied to this place and this time. If both
    // move with a site, the site's picture stays the same.
    sp_vec3 anchor;
    double start;
    // If above 0, the ground is coloured by cut and fill, most strongly at this many metres.
    double cut_fill_range;
    const char *selected_part; // unless NULL, only this part of `selected` is highlighted
    const sp_id *clashing;     // two more objects to highlight, or NULL
    sp_reduction reduction;
} sp_render_params;

// The pixels that are drawn: fewer than `size` for a reduced picture, which the caller enlarges.
static inline sp_size sp_drawn_size(const sp_render_params *params) {
    const float kept = 1 - params->reduction.shrink;
    return (sp_size){(int)ceilf((float)params->size.width * kept),
                     (int)ceilf((float)params->size.height * kept)};
}

sp_renderer *sp_renderer_create(sp_quality quality, char **error);
void sp_renderer_destroy(sp_renderer *renderer);
sp_quality sp_renderer_quality(const sp_renderer *renderer);

// Drops the uploaded meshes, images, terrain and roads. Call when their trace is closed.
void sp_renderer_clear_caches(sp_renderer *renderer);

// Leaves `params->framebuffer` bound. Fails if GL cannot allocate that size, or compile a shader.
bool sp_renderer_draw(sp_renderer *renderer, const sp_frame *frame, const sp_render_params *params,
                      char **error);

// Draws a frame with OpenGL 3.3. The picture depends on the arguments alone, never on what was
// drawn before. Every call needs the context current, with glad loaded.
#pragma once

#include "base/memory.h"
#include "render/view.h"
#include "siteplay/frame.h"

typedef struct sp_renderer sp_renderer;

typedef enum sp_quality {
    SP_QUALITY_AUTO, // picked from the GL renderer's name
    SP_QUALITY_LOW,
    SP_QUALITY_MEDIUM,
    SP_QUALITY_HIGH,
} sp_quality;

typedef struct sp_shot {
    sp_view view;
    sp_size size;
    sp_id selected;       // highlighted; SP_NO_ID for none
    unsigned framebuffer; // gets opaque sRGB bytes; it needs no depth, and has one sample
    // Soil, rain, ripples and the texels of shadows are tied to a place and a time. Move these with
    // a site, and its picture stays the same.
    sp_vec3 anchor;
    double start;
} sp_shot;

sp_renderer *sp_renderer_create(sp_quality quality, char **error);
void sp_renderer_destroy(sp_renderer *renderer);
sp_quality sp_renderer_quality(const sp_renderer *renderer);

// Drops the meshes, images and roads that it has uploaded. Call it when their trace goes.
void sp_renderer_forget(sp_renderer *renderer);

// Leaves the shot's framebuffer bound. Fails if GL cannot make buffers of that size, or cannot
// compile a shader.
bool sp_renderer_draw(sp_renderer *renderer, const sp_frame *frame, const sp_shot *shot,
                      char **error);

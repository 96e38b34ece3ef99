// The buffers that a picture is drawn in before it goes to the caller's framebuffer.
#pragma once

#include "render/gpu.h"

typedef struct sp_film {
    sp_size size;
    GLuint framebuffer, renderbuffers[2];    // sRGB colour, and depth
    GLuint color_framebuffer, color_texture; // one sample; without multisampling, drawn in directly
    GLuint depth_framebuffer, depth_texture; // a copy for shaders to read
} sp_film;

// Does nothing if it has that size already.
bool sp_film_resize(sp_film *film, sp_size size, const sp_tier *tier, GError **error);
void sp_film_release(sp_film *film);

// Binds it and clears its depth.
void sp_film_begin(const sp_film *film);

// Makes the depth so far readable on SP_UNIT_DEPTH.
void sp_film_copy_depth(const sp_film *film);

// Puts the picture in `framebuffer`, and leaves that bound.
void sp_film_finish(const sp_film *film, GLuint framebuffer);

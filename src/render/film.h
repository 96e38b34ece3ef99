// The buffers that a picture is drawn in before it goes to the caller's framebuffer.
#pragma once

#include "render/gpu.h"
#include "render/tiles.h"

typedef struct sp_target {
    GLuint framebuffer, texture;
} sp_target;

typedef struct sp_film {
    sp_size size;
    GLuint framebuffer, renderbuffers[2]; // sRGB colour, and depth with stencil
    sp_target color; // one sample; without multisampling, it is drawn in directly
    sp_target depth; // a copy for shaders to read
    sp_target spare; // plain bytes, for one pass to hand to the next
} sp_film;

// Does nothing if it has that size already.
bool sp_film_resize(sp_film *film, sp_size size, const sp_tier *tier, char **error);
void sp_film_release(sp_film *film);

// Binds it and clears its depth and stencil.
void sp_film_begin(const sp_film *film);

// Makes the depth so far readable on SP_UNIT_DEPTH.
void sp_film_copy_depth(const sp_film *film);

// Darkens creases and the ground under things, in the marked tiles, from that copy of the depth.
void sp_film_occlude(const sp_film *film, sp_programs *programs, sp_tiles *tiles);

// What is blended between these two goes into a clear layer with no depths, which may be smaller
// than the film. That is then stretched over the marked tiles.
void sp_film_begin_layer(const sp_film *film, sp_size size);
void sp_film_end_layer(const sp_film *film, sp_size size, sp_programs *programs, sp_tiles *tiles);

// Softens the stair steps of edges in the marked tiles.
void sp_film_smooth(const sp_film *film, sp_programs *programs, sp_tiles *tiles);

// Puts the picture in `framebuffer`, and leaves that bound.
void sp_film_finish(const sp_film *film, GLuint framebuffer);

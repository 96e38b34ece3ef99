// An OpenGL 3.3 core context that needs no display, and a framebuffer to draw into.
#pragma once

#include "app/picture.h"

typedef struct sp_headless sp_headless;

// Makes the context current on this thread and loads glad. It prefers a GPU to software. Fails if
// there is no OpenGL 3.3, or if `size` is more than it can draw.
sp_headless *sp_headless_create(sp_size size, GError **error);
void sp_headless_destroy(sp_headless *headless);

// It has 8-bit sRGB and alpha, one sample and no depth. sp_picture_read reads it back.
unsigned sp_headless_framebuffer(const sp_headless *headless);

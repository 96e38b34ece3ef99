// An OpenGL 3.3 core context that needs no display, and a framebuffer to draw into.
#pragma once

#include "app/picture.h"

typedef struct sp_headless sp_headless;

// Which EGL device draws. The best is the first that works, and GPUs come before software.
typedef struct sp_device {
    enum { SP_DEVICE_BEST, SP_DEVICE_SOFTWARE, SP_DEVICE_NUMBERED } kind;
    int number; // from 0, in EGL's order
} sp_device;

// Makes the context current on this thread and loads glad. Fails if the device has no OpenGL 3.3,
// or if `size` is more than the device can draw.
sp_headless *sp_headless_create(sp_size size, sp_device device, char **error);
void sp_headless_destroy(sp_headless *headless);

// The framebuffer has 8-bit sRGB and alpha, one sample and no depth.
unsigned sp_headless_framebuffer(const sp_headless *headless);

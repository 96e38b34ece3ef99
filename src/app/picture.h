#pragma once

#include "base/memory.h"
#include "render/view.h"

#include <stdint.h>

enum { SP_PICTURE_CHANNELS = 3 };

typedef struct sp_picture {
    sp_size size;
    uint8_t *pixels; // red, green and blue bytes, top row first, with no padding
} sp_picture;

sp_picture sp_picture_create(sp_size size);
void sp_picture_clear(sp_picture *picture);
size_t sp_picture_bytes(const sp_picture *picture);

// Fills the picture from the lower left of a framebuffer (0 is the window's back buffer), which
// stays bound for reading. The GL context must be current.
void sp_picture_read(sp_picture *picture, unsigned framebuffer);

// Writes a PNG atomically. May be called on any thread.
bool sp_picture_save(const sp_picture *picture, const char *path, char **error);

// Decodes images, and keeps them for as long as it lasts.
#pragma once

#include "base/memory.h"
#include "siteplay/model.h"

typedef struct sp_album sp_album;

sp_album *sp_album_create(void);
void sp_album_destroy(sp_album *album);

// Images that are alike give one pointer. NULL on failure.
const sp_image *sp_album_load(sp_album *album, const char *path, char **error);

// The same for an image file's contents.
const sp_image *sp_album_decode(sp_album *album, const uint8_t *bytes, size_t length, char **error);

const sp_image *sp_album_copy(sp_album *album, const sp_image *image);

// Copies pixels that are blue, green, red and alpha bytes.
const sp_image *sp_album_copy_bgra(sp_album *album, const uint8_t *pixels, int width, int height);

// A grey chequerboard, to stand in for an image that cannot be loaded.
const sp_image *sp_album_placeholder(sp_album *album);

typedef struct sp_image_traits {
    bool grey, has_holes;
} sp_image_traits;

// Of an image that is in an album.
sp_image_traits sp_album_traits(const sp_image *image);

// The bytes of its pixels.
static inline size_t sp_image_length(const sp_image *image) {
    return (size_t)image->width * (size_t)image->height * 4;
}

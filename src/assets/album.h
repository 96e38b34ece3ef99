// Decodes images, and keeps them for as long as it lasts.
#pragma once

#include "siteplay/model.h"

#include <glib.h>

typedef struct sp_album sp_album;

sp_album *sp_album_create(void);
void sp_album_destroy(sp_album *album);

// One path gives one pointer. NULL on failure.
const sp_image *sp_album_load(sp_album *album, const char *path, GError **error);

// The same for an image file's contents.
const sp_image *sp_album_decode(sp_album *album, const uint8_t *bytes, size_t length,
                                GError **error);

// Copies pixels that are blue, green, red and alpha bytes.
const sp_image *sp_album_copy_bgra(sp_album *album, const uint8_t *pixels, int width, int height);

// A grey chequerboard, to stand in for an image that cannot be loaded.
const sp_image *sp_album_placeholder(sp_album *album);

bool sp_image_is_opaque(const sp_image *image);

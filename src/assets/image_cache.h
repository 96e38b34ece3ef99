// Decodes images, and owns them until the cache is destroyed. Equal images share one pointer.
#pragma once

#include "siteplay/model.h"

typedef struct sp_image_cache sp_image_cache;

sp_image_cache *sp_image_cache_create(void);
void sp_image_cache_destroy(sp_image_cache *cache);

// These decode an image file, by its path or from its bytes. NULL on failure.
const sp_image *sp_image_cache_load(sp_image_cache *cache, const char *path, char **error);
const sp_image *sp_image_cache_decode(sp_image_cache *cache, const uint8_t *bytes, size_t length,
                                      char **error);

// Fails if an image is too large to decode.
bool sp_image_check_size(int width, int height, char **error);

const sp_image *sp_image_cache_copy(sp_image_cache *cache, const sp_image *image);

// A grey chequerboard, to stand in for an image that cannot be loaded.
const sp_image *sp_image_cache_placeholder(sp_image_cache *cache);

typedef struct sp_image_traits {
    bool grey, has_transparency;
} sp_image_traits;

// The image must be from a cache.
sp_image_traits sp_cached_image_traits(const sp_image *image);

// How many bytes an image's pixels take.
static inline size_t sp_image_length(const sp_image *image) {
    return (size_t)image->width * (size_t)image->height * 4;
}

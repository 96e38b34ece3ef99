#include "assets/image_cache.h"

#include "base/error.h"
#include "base/map.h"
#include "base/os/paths.h"

#include <limits.h>
#include <math.h>
#include <stb_image.h>

enum { CHANNELS = 4, PLACEHOLDER_SIDE = 64, PLACEHOLDER_SQUARE = 8, MOST_MEGAPIXELS = 150 };

typedef struct cached_image {
    sp_image image;
    sp_image_traits traits;
    struct cached_image *next; // with the same hash
} cached_image;

struct sp_image_cache {
    struct {
        uint64_t key;
        cached_image *value;
    } * by_hash;
    struct {
        char *key;
        const sp_image *value;
    } * by_path;
};

sp_image_cache *sp_image_cache_create(void) {
    sp_image_cache *cache = sp_new_zeroed(sp_image_cache, 1);
    sh_new_strdup(cache->by_path);
    return cache;
}

void sp_image_cache_destroy(sp_image_cache *cache) {
    for (ptrdiff_t i = 0; i < hmlen(cache->by_hash); i++)
        for (cached_image *next = cache->by_hash[i].value; next;) {
            SP_AUTOFREE cached_image *entry = next;
            free((void *)entry->image.pixels);
            next = entry->next;
        }
    hmfree(cache->by_hash);
    shfree(cache->by_path);
    free(cache);
}

// The cache takes the pixels, which malloc gave; stb_image allocates with malloc.
static const sp_image *intern(sp_image_cache *cache, uint8_t *pixels, int width, int height) {
    cached_image entry = {.image = {width, height, pixels}, .traits.grey = true};
    const size_t length = sp_image_length(&entry.image);
    uint64_t hash = 0;
    for (const uint8_t *pixel = pixels; pixel < pixels + length; pixel += CHANNELS) {
        entry.traits.grey &= pixel[0] == pixel[1] && pixel[1] == pixel[2];
        entry.traits.has_transparency |= pixel[3] < 255;
        hash = hash * 33 + pixel[1];
    }
    entry.next = hmget(cache->by_hash, hash);
    for (const cached_image *known = entry.next; known; known = known->next)
        if (known->image.width == width && known->image.height == height &&
            memcmp(known->image.pixels, pixels, length) == 0) {
            free(pixels);
            return &known->image;
        }
    cached_image *added = sp_duplicate(&entry, sizeof entry);
    hmput(cache->by_hash, hash, added);
    return &added->image;
}

static const sp_image *intern_decoded(sp_image_cache *cache, uint8_t *pixels, int width, int height,
                                      char **error) {
    if (pixels && width > 0 && height > 0)
        return intern(cache, pixels, width, height);
    stbi_image_free(pixels);
    sp_fail(error, "it is damaged, or is not a PNG, JPEG, BMP, TGA, GIF or PNM image");
    return NULL;
}

bool sp_image_check_size(int width, int height, char **error) {
    return fabs((double)width * height) <= MOST_MEGAPIXELS * 1e6 ||
           sp_fail(error, "it is %d by %d pixels, and the limit is %d million in all", width,
                   height, MOST_MEGAPIXELS);
}

const sp_image *sp_image_cache_load(sp_image_cache *cache, const char *path, char **error) {
    const sp_image *image = shget(cache->by_path, path);
    if (image || !sp_file_check(path, error))
        return image;
    int width = 0;
    int height = 0;
    if (stbi_info(path, &width, &height, NULL) && !sp_image_check_size(width, height, error))
        return NULL;
    uint8_t *pixels = stbi_load(path, &width, &height, NULL, CHANNELS);
    image = intern_decoded(cache, pixels, width, height, error);
    shput(cache->by_path, path, image);
    return image;
}

const sp_image *sp_image_cache_decode(sp_image_cache *cache, const uint8_t *bytes, size_t length,
                                      char **error) {
    const int count = (int)MIN(length, INT_MAX);
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(bytes, count, &width, &height, NULL) &&
        !sp_image_check_size(width, height, error))
        return NULL;
    uint8_t *pixels = stbi_load_from_memory(bytes, count, &width, &height, NULL, CHANNELS);
    return intern_decoded(cache, pixels, width, height, error);
}

const sp_image *sp_image_cache_copy(sp_image_cache *cache, const sp_image *image) {
    return intern(cache, sp_duplicate(image->pixels, sp_image_length(image)), image->width,
                  image->height);
}

const sp_image *sp_image_cache_placeholder(sp_image_cache *cache) {
    uint8_t *pixels = sp_new(uint8_t, PLACEHOLDER_SIDE * PLACEHOLDER_SIDE * CHANNELS);
    for (int i = 0; i < PLACEHOLDER_SIDE * PLACEHOLDER_SIDE; i++) {
        const int column = i % PLACEHOLDER_SIDE / PLACEHOLDER_SQUARE;
        const int row = i / PLACEHOLDER_SIDE / PLACEHOLDER_SQUARE;
        const uint8_t grey = (column + row) % 2 ? 170 : 225;
        memcpy(pixels + i * CHANNELS, (uint8_t[]){grey, grey, grey, 255}, CHANNELS);
    }
    return intern(cache, pixels, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE);
}

sp_image_traits sp_cached_image_traits(const sp_image *image) {
    return ((const cached_image *)image)->traits;
}

#include "assets/album.h"

#include "assets/files.h"
#include "base/error.h"

#include <stb_image.h>

enum { CHANNELS = 4, PLACEHOLDER_SIDE = 64, PLACEHOLDER_SQUARE = 8 };

struct sp_album {
    GPtrArray *blocks; // GLib allocates with malloc, as stb_image does
    GHashTable *by_path;
    const sp_image *placeholder;
};

sp_album *sp_album_create(void) {
    sp_album *album = g_new0(sp_album, 1);
    album->blocks = g_ptr_array_new_with_free_func(g_free);
    album->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    return album;
}

void sp_album_destroy(sp_album *album) {
    g_ptr_array_unref(album->blocks);
    g_hash_table_unref(album->by_path);
    g_free(album);
}

static sp_image *keep(sp_album *album, uint8_t *pixels, int width, int height) {
    sp_image *image = g_new(sp_image, 1);
    *image = (sp_image){.width = width, .height = height, .pixels = pixels};
    g_ptr_array_add(album->blocks, pixels);
    g_ptr_array_add(album->blocks, image);
    return image;
}

static sp_image *keep_decoded(sp_album *album, uint8_t *pixels, int width, int height,
                              GError **error) {
    if (pixels && width > 0 && height > 0)
        return keep(album, pixels, width, height);
    stbi_image_free(pixels);
    sp_fail(error, "it is damaged, or is not a PNG, JPEG, BMP, TGA, GIF or PNM image");
    return NULL;
}

const sp_image *sp_album_load(sp_album *album, const char *path, GError **error) {
    sp_image *image = g_hash_table_lookup(album->by_path, path);
    if (image || !sp_file_check(path, error))
        return image;
    int width = 0;
    int height = 0;
    uint8_t *pixels = stbi_load(path, &width, &height, NULL, CHANNELS);
    image = keep_decoded(album, pixels, width, height, error);
    g_hash_table_insert(album->by_path, g_strdup(path), image);
    return image;
}

const sp_image *sp_album_decode(sp_album *album, const uint8_t *bytes, size_t length,
                                GError **error) {
    int width = 0;
    int height = 0;
    uint8_t *pixels =
        stbi_load_from_memory(bytes, (int)MIN(length, G_MAXINT), &width, &height, NULL, CHANNELS);
    return keep_decoded(album, pixels, width, height, error);
}

const sp_image *sp_album_copy_bgra(sp_album *album, const uint8_t *pixels, int width, int height) {
    const size_t length = (size_t)width * (size_t)height * CHANNELS;
    uint8_t *copy = g_memdup2(pixels, length);
    for (size_t i = 0; i < length; i += CHANNELS) {
        copy[i] = pixels[i + 2];
        copy[i + 2] = pixels[i];
    }
    return keep(album, copy, width, height);
}

const sp_image *sp_album_placeholder(sp_album *album) {
    if (album->placeholder)
        return album->placeholder;
    uint8_t *pixels = g_malloc(PLACEHOLDER_SIDE * PLACEHOLDER_SIDE * CHANNELS);
    for (int i = 0; i < PLACEHOLDER_SIDE * PLACEHOLDER_SIDE; i++) {
        const int column = i % PLACEHOLDER_SIDE / PLACEHOLDER_SQUARE;
        const int row = i / PLACEHOLDER_SIDE / PLACEHOLDER_SQUARE;
        const uint8_t grey = (column + row) % 2 ? 170 : 225;
        memcpy(pixels + i * CHANNELS, (uint8_t[]){grey, grey, grey, 255}, CHANNELS);
    }
    album->placeholder = keep(album, pixels, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE);
    return album->placeholder;
}

bool sp_image_is_opaque(const sp_image *image) {
    const size_t length = (size_t)image->width * (size_t)image->height * CHANNELS;
    for (size_t i = CHANNELS - 1; i < length; i += CHANNELS)
        if (image->pixels[i] < 255)
            return false;
    return true;
}

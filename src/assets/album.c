#include "assets/album.h"

#include "assets/files.h"
#include "base/error.h"

#include <glib.h>
#include <math.h>
#include <stb_image.h>

enum { CHANNELS = 4, PLACEHOLDER_SIDE = 64, PLACEHOLDER_SQUARE = 8, MOST_MEGAPIXELS = 150 };

typedef struct page {
    sp_image image;
    sp_image_traits traits;
    guint hash;
} page;

struct sp_album {
    GHashTable *pages; // a set
    GHashTable *by_path;
    const sp_image *placeholder;
};

static guint hash_page(gconstpointer data) {
    return ((const page *)data)->hash;
}

static gboolean are_alike(gconstpointer first, gconstpointer second) {
    const sp_image *a = first;
    const sp_image *b = second;
    return a->width == b->width && a->height == b->height &&
           memcmp(a->pixels, b->pixels, sp_image_length(a)) == 0;
}

// GLib allocates with malloc, as stb_image does.
static void destroy_page(gpointer data) {
    free((gpointer)((page *)data)->image.pixels);
    free(data);
}

sp_album *sp_album_create(void) {
    sp_album *album = sp_new_zeroed(sp_album, 1);
    album->pages = g_hash_table_new_full(hash_page, are_alike, destroy_page, NULL);
    album->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    return album;
}

void sp_album_destroy(sp_album *album) {
    g_hash_table_unref(album->pages);
    g_hash_table_unref(album->by_path);
    free(album);
}

static void study(page *fresh) {
    const uint8_t *pixel = fresh->image.pixels;
    sp_image_traits traits = {.grey = true};
    guint hash = 0;
    for (const uint8_t *end = pixel + sp_image_length(&fresh->image); pixel < end;
         pixel += CHANNELS) {
        traits.grey &= pixel[0] == pixel[1] && pixel[1] == pixel[2];
        traits.has_holes |= pixel[3] < 255;
        hash = hash * 33 + pixel[1];
    }
    fresh->traits = traits;
    fresh->hash = hash;
}

// It takes the pixels.
static const sp_image *keep(sp_album *album, const uint8_t *pixels, int width, int height) {
    page *fresh = sp_new(page, 1);
    fresh->image = (sp_image){.width = width, .height = height, .pixels = pixels};
    study(fresh);
    const page *known = g_hash_table_lookup(album->pages, fresh);
    if (known) {
        destroy_page(fresh);
        return &known->image;
    }
    g_hash_table_add(album->pages, fresh);
    return &fresh->image;
}

static const sp_image *keep_decoded(sp_album *album, uint8_t *pixels, int width, int height,
                                    char **error) {
    if (pixels && width > 0 && height > 0)
        return keep(album, pixels, width, height);
    stbi_image_free(pixels);
    sp_fail(error, "it is damaged, or is not a PNG, JPEG, BMP, TGA, GIF or PNM image");
    return NULL;
}

static bool check_size(int width, int height, char **error) {
    return fabs((double)width * height) <= MOST_MEGAPIXELS * 1e6 ||
           sp_fail(error, "it is %d by %d pixels, and the limit is %d million in all", width,
                   height, MOST_MEGAPIXELS);
}

const sp_image *sp_album_load(sp_album *album, const char *path, char **error) {
    const sp_image *image = g_hash_table_lookup(album->by_path, path);
    if (image || !sp_file_check(path, error))
        return image;
    int width = 0;
    int height = 0;
    if (stbi_info(path, &width, &height, NULL) && !check_size(width, height, error))
        return NULL;
    uint8_t *pixels = stbi_load(path, &width, &height, NULL, CHANNELS);
    image = keep_decoded(album, pixels, width, height, error);
    g_hash_table_insert(album->by_path, sp_copy_text(path), (gpointer)image);
    return image;
}

const sp_image *sp_album_decode(sp_album *album, const uint8_t *bytes, size_t length,
                                char **error) {
    const int count = (int)MIN(length, G_MAXINT);
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(bytes, count, &width, &height, NULL) &&
        !check_size(width, height, error))
        return NULL;
    uint8_t *pixels = stbi_load_from_memory(bytes, count, &width, &height, NULL, CHANNELS);
    return keep_decoded(album, pixels, width, height, error);
}

const sp_image *sp_album_copy(sp_album *album, const sp_image *image) {
    return keep(album, sp_duplicate(image->pixels, sp_image_length(image)), image->width,
                image->height);
}

const sp_image *sp_album_copy_bgra(sp_album *album, const uint8_t *pixels, int width, int height) {
    const size_t length = (size_t)width * (size_t)height * CHANNELS;
    uint8_t *copy = sp_duplicate(pixels, length);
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

sp_image_traits sp_album_traits(const sp_image *image) {
    return ((const page *)image)->traits;
}

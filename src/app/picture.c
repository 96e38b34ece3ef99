#include "app/picture.h"

#include "base/error.h"

#include <glad/gl.h>
#include <glib.h>
#include <png.h>
#include <zlib.h>

sp_picture sp_picture_create(sp_size size) {
    sp_picture picture = {.size = size};
    picture.pixels = g_malloc(sp_picture_bytes(&picture));
    return picture;
}

void sp_picture_clear(sp_picture *picture) {
    sp_dispose(&picture->pixels, free);
}

size_t sp_picture_bytes(const sp_picture *picture) {
    return (size_t)picture->size.width * (size_t)picture->size.height * SP_PICTURE_CHANNELS;
}

// Whole words are quickest to copy, and each pixel then overwrites the alpha of the one before.
static void copy_without_alpha(uint8_t *restrict to, const uint8_t *restrict from, size_t count) {
    const size_t last = count - 1;
#pragma GCC unroll 8
    for (size_t i = 0; i < last; i++)
        memcpy(to + i * SP_PICTURE_CHANNELS, from + i * 4, 4);
    memcpy(to + last * SP_PICTURE_CHANNELS, from + last * 4, SP_PICTURE_CHANNELS);
}

// Drivers copy four channels directly, and convert to three slowly. A strip fits in the cache.
void sp_picture_read(sp_picture *picture, unsigned framebuffer) {
    enum { STRIP_ROWS = 48 };
    const size_t width = (size_t)picture->size.width;
    const size_t height = (size_t)picture->size.height;
    SP_AUTOFREE uint8_t *strip = g_malloc_n(width * STRIP_ROWS, 4);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    for (size_t y = 0; y < height; y++) {
        if (y % STRIP_ROWS == 0)
            glReadPixels(0, (GLint)y, (GLsizei)width, (GLsizei)MIN(STRIP_ROWS, height - y), GL_RGBA,
                         GL_UNSIGNED_BYTE, strip);
        copy_without_alpha(picture->pixels + (height - 1 - y) * width * SP_PICTURE_CHANNELS,
                           strip + y % STRIP_ROWS * width * 4, width);
    }
}

static void append(png_structp png, png_bytep bytes, size_t length) {
    g_string_append_len(png_get_io_ptr(png), (const char *)bytes, (gssize)length);
}

// Ground and sky are noisy, so searching for repeats is slow and finds little: runs are enough.
static GString *encode(const sp_picture *picture) {
    GString *file = g_string_new(NULL);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop header = png_create_info_struct(png);
    png_set_write_fn(png, file, append, NULL);
    png_set_filter(png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
    png_set_compression_strategy(png, Z_RLE);
    png_set_IHDR(png, header, (png_uint_32)picture->size.width, (png_uint_32)picture->size.height,
                 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE,
                 PNG_FILTER_TYPE_BASE);
    png_write_info(png, header);
    for (size_t y = 0; y < (size_t)picture->size.height; y++)
        png_write_row(png, picture->pixels + y * (size_t)picture->size.width * SP_PICTURE_CHANNELS);
    png_write_end(png, header);
    png_destroy_write_struct(&png, &header);
    return file;
}

bool sp_picture_save(const sp_picture *picture, const char *path, char **error) {
    g_autoptr(GString) file = encode(picture);
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents_full(path, file->str, (gssize)file->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0666, &failure) ||
           sp_fail(error, "%s", failure->message);
}

#include "app/picture.h"

#include "base/error.h"

#include <glad/gl.h>
#include <png.h>

sp_picture sp_picture_create(sp_size size) {
    sp_picture picture = {.size = size};
    picture.pixels = g_malloc(sp_picture_bytes(&picture));
    return picture;
}

void sp_picture_clear(sp_picture *picture) {
    g_clear_pointer(&picture->pixels, g_free);
}

size_t sp_picture_bytes(const sp_picture *picture) {
    return (size_t)picture->size.width * (size_t)picture->size.height * SP_PICTURE_CHANNELS;
}

static void copy_without_alpha(uint8_t *restrict to, const uint8_t *restrict from, size_t count) {
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * SP_PICTURE_CHANNELS, from + i * 4, SP_PICTURE_CHANNELS);
}

// Drivers copy four channels directly, and convert to three slowly.
void sp_picture_read(sp_picture *picture, unsigned framebuffer) {
    const size_t width = (size_t)picture->size.width;
    const size_t height = (size_t)picture->size.height;
    g_autofree uint8_t *rows = g_malloc_n(width * height, 4);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glReadPixels(0, 0, (GLsizei)width, (GLsizei)height, GL_RGBA, GL_UNSIGNED_BYTE, rows);
    for (size_t y = 0; y < height; y++)
        copy_without_alpha(picture->pixels + y * width * SP_PICTURE_CHANNELS,
                           rows + (height - 1 - y) * width * 4, width);
}

bool sp_picture_save(const sp_picture *picture, const char *path, GError **error) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->size.width,
                       .height = (png_uint_32)picture->size.height,
                       .format = PNG_FORMAT_RGB,
                       .flags = PNG_IMAGE_FLAG_FAST};
    png_alloc_size_t length = PNG_IMAGE_PNG_SIZE_MAX(image);
    g_autofree char *bytes = g_malloc(length);
    if (!png_image_write_to_memory(&image, bytes, &length, false, picture->pixels, 0, NULL))
        return sp_fail(error, "cannot write %s: %s", path, image.message);
    return g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_CONSISTENT,
                                    0666, error);
}

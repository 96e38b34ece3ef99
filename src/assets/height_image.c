#include "assets/height_image.h"

#include "assets/files.h"
#include "base/error.h"

#include <stb_image.h>

#define READABLE ".png .jpg .jpeg .bmp .tga"

bool sp_is_image_name(const char *name) {
    return sp_file_is(name, READABLE " .pgm");
}

// A JPEG's greys are a little off, and an image may have a small mark in colour.
static bool is_coloured(const char *path) {
    enum { LEAST_TINT = 12, ONE_PIXEL_IN = 100 };
    int width = 0;
    int height = 0;
    SP_AUTOFREE uint8_t *pixels = stbi_load(path, &width, &height, NULL, 4);
    const size_t count = pixels ? (size_t)width * (size_t)height : 0;
    size_t tinted = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *p = pixels + 4 * i;
        tinted += p[3] > 0 && MAX(abs(p[0] - p[1]), abs(p[1] - p[2])) >= LEAST_TINT;
    }
    return tinted > count / ONE_PIXEL_IN;
}

static bool decode(const char *path, sp_height_image *image, char **error) {
    const char *damaged = "it is damaged, or is not a PNG, JPEG, BMP or TGA image";
    int channels = 0;
    if (!stbi_info(path, &image->width, &image->height, &channels))
        return sp_fail(error, "%s", damaged);
    const int height = abs(image->height); // a BMP that is stored from the top says so by its sign
    if (MIN(image->width, height) < 2 || MAX(image->width, height) > SP_LARGEST_HEIGHT_IMAGE)
        return sp_fail(error, "it is %d by %d pixels, and the limits are 2 and %d a side",
                       image->width, height, SP_LARGEST_HEIGHT_IMAGE);
    if (channels > 2 && is_coloured(path))
        return sp_fail(error, "it is in colour, and only greys are read as heights; use a grey "
                              "image, or the GeoTIFF that this one was made from");
    image->greys = stbi_is_16_bit(path) ? 1 << 16 : 1 << 8;
    image->pixels = (uint16_t(*)[2])stbi_load_16(path, &image->width, &image->height, NULL, 2);
    return image->pixels || sp_fail(error, "%s", damaged);
}

bool sp_height_image_load(const sp_library *library, const char *folder, const char *name,
                          sp_height_image *image, char **error) {
    if (!sp_file_is(name, READABLE))
        return sp_fail(error, "this format is not read, so convert it to a 16-bit PNG");
    SP_AUTOFREE char *path = sp_library_find(library, folder, name, error);
    return path && sp_file_check(path, error) && decode(path, image, error);
}

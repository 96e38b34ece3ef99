// Reads an image as a terrain's heights.
#pragma once

#include "assets/library.h"

enum { SP_LARGEST_HEIGHT_IMAGE = 8193 }; // pixels a side

typedef struct sp_height_image {
    int width, height;
    int greys;             // how many greys the file can tell apart: 256 or 65536
    uint16_t (*pixels)[2]; // grey and alpha, top row first; the caller frees them
} sp_height_image;

// Whether the name is that of an image rather than of a model.
bool sp_is_image_name(const char *name);

// The file is looked for as sp_library_find does.
bool sp_height_image_load(const sp_library *library, const char *folder, const char *name,
                          sp_height_image *image, char **error);

// As sp_height_image_load, but recorded or replayed if the library is.
bool sp_library_heights(sp_library *library, const char *folder, const char *name,
                        sp_height_image *image, char **error);

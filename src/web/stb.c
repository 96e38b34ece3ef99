// The desktop links Debian's build of these libraries. A page decodes only JPEG.
#define STB_DS_IMPLEMENTATION
#include "base/map.h"

#define STB_IMAGE_IMPLEMENTATION
#define STBI_ONLY_JPEG
#include <stb_image.h>

#define STB_IMAGE_RESIZE_IMPLEMENTATION
#include <stb_image_resize.h>

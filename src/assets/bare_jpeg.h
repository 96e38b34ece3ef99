// A JPEG file without what it says of its author, camera, place and editing.
#pragma once

#include "base/string.h"

// Appends the segments that decode to the file's pixels. False if the file is not a whole JPEG.
bool sp_append_bare_jpeg(sp_string *out, const char *path);

// Finds the files that traces and models name, as people write those names.
#pragma once

#include "assets/fence.h"
#include "base/os/paths.h"

// The path of `name` from `folder`, or NULL if nothing is there. A backslash reads as a slash, and
// letter case and the spelling of accents matter only where two files differ in nothing else. What
// lies outside the fence, which may be NULL, is not there. Free it with free.
char *sp_file_find(const sp_fence *fence, const char *folder, const char *name);

// What follows the last slash or backslash.
const char *sp_file_name(const char *path);

// Whether the name ends in one of the extensions, in either case. They are written as ".png .jpg".
bool sp_file_is(const char *name, const char *extensions);

// Whether a regular file's first bytes are these.
bool sp_file_starts(const char *path, const char *start);

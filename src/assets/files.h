// Finds the files that traces and models name, as people write those names.
#pragma once

#include "assets/fence.h"

#include <glib.h>
#include <stdbool.h>

// The path of `name` from `folder`, or NULL if nothing is there. A backslash reads as a slash, and
// letter case matters only where two files differ in nothing else. What lies outside the fence,
// which may be NULL, is not there. Free it with g_free.
char *sp_file_find(const sp_fence *fence, const char *folder, const char *name);

// Fails on what is not a file with something in it. Opening a FIFO would wait for ever.
bool sp_file_check(const char *path, GError **error);

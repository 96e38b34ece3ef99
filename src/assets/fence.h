// Keeps a trace that is not trusted to the files in some folders.
#pragma once

#include <stdbool.h>

typedef struct sp_fence sp_fence;

// `folders` ends with NULL.
sp_fence *sp_fence_create(const char *const *folders);
void sp_fence_destroy(sp_fence *fence);

// Whether a path leads into one of the folders, once links and ".." have been followed. A NULL
// fence allows all.
bool sp_fence_allows(const sp_fence *fence, const char *path);

// Those of the folders that exist, ending with NULL.
const char *const *sp_fence_folders(const sp_fence *fence);

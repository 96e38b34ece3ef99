#include "assets/fence.h"

#include "base/os/paths.h"

#include <glib.h>

struct sp_fence {
    char **prefixes; // each folder's real path, ending in a slash
};

sp_fence *sp_fence_create(const char *const *folders) {
    g_autoptr(GStrvBuilder) prefixes = g_strv_builder_new();
    for (; *folders; folders++) {
        SP_AUTOFREE char *real = sp_real_path(*folders);
        SP_AUTOFREE char *prefix = real ? g_build_filename(real, "/", NULL) : NULL;
        if (prefix)
            g_strv_builder_add(prefixes, prefix);
    }
    sp_fence *fence = sp_new(sp_fence, 1);
    fence->prefixes = g_strv_builder_end(prefixes);
    return fence;
}

void sp_fence_destroy(sp_fence *fence) {
    g_strfreev(fence->prefixes);
    free(fence);
}

bool sp_fence_allows(const sp_fence *fence, const char *path) {
    if (!fence)
        return true;
    SP_AUTOFREE char *real = sp_real_path(path);
    bool inside = false;
    for (char **prefix = fence->prefixes; real && *prefix; prefix++)
        inside |= g_str_has_prefix(real, *prefix);
    return inside;
}

const char *const *sp_fence_folders(const sp_fence *fence) {
    return (const char *const *)fence->prefixes;
}

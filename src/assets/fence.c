#define _XOPEN_SOURCE 700 // NOLINT: for realpath

#include "assets/fence.h"

#include "assets/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

struct sp_fence {
    GPtrArray *prefixes; // each folder's real path, ending in a slash
    struct aiFileIO file_system;
};

static FILE *stream_of(const struct aiFile *file) {
    return (FILE *)file->UserData;
}

static size_t read_items(struct aiFile *file, char *items, size_t size, size_t count) {
    return fread(items, size, count, stream_of(file));
}

static size_t tell(struct aiFile *file) {
    return (size_t)ftell(stream_of(file));
}

static size_t size_of(struct aiFile *file) {
    struct stat status;
    return fstat(fileno(stream_of(file)), &status) == 0 ? (size_t)status.st_size : 0;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    const int whence = origin == aiOrigin_SET   ? SEEK_SET
                       : origin == aiOrigin_CUR ? SEEK_CUR
                                                : SEEK_END;
    return fseek(stream_of(file), (long)offset, whence) == 0 ? AI_SUCCESS : AI_FAILURE;
}

static struct aiFile *open_file(struct aiFileIO *system, const char *path, const char *mode) {
    const bool allowed = mode[0] == 'r' && sp_fence_allows((sp_fence *)system->UserData, path) &&
                         sp_file_check(path, NULL);
    const struct aiFile file = {.ReadProc = read_items,
                                .TellProc = tell,
                                .FileSizeProc = size_of,
                                .SeekProc = seek,
                                .UserData = allowed ? (aiUserData)fopen(path, "rb") : NULL};
    return file.UserData ? g_memdup2(&file, sizeof file) : NULL;
}

static void close_file(struct aiFileIO *system, struct aiFile *file) {
    (void)system;
    fclose(stream_of(file));
    g_free(file);
}

sp_fence *sp_fence_create(const char *const *folders) {
    sp_fence *fence = g_new(sp_fence, 1);
    *fence = (sp_fence){g_ptr_array_new_with_free_func(g_free),
                        {open_file, close_file, (aiUserData)fence}};
    for (; *folders; folders++) {
        char *real = realpath(*folders, NULL);
        if (real)
            g_ptr_array_add(fence->prefixes, g_build_filename(real, "/", NULL));
        free(real);
    }
    return fence;
}

void sp_fence_destroy(sp_fence *fence) {
    g_ptr_array_unref(fence->prefixes);
    g_free(fence);
}

bool sp_fence_allows(const sp_fence *fence, const char *path) {
    if (!fence)
        return true;
    char *real = realpath(path, NULL);
    bool inside = false;
    for (guint i = 0; real && i < fence->prefixes->len; i++)
        inside |= g_str_has_prefix(real, fence->prefixes->pdata[i]);
    free(real);
    return inside;
}

struct aiFileIO *sp_fence_file_system(sp_fence *fence) {
    return fence ? &fence->file_system : NULL;
}

#include "assets/files.h"

#include "base/error.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

// Of several entries that match, the first in byte order, so that every run takes the same one.
static char *find_entry(const char *folder, const char *name) {
    g_autofree char *exact = g_build_filename(folder, name, NULL);
    if (g_file_test(exact, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&exact);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_autofree char *best = NULL;
    for (const char *entry; entries && (entry = g_dir_read_name(entries));)
        if (g_ascii_strcasecmp(entry, name) == 0 && (!best || strcmp(entry, best) < 0)) {
            g_free(best);
            best = g_strdup(entry);
        }
    return best ? g_build_filename(folder, best, NULL) : NULL;
}

char *sp_file_find(const sp_fence *fence, const char *folder, const char *name) {
    g_auto(GStrv) steps = g_strsplit_set(name, "/\\", -1);
    char *path = g_strdup(g_path_is_absolute(name) ? "/" : folder);
    for (char **step = steps; path && *step; step++) {
        g_autofree char *parent = path;
        path = find_entry(parent, *step);
    }
    if (path && !sp_fence_allows(fence, path))
        g_clear_pointer(&path, g_free);
    return path;
}

bool sp_file_check(const char *path, GError **error) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return sp_fail(error, "%s", g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        return sp_fail(error, "it is a directory");
    if (!S_ISREG(status.st_mode))
        return sp_fail(error, "it is not a regular file");
    return status.st_size > 0 || sp_fail(error, "the file is empty");
}

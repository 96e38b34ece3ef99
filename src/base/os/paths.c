#define _XOPEN_SOURCE 700 // NOLINT: for realpath

#include "base/os/paths.h"

#include "base/error.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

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

uint64_t sp_file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

// GLib allocates with malloc, as realpath does.
char *sp_real_path(const char *path) {
    return realpath(path, NULL);
}

// Without /proc it is the root, so that nothing is ever looked for in the working folder.
char *sp_program_folder(void) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    return g_path_get_dirname(program ? program : "/");
}

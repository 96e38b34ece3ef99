#define _XOPEN_SOURCE 700 // NOLINT: for realpath

#include "base/os/paths.h"

#include "base/error.h"

#include <errno.h>
#include <glib.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <unistd.h>

static sp_file_facts facts_of(const struct stat *status) {
    return (sp_file_facts){.device = status->st_dev,
                           .inode = status->st_ino,
                           .size = (uint64_t)status->st_size,
                           .changed = status->st_mtim.tv_sec * (int64_t)1000000000 +
                                      status->st_mtim.tv_nsec,
                           .is_regular = S_ISREG(status->st_mode),
                           .is_folder = S_ISDIR(status->st_mode)};
}

sp_file_facts sp_file_describe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? facts_of(&status) : (sp_file_facts){0};
}

bool sp_file_describe_open(int descriptor, sp_file_facts *facts) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return false;
    *facts = facts_of(&status);
    return true;
}

bool sp_folder_is_writable(const char *path) {
    return access(path, W_OK | X_OK) == 0;
}

bool sp_file_check(const char *path, char **error) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return sp_fail(error, "%s", g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        return sp_fail(error, "it is a directory");
    if (!S_ISREG(status.st_mode))
        return sp_fail(error, "it is not a regular file");
    return status.st_size > 0 || sp_fail(error, "the file is empty");
}

// GLib allocates with malloc, as realpath does.
char *sp_real_path(const char *path) {
    return realpath(path, NULL);
}

// A chroot may have no /proc. Failing both, it is the root, and never the working folder.
char *sp_program_folder(void) {
    SP_AUTOFREE char *program = g_file_read_link("/proc/self/exe", NULL);
    if (!program)
        program = sp_real_path((const char *)getauxval(AT_EXECFN));
    return g_path_get_dirname(program ? program : "/");
}

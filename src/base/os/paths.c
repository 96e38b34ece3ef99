#define _XOPEN_SOURCE 700 // NOLINT: for realpath

#include "base/os/paths.h"

#include "base/error.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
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

bool sp_path_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool sp_file_is_executable(const char *path) {
    return sp_file_describe(path).is_regular && access(path, X_OK) == 0;
}

sp_text_list sp_folder_entries(const char *path) {
    sp_text_list names = {0};
    DIR *folder = opendir(path);
    for (const struct dirent *entry; folder && (entry = readdir(folder));)
        *sp_push(&names) = sp_copy_text(entry->d_name);
    if (folder)
        closedir(folder);
    return names;
}

char *sp_path_join(const char *folder, const char *name) {
    const bool needs_slash = *folder && folder[strlen(folder) - 1] != '/';
    return sp_format("%s%s%s", folder, needs_slash ? "/" : "", name);
}

bool sp_folder_is_writable(const char *path) {
    return access(path, W_OK | X_OK) == 0;
}

bool sp_file_check(const char *path, char **error) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return sp_fail(error, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return sp_fail(error, "it is a directory");
    if (!S_ISREG(status.st_mode))
        return sp_fail(error, "it is not a regular file");
    return status.st_size > 0 || sp_fail(error, "the file is empty");
}

char *sp_real_path(const char *path) {
    return realpath(path, NULL);
}

// A chroot may have no /proc. The last resort is the root, and never the working folder.
char *sp_program_folder(void) {
    char program[PATH_MAX] = "";
    const bool found = readlink("/proc/self/exe", program, sizeof program - 1) > 0 ||
                       realpath((const char *)getauxval(AT_EXECFN), program);
    return sp_copy_text(found ? dirname(program) : "/");
}

#include "base/os/descriptors.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <sys/stat.h>
#include <unistd.h>

int sp_open_to_read(const char *path) {
    return g_str_equal(path, "-") ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

int sp_open_to_write(const char *path) {
    return open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
}

char *sp_create_partial(const char *path) {
    const char *dot = strrchr(path, '.');
    const char *extension = dot && !strchr(dot, '/') ? dot : "";
    SP_AUTOFREE char *name = sp_format("%.*s.partial-XXXXXX%s",
                                       (int)(strlen(path) - strlen(extension)), path, extension);
    struct stat old;
    const bool replaces = stat(path, &old) == 0;
    int descriptor = g_mkstemp_full(name, O_WRONLY, replaces ? 0600 : 0666);
    if (descriptor < 0)
        return NULL;
    if (replaces)
        fchmod(descriptor, (old.st_mode & 0777) | S_IWUSR);
    sp_close(&descriptor);
    return sp_take(&name);
}

void sp_close(int *descriptor) {
    if (*descriptor >= 0)
        close(*descriptor);
    *descriptor = -1;
}

bool sp_is_terminal(int descriptor) {
    return isatty(descriptor);
}

ptrdiff_t sp_read_some(int descriptor, void *bytes, size_t capacity) {
    return read(descriptor, bytes, capacity);
}

bool sp_write_all(int descriptor, const void *bytes, size_t length) {
    for (size_t done = 0; done < length;) {
        const ssize_t written = write(descriptor, (const char *)bytes + done, length - done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? (size_t)written : 0;
    }
    return true;
}

bool sp_write_through(int descriptor) {
    return fsync(descriptor) == 0;
}

bool sp_is_busy(void) {
    return errno == EAGAIN || errno == EINTR;
}

bool sp_bell_open(sp_bell *bell, char **error) {
    int ends[2];
    if (!g_unix_open_pipe(ends, FD_CLOEXEC, NULL))
        return sp_fail(error, "cannot make a pipe: %s", g_strerror(errno));
    for (size_t i = 0; i < SP_COUNT_OF(ends); i++)
        g_unix_set_fd_nonblocking(ends[i], true, NULL);
    *bell = (sp_bell){ends[0], ends[1]};
    return true;
}

void sp_bell_close(sp_bell *bell) {
    sp_close(&bell->heard);
    sp_close(&bell->rope);
}

// A full pipe has been rung already.
void sp_bell_ring(const sp_bell *bell) {
    sp_write_all(bell->rope, "", 1);
}

void sp_bell_hush(const sp_bell *bell) {
    char rings[64];
    while (read(bell->heard, rings, sizeof rings) > 0)
        continue;
}

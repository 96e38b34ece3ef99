#include "base/os/descriptors.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <sys/eventfd.h>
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

bool sp_wakeup_open(sp_wakeup *wakeup, char **error) {
    wakeup->descriptor = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return wakeup->descriptor >= 0 || sp_fail(error, "%s", strerror(errno));
}

void sp_wakeup_close(sp_wakeup *wakeup) {
    sp_close(&wakeup->descriptor);
}

void sp_wakeup_signal(const sp_wakeup *wakeup) {
    eventfd_write(wakeup->descriptor, 1);
}

void sp_wakeup_reset(const sp_wakeup *wakeup) {
    eventfd_read(wakeup->descriptor, &(eventfd_t){0});
}

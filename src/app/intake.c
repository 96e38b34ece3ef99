#include "app/intake.h"

#include "app/network/sockets.h"
#include "app/report.h"
#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

// An old recording is left as it is until there is something to put in its place.
static bool open_recording(sp_intake *intake, const char *path, const struct stat *input,
                           GError **error) {
    struct stat status;
    if (stat(path, &status) == 0 && status.st_dev == input->st_dev &&
        status.st_ino == input->st_ino)
        return sp_fail(error, "cannot record to %s: it is the trace itself", path);
    intake->recording = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    return intake->recording >= 0 ||
           sp_fail(error, "cannot record to %s: %s", path, g_strerror(errno));
}

bool sp_intake_open(sp_intake *intake, const char *path, const char *record, GError **error) {
    const bool standard = g_str_equal(path, "-");
    const char *name = standard ? "standard input" : path;
    *intake = (sp_intake){.recording = -1, .alarm = {-1, -1}};
    // Without O_NONBLOCK, opening a FIFO waits for its writer.
    intake->descriptor = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (intake->descriptor < 0 || fstat(intake->descriptor, &status) != 0)
        return sp_fail(error, "cannot read %s: %s", name, g_strerror(errno));
    if (S_ISDIR(status.st_mode))
        return sp_fail(error, "%s is a directory, not a trace", name);
    intake->live = !S_ISREG(status.st_mode);
    intake->size = intake->live ? 0 : (uint64_t)status.st_size;
    if (!intake->live && intake->size == 0)
        return sp_fail(error, "%s is empty", name);
    return (!record || open_recording(intake, record, &status, error)) &&
           g_unix_open_pipe(intake->alarm, FD_CLOEXEC, error);
}

static bool open_remote(sp_intake *intake, const char *record, GError **error) {
    *intake = (sp_intake){.descriptor = -1, .recording = -1, .alarm = {-1, -1}, .live = true};
    return (!record || open_recording(intake, record, &(struct stat){0}, error)) &&
           g_unix_open_pipe(intake->alarm, FD_CLOEXEC, error);
}

bool sp_intake_listen(sp_intake *intake, const char *address, const char *record, GError **error) {
    if (!open_remote(intake, record, error))
        return false;
    intake->descriptor = sp_socket_listen(address, error);
    if (intake->descriptor < 0)
        return false;
    intake->listening = true;
    intake->address = sp_socket_address(intake->descriptor);
    sp_say("listening on %s", intake->address);
    return true;
}

bool sp_intake_follow(sp_intake *intake, sp_tape *tape, const char *record, GError **error) {
    const bool opened = open_remote(intake, record, error);
    intake->tape = tape ? sp_tape_share(tape) : sp_tape_create();
    return opened;
}

void sp_intake_close(sp_intake *intake) {
    g_clear_pointer(&intake->tape, sp_tape_release);
    g_free(intake->address);
    const int descriptors[] = {intake->descriptor, intake->recording, intake->alarm[0],
                               intake->alarm[1]};
    for (size_t i = 0; i < G_N_ELEMENTS(descriptors); i++)
        if (descriptors[i] >= 0)
            close(descriptors[i]);
}

static size_t read_tape(sp_intake *intake, char *bytes, size_t capacity) {
    sp_tape_await(intake->tape, intake->taken);
    const size_t length = sp_tape_read(intake->tape, intake->taken, bytes, capacity);
    intake->taken += length;
    return length;
}

static void take_connection(sp_intake *intake) {
    const int listener = intake->descriptor;
    intake->descriptor = sp_socket_await_sender(listener, intake->alarm[0]);
    intake->listening = false;
    close(listener);
}

size_t sp_intake_read(sp_intake *intake, char *bytes, size_t capacity, GError **error) {
    if (intake->tape)
        return read_tape(intake, bytes, capacity);
    if (intake->listening)
        take_connection(intake);
    for (;;) {
        struct pollfd waits[] = {{.fd = intake->alarm[0], .events = POLLIN},
                                 {.fd = intake->descriptor, .events = POLLIN}};
        const bool ready = poll(waits, G_N_ELEMENTS(waits), -1) > 0;
        if (ready && waits[0].revents)
            return 0;
        const ssize_t length = ready ? read(intake->descriptor, bytes, capacity) : -1;
        if (length >= 0)
            return (size_t)length;
        if (errno != EINTR && errno != EAGAIN) {
            sp_fail(error, "cannot read the trace: %s", g_strerror(errno));
            return 0;
        }
    }
}

// Only a regular file can be emptied, and only that needs it.
static bool empty_out(int descriptor) {
    return ftruncate(descriptor, 0) == 0 || errno == EINVAL;
}

bool sp_intake_record(sp_intake *intake, const char *bytes, size_t length, GError **error) {
    if (intake->recording < 0 || length == 0)
        return true;
    if ((intake->recorded > 0 || empty_out(intake->recording)) &&
        sp_write_all(intake->recording, bytes, length)) {
        intake->recorded += length;
        return true;
    }
    sp_fail(error, "the recording has stopped: %s", g_strerror(errno));
    close(intake->recording);
    intake->recording = -1;
    return false;
}

void sp_intake_interrupt(const sp_intake *intake) {
    sp_write_all(intake->alarm[1], "", 1);
    if (intake->tape)
        sp_tape_end(intake->tape);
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

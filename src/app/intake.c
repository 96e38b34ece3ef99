#include "app/intake.h"

#include "app/report.h"
#include "base/error.h"
#include "base/os/sockets.h"

#include <errno.h>
#include <glib.h>

bool sp_intake_open(sp_intake *intake, const char *path, char **error) {
    const char *name = g_str_equal(path, "-") ? "standard input" : path;
    *intake = (sp_intake){.alarm = SP_NO_BELL};
    intake->descriptor = sp_open_to_read(path);
    if (intake->descriptor < 0 || !sp_file_describe_open(intake->descriptor, &intake->file))
        return sp_fail(error, "cannot read %s: %s", name, g_strerror(errno));
    if (intake->file.is_folder)
        return sp_fail(error, "%s is a directory, not a trace", name);
    intake->live = !intake->file.is_regular;
    if (!intake->live && intake->file.size == 0)
        return sp_fail(error, "%s is empty", name);
    return sp_bell_open(&intake->alarm, error);
}

static bool open_remote(sp_intake *intake, char **error) {
    *intake = (sp_intake){.descriptor = -1, .alarm = SP_NO_BELL, .live = true};
    return sp_bell_open(&intake->alarm, error);
}

bool sp_intake_listen(sp_intake *intake, const char *address, char **error) {
    if (!open_remote(intake, error))
        return false;
    intake->descriptor = sp_socket_listen(address, error);
    if (intake->descriptor < 0)
        return false;
    intake->listening = true;
    intake->address = sp_socket_address(intake->descriptor);
    sp_say("listening on %s", intake->address);
    return true;
}

bool sp_intake_follow(sp_intake *intake, sp_tape *tape, char **error) {
    const bool opened = open_remote(intake, error);
    intake->tape = tape ? sp_tape_share(tape) : sp_tape_create();
    return opened;
}

void sp_intake_close(sp_intake *intake) {
    sp_dispose(&intake->tape, sp_tape_release);
    free(intake->address);
    sp_close(&intake->descriptor);
    sp_bell_close(&intake->alarm);
}

static size_t read_tape(sp_intake *intake, char *bytes, size_t capacity) {
    sp_tape_await(intake->tape, intake->taken);
    const size_t length = sp_tape_read(intake->tape, intake->taken, bytes, capacity);
    intake->taken += length;
    return length;
}

static void take_connection(sp_intake *intake) {
    int listener = intake->descriptor;
    intake->descriptor = sp_socket_await_sender(listener, intake->alarm.heard);
    intake->listening = false;
    sp_close(&listener);
}

size_t sp_intake_read(sp_intake *intake, char *bytes, size_t capacity, char **error) {
    if (intake->tape)
        return read_tape(intake, bytes, capacity);
    if (intake->listening)
        take_connection(intake);
    for (;;) {
        GPollFD waits[] = {{.fd = intake->alarm.heard, .events = G_IO_IN},
                           {.fd = intake->descriptor, .events = G_IO_IN}};
        const bool ready = g_poll(waits, SP_COUNT_OF(waits), -1) > 0;
        if (ready && waits[0].revents)
            return 0;
        const gssize length = ready ? sp_read_some(intake->descriptor, bytes, capacity) : -1;
        if (length >= 0)
            return (size_t)length;
        if (!sp_is_busy()) {
            sp_fail(error, "cannot read the trace: %s", g_strerror(errno));
            return 0;
        }
    }
}

void sp_intake_interrupt(const sp_intake *intake) {
    sp_bell_ring(&intake->alarm);
    if (intake->tape)
        sp_tape_end(intake->tape);
}

#include "base/os/interrupt.h"
#include "base/instant.h"

#include "base/macros.h"

#include <glib-unix.h>
#include <signal.h>

enum { GRACE_SECONDS = 3 };

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};

// An ignored signal, as under nohup, is left alone: blocking would make it pending.
static void mask(int how) {
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < SP_COUNT_OF(stop_signals); i++) {
        struct sigaction action;
        if (sigaction(stop_signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&set, stop_signals[i]);
    }
    pthread_sigmask(how, &set, NULL);
}

void sp_interrupt_hold(void) {
    mask(SIG_BLOCK);
}

bool sp_interrupt_is_waiting(void) {
    sigset_t waiting;
    sigpending(&waiting);
    for (size_t i = 0; i < SP_COUNT_OF(stop_signals); i++)
        if (sigismember(&waiting, stop_signals[i]))
            return true;
    return false;
}

bool sp_interrupt_is_overdue(void) {
    static gint64 deadline;
    if (deadline == 0 && sp_interrupt_is_waiting())
        deadline = sp_wall_microseconds() + GRACE_SECONDS * G_TIME_SPAN_SECOND;
    return deadline != 0 && sp_wall_microseconds() > deadline;
}

void sp_interrupt_release(void) {
    mask(SIG_UNBLOCK);
}

void sp_interrupt_watch(GSourceFunc handler, void *context) {
    g_unix_signal_add(SIGINT, handler, context);
    g_unix_signal_add(SIGTERM, handler, context);
}

void sp_ignore_broken_pipes(void) {
    signal(SIGPIPE, SIG_IGN);
}

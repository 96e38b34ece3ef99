// Defers the stop signals (Ctrl-C, SIGTERM and SIGHUP) until what has been drawn is saved.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Blocks the stop signals on this thread, and on threads that it starts from now on.
void sp_interrupt_hold(void);

// Whether a stop signal is pending.
bool sp_interrupt_is_waiting(void);

// Whether a pending signal has waited as long as it may for work to be saved. One thread at a time.
bool sp_interrupt_is_overdue(void);

// Unblocks the signals. A pending signal then ends the process, as it would have at first.
void sp_interrupt_release(void);

// Instead, has GLib's main loop call `handler` on Ctrl-C or a request to end.
void sp_interrupt_watch(GSourceFunc handler, void *context);

// From now on, writing to a pipe that nobody reads only fails.
void sp_ignore_broken_pipes(void);

// Puts off Ctrl-C and its like until what has been drawn is safe.
#pragma once

#include "base/memory.h"

#include <glib.h>
#include <stdbool.h>

// Holds the signals on this thread, and on threads that it starts from now on.
void sp_interrupt_hold(void);

// Whether one is waiting.
bool sp_interrupt_is_waiting(void);

// Whether one has waited as long as it may for work in hand to be saved. Main thread only.
bool sp_interrupt_is_overdue(void);

// Lets them through again. One that is waiting ends the process, as it would have at first.
void sp_interrupt_release(void);

// Instead, has GLib's main loop call `handler` on Ctrl-C or a request to end.
void sp_interrupt_watch(GSourceFunc handler, void *context);

// From now on, writing to a pipe that nobody reads only fails.
void sp_ignore_broken_pipes(void);

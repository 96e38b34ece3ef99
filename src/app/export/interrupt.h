// Puts off Ctrl-C and its like until temporary files have been removed.
#pragma once

#include <stdbool.h>

// Holds the signals on this thread, and on threads that it starts from now on.
void sp_interrupt_hold(void);

// Whether one is waiting.
bool sp_interrupt_is_waiting(void);

// Lets them through again. One that is waiting ends the process, as it would have at first.
void sp_interrupt_release(void);

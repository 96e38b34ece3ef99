// Child processes, and the limits that one sets on itself.
#pragma once

#include "base/memory.h"

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct sp_ending {
    int status;       // 0 if a signal ended it
    int signal;       // or 0
    bool out_of_time; // as sp_process_limit gave it
} sp_ending;

// Starts a program from the PATH, and gives the descriptor that writes to its standard input.
bool sp_process_start(char **arguments, GPid *process, int *input, char **error);

// Does not wait. Once it has said so, the process is no more.
bool sp_process_has_ended(GPid process, sp_ending *ending);

void sp_process_kill(GPid process);

// Runs a program to its end, with no input and its errors unseen, and gives all that it wrote. NULL
// if it cannot be started.
GBytes *sp_process_run(char **arguments, sp_ending *ending, char **error);

// Gives standard output as a stream of the caller's own, and sends what others print to standard
// error.
FILE *sp_process_take_output(void);

// This process will be ended, with no core dump, once it has used so much processor time in all or
// has waited far longer; and its allocations will fail beyond so many bytes. A later call may raise
// both.
void sp_process_limit(unsigned seconds, uint64_t bytes);

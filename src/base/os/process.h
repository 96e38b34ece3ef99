// Child processes, and the limits that a process sets on itself. A program whose name has no slash
// is looked for on the PATH, and a list of arguments ends with NULL.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct sp_exit_status {
    int status;       // 0 if a signal ended the process
    int signal;       // or 0
    bool out_of_time; // by sp_process_limit
} sp_exit_status;

// Starts a program, and gives its id and the descriptor that writes to its standard input.
bool sp_process_start(char **arguments, int *process, int *input, char **error);

// Does not wait. Once the answer is true, the id is no longer valid.
bool sp_process_has_ended(int process, sp_exit_status *ending);

void sp_process_kill(int process);

// Runs a program to its end, with no input and its errors discarded. Gives all that it wrote, with
// a zero after, for the caller to free. If it cannot be started, gives NULL and sets errno.
char *sp_process_run(const char *const *arguments, size_t *length, sp_exit_status *ending);

// A program may report its progress before its output, which must then start with ASCII. A report
// is one byte: 128 plus the percentage.
void sp_process_report_progress(FILE *output, int percent);

typedef void sp_progress_function(const void *context, int percent);

typedef struct sp_progress_listener {
    sp_progress_function *report; // may be NULL
    const void *context;
} sp_progress_listener;

// sp_process_run, for a program that reports its progress. The reports are not in the output.
char *sp_process_follow(const char *const *arguments, const sp_progress_listener *listener,
                        size_t *length, sp_exit_status *ending);

// Gives standard output as a stream of the caller's own, and sends what others print to standard
// error.
FILE *sp_process_take_output(void);

// This process will be ended, with no core dump, once it has used `seconds` of processor time in
// all or has waited far longer; and its allocations will fail beyond `bytes`. A later call may
// raise both.
void sp_process_limit(unsigned seconds, uint64_t bytes);

// Reads a file or standard input into a trace, and prints its diagnostics on standard error.
#pragma once

#include "app/options.h"

typedef struct sp_input sp_input;

// Any function may be NULL. All are called on the thread that feeds the trace.
typedef struct sp_input_listener {
    sp_diagnostic_handler *on_diagnostic;
    void (*on_progress)(void *context); // more has been fed or checked, or the input is over
    void *context;
    sp_echo_handler *on_echo;
} sp_input_listener;

typedef struct sp_input_status {
    bool live;             // a pipe or a terminal, whose size is not known
    bool ended;            // the trace is finished
    uint64_t fed, size;    // in bytes; a live input's size is what has arrived so far
    const char *failure;   // why reading or recording failed, or NULL; lasts as long as the input
    const char *address;   // where --listen is bound, or NULL
    sp_byte_log *byte_log; // under --share, the trace's echo so far; otherwise NULL
} sp_input_status;

// Opens `path`, standard input for "-", or the network under --listen or --join, and reads nothing
// yet. Applies --models, --max-particles, --sort, --motion and --record, and under --motion finds
// clashes. Fails on an unreadable or empty file, a directory, or a --record file that
// cannot be written. A log is imported at once, and its trace is what is read. `listener` may be
// NULL.
sp_input *sp_input_open(const char *path, const sp_options *options,
                        const sp_input_listener *listener, char **error);

// Stops reading at once, even if the pipe is silent, and destroys the trace: destroy its players
// first. Returns false if the trace had errors or the input failed, both of which were printed.
bool sp_input_close(sp_input *input);

sp_trace *sp_input_trace(const sp_input *input);

// May be called on any thread.
sp_input_status sp_input_status_of(sp_input *input);

// Fails if a path in `outputs`, which ends with NULL, leads to the trace or to a file that the
// trace has named so far. Call this on the feeding thread.
bool sp_input_check_outputs(const sp_input *input, const char *const *outputs, char **error);

// Waits for the next chunk, and feeds the trace on this thread. False once the input has ended.
bool sp_input_step(sp_input *input);

// Feeds the rest of the input on this thread.
void sp_input_read_all(sp_input *input);

// Feeds the rest of the input in the background. A pipe is drained as fast as the model writes,
// however slow the parser is. Do not call sp_input_step afterwards.
void sp_input_start(sp_input *input);

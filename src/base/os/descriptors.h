// Files and pipes by their descriptors. A closed descriptor is -1. A failure sets errno.
#pragma once

#include "base/memory.h"

#include <stddef.h>

enum { SP_STANDARD_OUTPUT = 1, SP_STANDARD_ERROR = 2 };

// "-" is standard input. Opening does not wait for a FIFO's writer.
int sp_open_to_read(const char *path);

// Creates the file if need be, and does not truncate it.
int sp_open_to_write(const char *path);

// Makes an empty file beside `path`, such as site.partial-3FQ2ZA.mp4, with the permissions of any
// file that is there. Gives its name, for the caller to free, or NULL.
char *sp_create_partial(const char *path);

// Sets the descriptor to -1, which it may be already.
void sp_close(int *descriptor);

bool sp_is_terminal(int descriptor);

// Gives the count: 0 at the end, and -1 on failure.
ptrdiff_t sp_read_some(int descriptor, void *bytes, size_t capacity);

// Goes on through short writes and signals.
bool sp_write_all(int descriptor, const void *bytes, size_t length);

// Waits until what has been written to a regular file is on its disk.
bool sp_write_through(int descriptor);

// Whether the call that has just failed should only be made again later.
bool sp_is_busy(void);

// An eventfd, by which any thread ends another's poll: it is readable from a signal until a reset.
typedef struct sp_wakeup {
    int descriptor;
} sp_wakeup;

#define SP_NO_WAKEUP ((sp_wakeup){-1})

bool sp_wakeup_open(sp_wakeup *wakeup, char **error);
void sp_wakeup_close(sp_wakeup *wakeup);
void sp_wakeup_signal(const sp_wakeup *wakeup);
void sp_wakeup_reset(const sp_wakeup *wakeup);

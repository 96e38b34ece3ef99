// The bytes of a trace, from a file, a pipe or the network.
#pragma once

#include "app/network/tape.h"
#include "base/memory.h"
#include "base/os/descriptors.h"
#include "base/os/paths.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct sp_intake {
    int descriptor;
    sp_bell alarm; // ends the wait for input
    bool live;     // not a regular file
    sp_file_facts file;
    char *address;  // that it was bound to, or NULL
    bool listening; // the descriptor still waits for a connection
    sp_tape *tape;  // read in place of a descriptor, or NULL
    uint64_t taken; // from the tape
} sp_intake;

// `path` is "-" for standard input. Close the intake even if this fails.
bool sp_intake_open(sp_intake *intake, const char *path, char **error);

// The same for the first connection to [HOST:]PORT that sends something, and for a tape, which
// may be NULL for one that stays empty.
bool sp_intake_listen(sp_intake *intake, const char *address, char **error);
bool sp_intake_follow(sp_intake *intake, sp_tape *tape, char **error);

void sp_intake_close(sp_intake *intake);

// Waits for some bytes and gives their count: 0 at the end, on failure, or once interrupted.
size_t sp_intake_read(sp_intake *intake, char *bytes, size_t capacity, char **error);

// Any thread.
void sp_intake_interrupt(const sp_intake *intake);

// All the bytes of a trace so far, which one thread adds to while others read from any offset.
// Every function may be called on any thread.
#pragma once

#include "base/slice.h"

#include <stdint.h>

typedef struct sp_tape sp_tape;

sp_tape *sp_tape_create(void);
sp_tape *sp_tape_share(sp_tape *tape);
void sp_tape_release(sp_tape *tape);

// Once it has ended, it takes no more.
void sp_tape_append(sp_tape *tape, sp_slice bytes);
void sp_tape_end(sp_tape *tape);

uint64_t sp_tape_length(sp_tape *tape);
bool sp_tape_ends_at(sp_tape *tape, uint64_t offset);

// Copies what there is from an offset on, and gives its length.
size_t sp_tape_read(sp_tape *tape, uint64_t offset, char *bytes, size_t capacity);

// Returns when there is a byte at this offset, or the tape has ended.
void sp_tape_await(sp_tape *tape, uint64_t offset);

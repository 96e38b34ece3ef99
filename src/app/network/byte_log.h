// An append-only, reference-counted log of a trace's bytes, which readers may read from any offset.
// Every function may be called on any thread.
#pragma once

#include "base/memory.h"
#include "base/slice.h"

#include <glib.h>
#include <stdint.h>

typedef struct sp_byte_log sp_byte_log;

sp_byte_log *sp_byte_log_create(void);
sp_byte_log *sp_byte_log_retain(sp_byte_log *byte_log);
void sp_byte_log_release(sp_byte_log *byte_log);

// Bytes that are appended after the end are ignored.
void sp_byte_log_append(sp_byte_log *byte_log, sp_slice bytes);
void sp_byte_log_end(sp_byte_log *byte_log);

uint64_t sp_byte_log_length(sp_byte_log *byte_log);
bool sp_byte_log_ends_at(sp_byte_log *byte_log, uint64_t offset);

// Copies the bytes from `offset` on, and returns their count.
size_t sp_byte_log_read(sp_byte_log *byte_log, uint64_t offset, char *bytes, size_t capacity);

// Blocks until the log has a byte at `offset`, or has ended.
void sp_byte_log_wait(sp_byte_log *byte_log, uint64_t offset);

// Holds a GMutex until the end of the block.
#define SP_LOCKED(mutex) SP_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(mutex)

#pragma once

#include "base/memory.h"

#include <glib.h>

// Holds a GMutex until the end of the block.
#define SP_LOCKED(mutex) SP_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(mutex)

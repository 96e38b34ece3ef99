#pragma once

#include <glib.h>

// Holds a GMutex until the end of the block.
#define SP_LOCKED(mutex) G_GNUC_UNUSED g_autoptr(GMutexLocker) locked = g_mutex_locker_new(mutex)

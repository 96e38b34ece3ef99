// Seeded traces that use every statement, in any order. Some of their statements are errors.
#pragma once

#include <glib.h>

// Its clock runs from 0 to about this, in seconds.
#define RANDOM_TRACE_LENGTH 20.0

// Free with g_free.
char *random_trace(guint32 seed);

// Whether random traces can hold a statement with this keyword.
gboolean random_traces_use(const char *keyword);

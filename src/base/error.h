// The GError domain for failures outside a trace: files, GL, child processes.
#pragma once

#include <glib.h>

// Sets `error` and returns false.
G_GNUC_PRINTF(2, 3) gboolean sp_fail(GError **error, const char *format, ...);

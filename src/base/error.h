// Failures outside a trace's statements: of files, OpenGL and child processes. A function that can
// fail takes `char **error`, which may be NULL, and there leaves a message for the caller to free.
#pragma once

#include "base/memory.h"

// Sets `error`, unless it holds an earlier message, and returns false.
SP_PRINTF(2, 3) bool sp_fail(char **error, const char *format, ...);

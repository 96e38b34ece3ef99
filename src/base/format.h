// Formatting into the caller's memory.
#pragma once

#include "base/macros.h"

#include <stdarg.h>
#include <stddef.h>

// As vsnprintf in the C locale. Returns the length of the whole text, which may not have fitted.
SP_PRINTF(3, 0)
size_t sp_format_into(char *buffer, size_t size, const char *format, va_list arguments);

#include "base/error.h"

bool sp_fail(char **error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (error && !*error)
        *error = sp_format_list(format, arguments);
    va_end(arguments);
    return false;
}

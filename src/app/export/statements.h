// A trace's statements, fit to be sent to others.
#pragma once

#include "base/string.h"

// Gives a trace's echo with no comments, no INCLUDE that failed, no unfinished last statement, and
// no folder in the name of a file. `files` has the names of files as the trace gave them, and ends
// with NULL. Release the result.
sp_string sp_bare_statements(sp_slice echo, char *const *files);

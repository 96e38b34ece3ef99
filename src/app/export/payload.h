// The JSON that a web page plays. docs/architecture.md describes it.
#pragma once

#include "app/options.h"

// Reads the traces, whose list ends with NULL, and gives their payload for the caller to free. The
// text has no '<', so it can stand in a page. Clears `*clean` if a trace has errors, which are
// printed. On failure gives NULL, with an error unless the reason has been printed.
char *sp_payload_of(const char *const *paths, const sp_options *options, bool *clean, char **error);

// `export -o -`, which the Python package runs: prints a file's payload as one line. For a pipe it
// prints a line whenever there is more, with only what is new. Returns the exit status.
int sp_print_payloads(const sp_options *options);

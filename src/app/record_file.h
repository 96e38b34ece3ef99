// The file that --record writes. A file that already holds something keeps it until the new trace
// is whole; meanwhile the new bytes go to a partial file beside it.
#pragma once

#include "base/memory.h"

#include <stdbool.h>

typedef struct sp_record_file sp_record_file;

sp_record_file *sp_record_file_open(const char *path, char **error);

// Hands bytes to the system, which keeps them if the process is killed. After one failure it
// writes no more, so that the file has no hole.
bool sp_record_file_write(sp_record_file *file, const char *bytes, size_t length, char **error);

// The file that finishing would replace, or NULL if the bytes go straight to their place.
const char *sp_record_file_replaces(const sp_record_file *file);

// Puts the whole trace in its place, unless writing has failed.
bool sp_record_file_finish(sp_record_file *file, char **error);

// If the file was not finished, says where the bytes so far are.
void sp_record_file_close(sp_record_file *file);

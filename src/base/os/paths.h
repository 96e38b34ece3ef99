// What the file system says of a path.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// Fails on what is not a file with something in it. Opening a FIFO would wait for ever.
bool sp_file_check(const char *path, GError **error);

// 0 if there is no such file.
uint64_t sp_file_size(const char *path);

// The path once links and ".." have been followed, or NULL if nothing is there. Free it with
// g_free.
char *sp_real_path(const char *path);

// The folder that holds the running program. Free it with g_free.
char *sp_program_folder(void);

// What the file system says of a path.
#pragma once

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct sp_file_facts {
    uint64_t device, inode;
    uint64_t size;
    int64_t changed; // nanoseconds
    bool is_regular, is_folder;
} sp_file_facts;

// All 0 if nothing is there.
sp_file_facts sp_file_describe(const char *path);

// Whether two descriptions are of one regular file, by whatever names and links.
static inline bool sp_is_same_file(sp_file_facts a, sp_file_facts b) {
    return a.is_regular && b.is_regular && a.device == b.device && a.inode == b.inode;
}

// The same as sp_file_describe, for a descriptor. If it fails, it sets errno.
bool sp_file_describe_open(int descriptor, sp_file_facts *facts);

// If it is not, it sets errno.
bool sp_folder_is_writable(const char *path);

// Fails on what is not a file with something in it. Opening a FIFO would wait for ever.
bool sp_file_check(const char *path, char **error);

// The path once links and ".." have been followed, or NULL if nothing is there. Free it with
// free.
char *sp_real_path(const char *path);

// The folder that holds the running program. Free it with free.
char *sp_program_folder(void);

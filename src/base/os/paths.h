// What the file system says of a path. The caller frees each text that these functions give.
#pragma once

#include "base/text_list.h"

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

// The same as sp_file_describe, for a descriptor. A failure sets errno.
bool sp_file_describe_open(int descriptor, sp_file_facts *facts);

bool sp_path_exists(const char *path);
bool sp_file_is_executable(const char *path);
bool sp_folder_is_writable(const char *path); // false sets errno

// Fails unless the path is a readable regular file with content. Opening a FIFO would block.
bool sp_file_check(const char *path, char **error);

// The names in a folder, in no fixed order; none if the folder cannot be read.
sp_text_list sp_folder_entries(const char *path);

// FOLDER/NAME. An empty folder is the working folder.
char *sp_path_join(const char *folder, const char *name);

// The path once links and ".." have been followed, or NULL if nothing is there.
char *sp_real_path(const char *path);

// The folder that holds the running program.
char *sp_program_folder(void);

// Files that the build compiles into the program, so that it runs from anywhere.
#pragma once

#include <stddef.h>

typedef struct sp_embedded {
    const char *name;           // without its folder
    const unsigned char *bytes; // followed by a zero
    size_t length;
} sp_embedded;

// Looks in a list that ends with a NULL name. NULL if no file has this name.
const sp_embedded *sp_embedded_find(const sp_embedded *files, const char *name);

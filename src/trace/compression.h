// Knows a compressed file by its first bytes.
#pragma once

#include "base/slice.h"

// No signature is longer, and none holds a byte that could end a statement.
enum { SP_LONGEST_SIGNATURE = 10 };

typedef struct sp_compression {
    const char *name;
    const char *unpacker; // a command that prints the text
} sp_compression;

// NULL if the bytes start with no whole signature.
const sp_compression *sp_find_compression(sp_slice start);

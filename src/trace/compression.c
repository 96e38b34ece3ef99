#include "trace/compression.h"

// A '?' in a signature stands for any byte.
static bool has_signature(sp_slice start, const char *signature) {
    for (size_t i = 0; signature[i]; i++)
        if (i == start.length || (signature[i] != '?' && signature[i] != start.text[i]))
            return false;
    return true;
}

const sp_compression *sp_find_compression(sp_slice start) {
    static const struct {
        const char *signature;
        sp_compression compression;
    } formats[] = {
        {"\x1F\x8B", {"gzip", "gzip -dc"}},
        {"PK\3\4", {"zip", "unzip -p"}},
        {"\3757zXZ", {"xz", "xz -dc"}},
        {"BZh?1AY&SY", {"bzip2", "bzip2 -dc"}},
        {"\x28\xB5\x2F\xFD", {"zstd", "zstd -dc"}},
    };
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
        if (has_signature(start, formats[i].signature))
            return &formats[i].compression;
    return NULL;
}

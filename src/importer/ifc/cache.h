// Keeps the results of slow conversions in the user's cache folder, for any number of processes at
// once. Nothing here fails: an entry that cannot be kept, or that is not whole, is made again.
#pragma once

#include <glib.h>

// The entries that were used longest ago are removed to stay within this.
enum { SP_CACHE_MEGABYTES = 1000 };

// `key` is a digest of all that the result depends on. NULL if there is no such entry.
GBytes *sp_cache_find(const char *key);
void sp_cache_store(const char *key, GBytes *result);

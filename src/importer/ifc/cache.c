// An entry is a file that holds a result, and then that result's SHA-256 in hexadecimal.
#include "importer/ifc/cache.h"

#include "base/os/paths.h"

#include <glib/gstdio.h>
#include <utime.h>

enum { DIGEST_LENGTH = 64 };

typedef struct cache_entry {
    char *path;
    sp_file_facts facts;
} cache_entry;

static char *cache_path(const char *key) {
    return g_build_filename(g_get_user_cache_dir(), "siteplay", "ifc", key, NULL);
}

GBytes *sp_cache_find(const char *key) {
    SP_AUTOFREE char *path = cache_path(key);
    SP_AUTOFREE char *bytes = NULL;
    size_t length = 0;
    if (!g_file_get_contents(path, &bytes, &length, NULL) || length < DIGEST_LENGTH)
        return NULL;
    length -= DIGEST_LENGTH;
    SP_AUTOFREE char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const uint8_t *)bytes, length);
    if (!g_str_equal(digest, bytes + length))
        return NULL;
    g_utime(path, NULL);
    return g_bytes_new_take(sp_take(&bytes), length);
}

static int newest_first(const void *a, const void *b) {
    const int64_t first = ((const cache_entry *)a)->facts.changed;
    const int64_t second = ((const cache_entry *)b)->facts.changed;
    return (first < second) - (first > second);
}

// What a killed process left half written is removed in its turn too.
static void trim(const char *folder) {
    sp_text_list names = sp_folder_entries(folder);
    SP_AUTOFREE cache_entry *entries = sp_new(cache_entry, names.count + 1);
    for (uint32_t i = 0; i < names.count; i++) {
        entries[i].path = sp_path_join(folder, names.items[i]);
        entries[i].facts = sp_file_describe(entries[i].path);
    }
    qsort(entries, names.count, sizeof *entries, newest_first);
    uint64_t total = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        total += entries[i].facts.size;
        if (total > SP_CACHE_MEGABYTES * UINT64_C(1000000))
            g_unlink(entries[i].path);
        free(entries[i].path);
    }
    sp_text_list_release(&names);
}

// GLib writes a file of another name, and renames it.
void sp_cache_store(const char *key, GBytes *result) {
    SP_AUTOFREE char *folder = cache_path(NULL);
    SP_AUTOFREE char *path = cache_path(key);
    SP_AUTOFREE char *digest = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, result);
    g_autoptr(GString) entry =
        g_string_new_len(g_bytes_get_data(result, NULL), (gssize)g_bytes_get_size(result));
    g_string_append(entry, digest);
    g_mkdir_with_parents(folder, 0700);
    g_file_set_contents_full(path, entry->str, (gssize)entry->len, G_FILE_SET_CONTENTS_CONSISTENT,
                             0600, NULL);
    trim(folder);
}

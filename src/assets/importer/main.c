// siteplay-import FILE [--within FOLDER...] reads one model under limits, and writes it as a
// parcel.
#include "assets/files.h"
#include "assets/import.h"
#include "assets/importer/vrml.h"
#include "assets/limits.h"
#include "assets/parcel.h"
#include "assets/quarantine.h"
#include "base/error.h"
#include "base/os/process.h"

#include <glib.h>
#include <stdlib.h>

// Each file raises the limits once, however often it is read.
static void allow_for(const char *path) {
    static GHashTable *counted;
    static double megabytes;
    counted = counted ? counted : g_hash_table_new_full(g_str_hash, g_str_equal, free, NULL);
    char *real = sp_real_path(path);
    if (real && g_hash_table_add(counted, real))
        megabytes += (double)sp_file_describe(path).size / 1e6;
    sp_process_limit(
        SP_IMPORT_SECONDS + (unsigned)(SP_IMPORT_SECONDS_A_MEGABYTE * megabytes),
        (uint64_t)(1e6 * (SP_IMPORT_MEGABYTES + SP_IMPORT_MEGABYTES_A_MEGABYTE * megabytes)));
}

static sp_draft *read_model(const sp_reading *reading, char **error) {
    if (!sp_file_check(reading->path, error))
        return NULL;
    if (!sp_is_vrml(reading->path))
        return sp_import_file(reading, error);
#ifdef SITEPLAY_VRML
    return sp_vrml_read(reading, error);
#else
    sp_fail(error, "VRML needs Coin, and this siteplay was built without it");
    return NULL;
#endif
}

int main(int count, char **arguments) {
    if (count < 2 || g_str_equal(arguments[1], "--help")) {
        fputs("siteplay runs this program to read a model. Try: siteplay models FILE\n", stderr);
        return 2;
    }
    FILE *output = sp_process_take_output();
    const sp_reading reading = {
        .path = arguments[1],
        .fence = count > 2 ? sp_fence_create((const char *const *)arguments + 3) : NULL,
        .album = sp_album_create(),
        .warnings = g_ptr_array_new_with_free_func(free),
        .files = g_ptr_array_new_with_free_func(free),
        .on_file = allow_for};
    allow_for(reading.path);
    char *error = NULL;
    const sp_draft *draft = read_model(&reading, &error);
    // The model's reader is not trusted even to clean up.
    _Exit(sp_parcel_write(output, draft, error, &reading) ? EXIT_SUCCESS : EXIT_FAILURE);
}

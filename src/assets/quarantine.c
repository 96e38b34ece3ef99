#include "assets/quarantine.h"

#include "assets/files.h"
#include "assets/import.h"
#include "assets/limits.h"
#include "assets/parcel.h"
#include "base/error.h"
#include "base/os/process.h"

#include <glib.h>

#define IMPORTER "siteplay-import"

bool sp_is_vrml(const char *path) {
    return sp_file_is(path, ".wrl .wrz .vrml") || sp_file_starts(path, "#VRML");
}

static char *find_importer(void) {
    SP_AUTOFREE char *folder = sp_program_folder();
    SP_AUTOFREE char *beside = g_build_filename(folder, IMPORTER, NULL);
    char *found = g_find_program_in_path(beside);
    return found ? found : g_find_program_in_path(IMPORTER);
}

static char **arguments_for(const char *importer, const sp_reading *reading) {
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, importer, reading->path, NULL);
    if (reading->fence) {
        g_strv_builder_add(words, "--within");
        g_strv_builder_addv(words, (const char **)sp_fence_folders(reading->fence));
    }
    return g_strv_builder_end(words);
}

static void explain(const sp_ending *ending, const char *importer, char **error) {
    if (ending->out_of_time)
        sp_fail(error, "it is damaged, or " SP_IMPORT_TAKES_LONGER);
    else if (ending->signal)
        sp_fail(error, "its reader died (%s), so it is damaged, or " SP_IMPORT_NEEDS_MORE,
                g_strsignal(ending->signal));
    else if (ending->status)
        sp_fail(error, "%s failed with status %d", importer, ending->status);
    else
        sp_fail(error, "%s is not of this release", importer);
}

static sp_draft *read_apart(const char *importer, const sp_reading *reading, char **error) {
    g_auto(GStrv) arguments = arguments_for(importer, reading);
    sp_ending ending = {0};
    g_autoptr(GBytes) parcel = sp_process_run(arguments, &ending, error);
    if (parcel && sp_parcel_is_whole(parcel))
        return sp_parcel_open(parcel, reading, error);
    if (parcel)
        explain(&ending, importer, error);
    return NULL;
}

sp_draft *sp_quarantine_read(const sp_reading *reading, char **error) {
    if (!sp_file_check(reading->path, error))
        return NULL;
    SP_AUTOFREE char *importer = find_importer();
    if (importer)
        return read_apart(importer, reading, error);
    if (!sp_is_vrml(reading->path))
        return sp_import_file(reading, error);
    sp_fail(error, "VRML needs " IMPORTER ", which is neither beside this program nor on the PATH");
    return NULL;
}

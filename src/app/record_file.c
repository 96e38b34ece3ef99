#include "app/record_file.h"

#include "app/report.h"
#include "base/error.h"
#include "base/os/descriptors.h"
#include "base/os/paths.h"

#include <errno.h>
#include <glib/gstdio.h>

struct sp_record_file {
    int descriptor;      // -1 once writing has failed
    char *old, *partial; // both NULL unless there is an old file to replace
};

// The old file is found through any links, so that they lead to the new one.
static bool open_partial(sp_record_file *file, const char *path) {
    sp_close(&file->descriptor);
    file->old = sp_real_path(path);
    file->partial = file->old ? sp_create_partial(file->old) : NULL;
    file->descriptor = file->partial ? sp_open_to_write(file->partial) : -1;
    return file->descriptor >= 0;
}

sp_record_file *sp_record_file_open(const char *path, char **error) {
    const sp_file_facts old = sp_file_describe(path);
    sp_record_file *file = sp_new_zeroed(sp_record_file, 1);
    file->descriptor = sp_open_to_write(path);
    if (file->descriptor >= 0 && (!old.is_regular || old.size == 0 || open_partial(file, path)))
        return file;
    sp_fail(error, "cannot record to %s: %s", path, g_strerror(errno));
    sp_record_file_close(file);
    return NULL;
}

bool sp_record_file_write(sp_record_file *file, const char *bytes, size_t length, char **error) {
    if (file->descriptor < 0 || sp_write_all(file->descriptor, bytes, length))
        return true;
    sp_fail(error, "the recording has stopped: %s; it keeps all that was written before that",
            g_strerror(errno));
    sp_close(&file->descriptor);
    return false;
}

const char *sp_record_file_replaces(const sp_record_file *file) {
    return file->old;
}

bool sp_record_file_finish(sp_record_file *file, char **error) {
    if (!file->partial || file->descriptor < 0)
        return true;
    if (!sp_write_through(file->descriptor) || g_rename(file->partial, file->old) != 0)
        return sp_fail(error, "cannot record to %s: %s", file->old, g_strerror(errno));
    sp_dispose(&file->partial, free);
    return true;
}

void sp_record_file_close(sp_record_file *file) {
    sp_close(&file->descriptor);
    if (file->partial && sp_file_describe(file->partial).size == 0)
        g_unlink(file->partial);
    else if (file->partial)
        sp_log("%s is as it was; what was received is in %s", file->old, file->partial);
    free(file->partial);
    free(file->old);
    free(file);
}

#include "app/import_progress.h"

#include "app/report.h"
#include "assets/files.h"
#include "assets/import_process.h"

static GMutex lock;
static char *latest;

static void report(const void *path, int percent) {
    static _Thread_local int logged_tenth = -1;
    char *text = sp_format("converting %s: %d%%", sp_file_name(path), percent);
    if (percent / 10 != logged_tenth)
        sp_log("%s", text);
    logged_tenth = percent / 10;
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    free(latest);
    latest = text;
}

void sp_import_progress_start(void) {
    sp_importer_set_progress(report);
}

char *sp_import_progress_take(void) {
    g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
    return sp_take(&latest);
}

#include "app/window/snapshot.h"

#include "app/picture.h"
#include "app/window/backdrop.h"

#include <glib.h>
#include <string.h>

static char *unused_name(const sp_subject *subject) {
    SP_AUTOFREE char *stem = sp_copy_text(subject->live ? "siteplay" : subject->name);
    char *dot = strrchr(stem, '.');
    if (dot && dot > stem)
        *dot = '\0';
    for (unsigned number = 1;; number++) {
        char *name = sp_format("%s-%04u.png", stem, number);
        if (!g_file_test(name, G_FILE_TEST_EXISTS))
            return name;
        free(name);
    }
}

static bool save(const sp_ui *ui, sp_stage *stage, const char *path, char **error) {
    sp_shot shot = sp_ui_shot(ui);
    shot.selected = SP_NO_ID;
    sp_backdrop target = {0};
    sp_picture picture = sp_picture_create(shot.size);
    bool done = sp_backdrop_draw(&target, stage, ui->subject.trace, ui->subject.frame, shot,
                                 ui->overlays, error);
    if (done) {
        sp_picture_read(&picture, target.shot.framebuffer);
        done = sp_picture_save(&picture, path, error);
    }
    sp_picture_clear(&picture);
    sp_backdrop_clear(&target);
    return done;
}

void sp_snapshot_save(sp_ui *ui, sp_stage *stage) {
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *name = unused_name(&ui->subject);
    SP_AUTOFREE char *path = g_canonicalize_filename(name, NULL);
    if (ui->unprepared > 0)
        sp_ui_notify(ui, "No picture was saved: this moment is still being simulated");
    else if (save(ui, stage, name, &error))
        sp_ui_notify(ui, "Saved %s", path);
    else
        sp_ui_notify(ui, "%s", error);
}

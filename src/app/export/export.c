#include "app/commands.h"
#include "app/export/groups.h"
#include "app/export/target.h"
#include "app/input.h"
#include "app/moment.h"
#include "app/report.h"
#include "base/error.h"
#include "base/os/descriptors.h"
#include "base/os/interrupt.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <inttypes.h>

enum { MOST_TRIANGLES = 15000000 };

// Beyond this, a program that reads single precision loses more than a hundredth of a unit.
#define FAR_AWAY 131072

// A file that takes its name only once it is whole.
typedef struct draft {
    const char *path;
    char *temporary;
    FILE *file;
} draft;

static bool cannot_write(const draft *out, char **error) {
    return sp_fail(error, "cannot write %s: %s", out->path, g_strerror(errno));
}

static bool open_draft(draft *out, char **error) {
    out->temporary = sp_create_partial(out->path);
    out->file = out->temporary ? fopen(out->temporary, "w") : NULL;
    return out->file || cannot_write(out, error);
}

static bool close_draft(draft *out, char **error) {
    const bool failed = ferror(out->file);
    return (fclose(sp_take(&out->file)) == 0 && !failed) || cannot_write(out, error);
}

static bool keep_draft(draft *out, char **error) {
    if (g_rename(out->temporary, out->path) != 0)
        return cannot_write(out, error);
    sp_dispose(&out->temporary, free);
    return true;
}

static void drop_draft(draft *out) {
    if (out->file)
        fclose(out->file);
    if (out->temporary)
        g_unlink(out->temporary);
    free(out->temporary);
}

typedef struct delivery {
    const sp_options *options;
    sp_progress progress;
    draft shapes, materials;
} delivery;

static bool may_go_on(const delivery *job, char **error) {
    return !sp_interrupt_is_waiting() ||
           sp_fail(error, "interrupted before %s was complete", job->shapes.path);
}

static bool write_groups(delivery *job, const sp_groups *groups, char **error) {
    if (!open_draft(&job->shapes, error) || !open_draft(&job->materials, error))
        return false;
    SP_AUTOFREE char *library = g_path_get_basename(job->materials.path);
    sp_obj *obj = sp_obj_create(job->shapes.file, job->materials.file, library,
                                SP_UNITS_OF(&job->progress), sp_vec3_load(job->options->origin));
    for (uint32_t i = 0; i < groups->list.count; i++)
        if (!ferror(job->shapes.file) && !sp_interrupt_is_waiting())
            sp_obj_write(obj, &groups->list.items[i]);
    if (sp_obj_extent(obj) > FAR_AWAY)
        sp_say("warning: many programs round coordinates as large as %.0f; --origin X,Y,Z brings "
               "the site nearer",
               sp_obj_extent(obj));
    sp_obj_destroy(obj);
    return may_go_on(job, error) && close_draft(&job->shapes, error) &&
           close_draft(&job->materials, error) && keep_draft(&job->materials, error) &&
           keep_draft(&job->shapes, error);
}

static bool check_size(const sp_groups *groups, const sp_options *options, char **error) {
    if (groups->triangles > MOST_TRIANGLES)
        return sp_fail(error, "there are %" PRIu64 " triangles, and the limit is %d; try --only",
                       groups->triangles, MOST_TRIANGLES);
    if (groups->triangles > 0)
        return true;
    return options->only
               ? sp_fail(error, "'%s' has no mesh at time %s", options->only, options->at[0])
               : sp_fail(error, "nothing has a mesh at time %s", options->at[0]);
}

static bool write_frame(delivery *job, const sp_frame *frame, char **error) {
    for (const sp_fluid *each = frame->fluids; each && each < frame->fluids + frame->fluid_count;
         each++)
        if (each->look == SP_LOOK_SURFACE && each->visible && each->live > 0 && !each->surfaced)
            sp_say("warning: the particles of '%s' are too scattered for a surface", each->name);
    sp_groups groups = sp_groups_of(frame, job->options->only);
    const bool written =
        check_size(&groups, job->options, error) && write_groups(job, &groups, error);
    sp_groups_clear(&groups);
    return written;
}

// The player's threads must not be the ones to take an interrupt.
static bool export_trace(delivery *job, sp_trace *trace, char **error) {
    job->progress = sp_trace_progress(trace);
    sp_warn_of_times(job->options, trace);
    const double time = sp_moment_read(job->options->at[0], 0, &job->progress).seconds;
    sp_interrupt_hold();
    sp_player *player =
        sp_player_create(trace, &(sp_player_options){.threads = job->options->threads});
    sp_interrupt_release();
    const sp_frame *frame =
        sp_player_frame(player, time, SP_WITH_INSTANCES | SP_WITH_PARTICLES | SP_WITH_DETAIL);
    sp_interrupt_hold();
    const bool written = write_frame(job, frame, error);
    drop_draft(&job->shapes);
    drop_draft(&job->materials);
    sp_interrupt_release();
    sp_player_destroy(player);
    return written;
}

// Beside the shapes, with a name that `mtllib` can hold. NULL unless the path ends in .obj.
static char *materials_path(const char *path) {
    const char *extension = strrchr(path, '.');
    if (!extension || g_ascii_strcasecmp(extension, ".obj") != 0)
        return NULL;
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    SP_AUTOFREE char *stem = g_strndup(name, (gsize)(extension - name));
    SP_AUTOFREE char *word = sp_obj_word(stem);
    return sp_format("%.*s%s.mtl", (int)(name - path), path, word);
}

static bool could_write(const draft *out, char **error) {
    return sp_target_check(&(sp_target){.kind = SP_TARGET_STILL, .path = out->path}, error);
}

int sp_command_export(const sp_options *options) {
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *materials = materials_path(options->output);
    if (!materials) {
        sp_say("export writes OBJ, so '%s' should end in .obj", options->output);
        return SP_EXIT_WRONG_CALL;
    }
    delivery job = {
        .options = options, .shapes.path = options->output, .materials.path = materials};
    sp_input *input = could_write(&job.shapes, &error) && could_write(&job.materials, &error)
                          ? sp_input_open(options->subject, options, NULL, &error)
                          : NULL;
    if (!input)
        return sp_give_up(SP_EXIT_FAILED, error);
    sp_input_read_all(input);
    const bool written =
        !sp_input_status_of(input).failure &&
        sp_input_spares(input, (const char *const[]){options->output, materials, NULL}, &error) &&
        export_trace(&job, sp_input_trace(input), &error);
    if (error)
        sp_say("%s", error);
    return sp_input_close(input) && written ? SP_EXIT_OK : SP_EXIT_FAILED;
}

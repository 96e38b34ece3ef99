#include "assets/import_process.h"

#include "base/error.h"
#include "base/os/paths.h"
#include "base/os/process.h"

#include <errno.h>

#define IMPORTER "siteplay-import"
#define SURVEY_IMPORTER "siteplay-survey"

static char *importer_command(const char *name) {
    SP_AUTOFREE char *folder = sp_program_folder();
    SP_AUTOFREE char *beside = sp_path_join(folder, name);
    return sp_file_is_executable(beside) ? sp_take(&beside) : sp_copy_text(name);
}

static sp_progress_function *report_progress;

void sp_importer_set_progress(sp_progress_function *report) {
    report_progress = report;
}

void sp_importer_read(const char *path, char *const *allowed, sp_image_cache *images,
                      sp_import_result *result) {
    char **error = &result->error;
    if (!sp_file_check(path, error))
        return;
    SP_AUTOFREE char *importer = importer_command(IMPORTER);
    SP_ARRAY(const char *) arguments = {0};
    *sp_push(&arguments) = importer;
    *sp_push(&arguments) = allowed ? "--confined" : "--model";
    *sp_push(&arguments) = path;
    while (allowed && *allowed)
        *sp_push(&arguments) = *allowed++;
    *sp_push(&arguments) = NULL;
    sp_exit_status ending = {0};
    size_t length = 0;
    SP_AUTOFREE char *output = sp_process_follow(
        arguments.items, &(sp_progress_listener){report_progress, path}, &length, &ending);
    if (!output && errno == ENOENT)
        sp_fail(error, "model files need " IMPORTER
                       ", which is neither beside this program nor on the PATH");
    else if (!output)
        sp_fail(error, "cannot run %s: %s", importer, strerror(errno));
    else if (ending.out_of_time)
        sp_fail(
            error,
            "it is damaged, or takes longer to read than the limit of %d s plus %d s a megabyte",
            SP_IMPORT_SECONDS, SP_IMPORT_SECONDS_A_MEGABYTE);
    else if (ending.signal)
        sp_fail(error, "its reader died (%s), so it is damaged, or " SP_IMPORT_NEEDS_MORE,
                strsignal(ending.signal), SP_IMPORT_MEGABYTES, SP_IMPORT_MEGABYTES_A_MEGABYTE);
    else if (ending.status)
        sp_fail(error, "%s failed with status %d", importer, ending.status);
    else if (!sp_deserialize_model((sp_slice){output, length}, images, result))
        sp_fail(error, "%s is not of this release", importer);
    sp_release(&arguments);
}

char *sp_importer_match_entry(const char *folder, const char *name) {
    SP_AUTOFREE char *importer = importer_command(IMPORTER);
    sp_exit_status ending = {0};
    SP_AUTOFREE char *entry = sp_process_run(
        (const char *[]){importer, "--match", folder, name, NULL}, &(size_t){0}, &ending);
    return entry && *entry && !ending.signal && !ending.status ? sp_take(&entry) : NULL;
}

// Gives the bytes of the answer, or NULL. See importer/survey/main.c for the arguments.
static char *run_survey(const sp_survey_request *request, const char *path, char *const *allowed,
                        size_t *length, sp_exit_status *ending) {
    SP_AUTOFREE char *importer = importer_command(SURVEY_IMPORTER);
    SP_AUTOFREE char *numbers =
        sp_format("%d %d %d %d %.17g", request->job, allowed != NULL, request->choice_is_number,
                  request->in_feet, request->cell);
    const char *texts[] = {importer,    numbers, path, request->choice, request->coordinates,
                           request->crs};
    SP_ARRAY(const char *) arguments = {0};
    for (size_t i = 0; i < SP_COUNT_OF(texts); i++)
        *sp_push(&arguments) = texts[i] ? texts[i] : "";
    while (allowed && *allowed)
        *sp_push(&arguments) = *allowed++;
    *sp_push(&arguments) = NULL;
    char *output = sp_process_run(arguments.items, length, ending);
    sp_release(&arguments);
    return output;
}

void sp_importer_survey(const sp_survey_request *request, const char *path, char *const *allowed,
                        sp_survey_answer *answer) {
    char **error = &answer->error;
    if (path && !sp_file_check(path, error))
        return;
    sp_exit_status ending = {0};
    size_t length = 0;
    SP_AUTOFREE char *output = run_survey(request, path, allowed, &length, &ending);
    if (!output)
        sp_fail(error, "it needs the program " SURVEY_IMPORTER ", which %s%s",
                errno == ENOENT ? "is neither beside this one nor on the PATH" : "cannot be run: ",
                errno == ENOENT ? "" : strerror(errno));
    else if (ending.out_of_time)
        sp_fail(error, "it takes longer to read than the limit of %d s plus %d s a megabyte",
                SP_SURVEY_SECONDS, SP_IMPORT_SECONDS_A_MEGABYTE);
    else if (ending.signal)
        sp_fail(error, "its reader died (%s); perhaps it " SP_IMPORT_NEEDS_MORE,
                strsignal(ending.signal), SP_IMPORT_MEGABYTES, SP_IMPORT_MEGABYTES_A_MEGABYTE);
    else if (ending.status)
        sp_fail(error, SURVEY_IMPORTER " failed with status %d; is GDAL installed?", ending.status);
    else if (!sp_deserialize_survey((sp_slice){output, length}, answer))
        sp_fail(error, SURVEY_IMPORTER " is not of this release");
}

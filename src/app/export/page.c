#include "app/export/page.h"

#include "app/export/output.h"
#include "app/export/payload.h"
#include "app/report.h"
#include "base/error.h"

#define PAYLOAD_TAG "<script type=\"application/json\" id=\"payload\">"

// A build folder has a link to the player, and an install tree has it with its other data.
static char *read_player(char **error) {
    SP_AUTOFREE char *programs = sp_program_folder();
    SP_AUTOFREE char *linked = g_build_filename(programs, "siteplay-player.html", NULL);
    SP_AUTOFREE char *installed =
        g_build_filename(programs, SITEPLAY_DATA_FROM_PROGRAM, "player.html", NULL);
    SP_AUTOFREE char *player = NULL;
    if ((g_file_get_contents(linked, &player, NULL, NULL) ||
         g_file_get_contents(installed, &player, NULL, NULL)) &&
        strstr(player, PAYLOAD_TAG))
        return sp_take(&player);
    sp_fail(error, "a page needs the web player, which has not been built; `./run web` builds it");
    return NULL;
}

static bool write_page(const char *player, const char *payload, const char *path, char **error) {
    const char *start = strstr(player, PAYLOAD_TAG) + strlen(PAYLOAD_TAG);
    g_autoptr(GString) page = g_string_new_len(player, start - player);
    g_string_append(page, payload);
    g_string_append(page, start + strcspn(start, "<"));
    g_autoptr(GError) failure = NULL;
    return g_file_set_contents_full(path, page->str, (gssize)page->len,
                                    G_FILE_SET_CONTENTS_CONSISTENT, 0666, &failure) ||
           sp_fail(error, "cannot write %s: %s", path, failure->message);
}

int sp_export_page(const sp_options *options) {
    if (options->only || sp_length(sp_vec3_load(options->origin)) > 0) {
        sp_log("--only and --origin are for OBJ, and a page holds the whole trace");
        return SP_EXIT_USAGE;
    }
    SP_AUTOFREE char *error = NULL;
    SP_AUTOFREE char *player = read_player(&error);
    if (!player ||
        !sp_output_check(&(sp_output){.kind = SP_OUTPUT_STILL, .path = options->output}, &error))
        return sp_log_failure(SP_EXIT_FAILED, error);
    bool clean = true;
    const sp_trace_paths paths = sp_traces_of(options);
    SP_AUTOFREE char *payload = sp_payload_of(paths.items, options, &clean, &error);
    const bool written = payload && write_page(player, payload, options->output, &error);
    if (error)
        sp_log("%s", error);
    return written && clean ? SP_EXIT_OK : SP_EXIT_FAILED;
}

#include "app/import/import.h"

#include "app/commands.h"
#include "app/import/gps.h"
#include "app/import/site_plan.h"
#include "app/import/tables.h"
#include "app/import/trace_text.h"
#include "app/report.h"
#include "assets/files.h"

struct sp_import {
    char **files;
    sp_trace_text trace;
    GRegex *line_mention;
    char *message;
};

bool sp_is_log_name(const char *path) {
    return sp_file_is(path, ".gpx .csv .tsv .tab .xlsx .xls .ods");
}

static bool read_log(const char *path, const sp_import_request *request, sp_event_log *log,
                     char **error) {
    if (sp_file_is(path, ".gpx") ? !sp_read_gpx(path, log, error)
                                 : !sp_read_log_table(path, request, log, error))
        return false;
    if (log->in_degrees && !sp_project_fixes(log, request, error))
        return false;
    sp_event_log_sort(log);
    if (!sp_plan_places(log, request, error) ||
        (request->nodes && !sp_read_node_table(request, log, error)) ||
        (request->roads && !sp_read_road_table(request, log, error)))
        return false;
    sp_plan_site(log, request);
    if (log->in_degrees && log->follows_points)
        sp_plan_tracks(log, request);
    for (guint i = 0; i < log->notes->len; i++)
        sp_log("%s: %s", log->file, (const char *)log->notes->pdata[i]);
    return true;
}

// Nothing can fail once the log has been read, so `stream` gets the whole trace or nothing.
static sp_import *import_to(FILE *stream, const char *path, const sp_import_request *request,
                            char **error) {
    sp_import *import = sp_new_zeroed(sp_import, 1);
    // The trace's lines refer to these copies of the names.
    char **file = import->files = g_new0(char *, 4);
    sp_import_request own = *request;
    *file = g_strdup(path);
    own.nodes = request->nodes ? *++file = g_strdup(request->nodes) : NULL;
    own.roads = request->roads ? *++file = g_strdup(request->roads) : NULL;
    import->line_mention = g_regex_new("(?<=from line |\\(line )\\d+(?=[ ,)])", 0, 0, NULL);
    sp_event_log *log = sp_event_log_create();
    if (read_log(import->files[0], &own, log, error))
        import->trace = sp_write_trace(log, &own, stream);
    else
        sp_dispose(&import, sp_import_destroy);
    sp_event_log_destroy(log);
    return import;
}

sp_import *sp_import_log(const char *path, const sp_import_request *request, char **error) {
    return import_to(NULL, path, request, error);
}

void sp_import_destroy(sp_import *import) {
    sp_release(&import->trace.text);
    sp_release(&import->trace.sources);
    g_strfreev(import->files);
    g_regex_unref(import->line_mention);
    g_free(import->message);
    free(import);
}

sp_slice sp_import_trace(const sp_import *import) {
    return sp_string_slice(&import->trace.text);
}

const char *const *sp_import_files(const sp_import *import) {
    return (const char *const *)import->files;
}

static sp_file_line source_of(const sp_import *import, uint64_t line) {
    return import->trace.sources.items[CLAMP(line, 1, import->trace.sources.count) - 1];
}

static gboolean append_source_line(const GMatchInfo *match, GString *out, gpointer import) {
    SP_AUTOFREE char *digits = g_match_info_fetch(match, 0);
    g_string_append_printf(out, "%u", source_of(import, g_ascii_strtoull(digits, NULL, 10)).line);
    return FALSE;
}

void sp_import_locate(sp_import *import, sp_diagnostic *diagnostic) {
    const sp_file_line source = source_of(import, diagnostic->line);
    g_free(import->message);
    import->message = g_regex_replace_eval(import->line_mention, diagnostic->message, -1, 0, 0,
                                           append_source_line, import, NULL);
    diagnostic->message = import->message;
    diagnostic->file = source.file;
    diagnostic->line = source.line;
    diagnostic->column = 1;
}

int sp_command_import(const sp_options *options) {
    SP_AUTOFREE char *error = NULL;
    sp_import *import = import_to(stdout, options->operand, &options->log, &error);
    if (!import)
        return sp_log_failure(SP_EXIT_FAILED, error);

    sp_import_destroy(import);
    return SP_EXIT_OK;
}

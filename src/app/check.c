#include "app/commands.h"
#include "app/input.h"
#include "app/report.h"
#include "app/state/json.h"
#include "base/array.h"
#include "ui/codes.h"

#include <inttypes.h>

// Each has its own copies of `file` and `message`, and no excerpt.
typedef SP_ARRAY(sp_diagnostic) diagnostic_list;

static void print_count(uint64_t count, const char *noun, const char *ending, const char *after) {
    printf("%" PRIu64 " %s%s%s", count, noun, count == 1 ? "" : ending, after);
}

static void print_summary(const sp_progress *progress) {
    print_count(progress->statements, "statement", "s", ", ");
    printf("from time %.12g to %.12g %s\n", progress->start / progress->time_unit,
           progress->end / progress->time_unit, sp_time_unit_name(progress));
    print_count(progress->objects, "object", "s", ", ");
    print_count(progress->classes, "class", "es", ", ");
    print_count(progress->paths, "path", "s", ", ");
    print_count(progress->fluids, "fluid object", "s", "\n");
    print_count(progress->errors, "error", "s", ", ");
    print_count(progress->warnings, "warning", "s", "\n");
}

static void keep_diagnostic(const sp_diagnostic *diagnostic, void *context) {
    diagnostic_list *list = context;
    sp_diagnostic *kept = sp_push(list);
    *kept = *diagnostic;
    kept->file = g_utf8_make_valid(diagnostic->file, -1);
    kept->message = sp_copy_text(diagnostic->message);
    kept->excerpt = NULL;
}

static void release_diagnostics(diagnostic_list *list) {
    sp_each(diagnostic, list) {
        free((char *)diagnostic->file);
        free((char *)diagnostic->message);
    }
    sp_release(list);
}

static void write_figures(sp_json *json, const sp_diagnostic *diagnostic) {
    sp_json_open(sp_json_key(json, "objects"), '[');
    for (int i = 0; i < 2; i++)
        if (diagnostic->names[i])
            sp_json_text(json, diagnostic->names[i]);
    sp_json_close(json, ']');
    sp_json_double(sp_json_key(json, "distance"), diagnostic->distance / json->units.length);
    if (!diagnostic->has_points) {
        sp_json_text(sp_json_key(json, "points"), NULL);
        return;
    }
    sp_json_open(sp_json_key(json, "points"), '[');
    sp_json_point(json, diagnostic->points[0]);
    sp_json_point(json, diagnostic->points[1]);
    sp_json_close(json, ']');
}

static void write_diagnostic(sp_json *json, const sp_diagnostic *diagnostic) {
    SP_AUTOFREE char *code = sp_code_name(diagnostic->code);
    sp_json_open(json, '{');
    sp_json_text(sp_json_key(json, "severity"), sp_severity_name(diagnostic->severity));
    sp_json_bool(sp_json_key(json, "finding"), diagnostic->is_finding);
    sp_json_text(sp_json_key(json, "code"), code);
    sp_json_text(sp_json_key(json, "file"), diagnostic->file);
    sp_json_double(sp_json_key(json, "line"), (double)diagnostic->line);
    sp_json_double(sp_json_key(json, "column"), (double)diagnostic->column);
    sp_json_text(sp_json_key(json, "message"), diagnostic->message);
    sp_json_double(sp_json_key(json, "time"), diagnostic->time / json->units.time);
    write_figures(json, diagnostic);
    sp_json_close(json, '}');
}

static void write_json(const sp_progress *progress, const diagnostic_list *list) {
    SP_AUTOFREE sp_json *json = sp_new_zeroed(sp_json, 1);
    json->file = stdout;
    json->units = SP_UNITS_OF(progress);
    sp_json_open(json, '{');
    sp_json_double(sp_json_key(json, "statements"), (double)progress->statements);
    sp_json_double(sp_json_key(json, "start"), progress->start / progress->time_unit);
    sp_json_double(sp_json_key(json, "end"), progress->end / progress->time_unit);
    sp_json_text(sp_json_key(json, "timeUnit"), sp_time_unit_name(progress));
    sp_json_text(sp_json_key(json, "lengthUnit"), sp_length_name(json->units));
    sp_json_double(sp_json_key(json, "errors"), (double)progress->errors);
    sp_json_double(sp_json_key(json, "warnings"), (double)progress->warnings);
    sp_json_open(sp_json_key(json, "diagnostics"), '[');
    sp_each(diagnostic, list) {
        write_diagnostic(json, diagnostic);
    }
    sp_json_close(json, ']');
    sp_json_close(json, '}');
    sp_json_end_line(json);
}

int sp_command_check(const sp_options *options) {
    SP_AUTOFREE char *error = NULL;
    sp_options reading = *options;
    reading.motion |= options->strict;
    diagnostic_list diagnostics = {0};
    const sp_input_listener keeper = {.on_diagnostic = keep_diagnostic, .context = &diagnostics};
    sp_input *input =
        sp_input_open(options->operand, &reading, options->json ? &keeper : NULL, &error);
    if (!input)
        return sp_log_failure(SP_EXIT_FAILED, error);
    sp_input_read_all(input);
    const sp_progress progress = sp_trace_progress(sp_input_trace(input));
    if (!sp_input_status_of(input).failure && options->json)
        write_json(&progress, &diagnostics);
    else if (!sp_input_status_of(input).failure)
        print_summary(&progress);
    release_diagnostics(&diagnostics);
    const bool is_clean = !options->strict || progress.warnings == 0;
    return sp_input_close(input) && is_clean ? SP_EXIT_OK : SP_EXIT_FAILED;
}

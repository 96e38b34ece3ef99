#include "app/commands.h"
#include "app/input.h"
#include "app/report.h"

#include <inttypes.h>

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

int sp_command_check(const sp_options *options) {
    SP_AUTOFREE char *error = NULL;
    sp_input *input = sp_input_open(options->operand, options, NULL, &error);
    if (!input)
        return sp_log_failure(SP_EXIT_FAILED, error);
    sp_input_read_all(input);
    const sp_progress progress = sp_trace_progress(sp_input_trace(input));
    if (!sp_input_status_of(input).failure)
        print_summary(&progress);
    return sp_input_close(input) ? SP_EXIT_OK : SP_EXIT_FAILED;
}

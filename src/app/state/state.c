// The `state` command, which prints frames as JSON.
#include "app/commands.h"
#include "app/input.h"
#include "app/options.h"
#include "app/report.h"
#include "app/state/frame_json.h"
#include "app/stopwatch.h"

#include <float.h>
#include <math.h>

#define MOST_FRAMES 1e12

typedef struct state_printer {
    const sp_options *options;
    sp_progress progress;
    sp_player *player;
    sp_stopwatch stopwatch;
    sp_json json;
} state_printer;

static void print_frame(state_printer *printer, sp_time_option moment) {
    const sp_options *options = printer->options;
    const sp_frame_query query = {options->hash, options->particles, options->only};
    const sp_frame *frame =
        sp_player_frame(printer->player, moment.seconds, sp_frame_query_extras(&query));
    sp_stopwatch_lap(&printer->stopwatch, SP_LAP_SIMULATE);
    sp_json_frame(&printer->json, frame, moment.number, &query);
    sp_stopwatch_lap(&printer->stopwatch, SP_LAP_WRITE);
}

static int print_listed(state_printer *printer) {
    for (char **text = printer->options->at; *text && !ferror(stdout); text++)
        print_frame(printer, sp_time_option_read(*text, 0, &printer->progress));
    return SP_EXIT_OK;
}

// The sum is done in the unit that was typed, so that the result meets the trace's own times
// exactly.
static sp_time_option advance(sp_time_option from, sp_time_option every, double steps,
                              double time_unit) {
    if (every.bare) {
        const double number = from.number + steps * every.number;
        return (sp_time_option){.seconds = number * time_unit, .number = number};
    }
    const double seconds = from.seconds + steps * every.seconds;
    return (sp_time_option){.seconds = seconds, .number = seconds / time_unit};
}

static int print_range(state_printer *printer) {
    const sp_progress *progress = &printer->progress;
    const sp_time_option from =
        sp_time_option_read(printer->options->from, progress->start, progress);
    const sp_time_option to = sp_time_option_read(printer->options->to, progress->end, progress);
    const sp_time_option every = sp_time_option_read(printer->options->every, 0, progress);
    const double steps = (to.seconds - from.seconds) / every.seconds;
    if (!(steps >= 0 && steps < MOST_FRAMES)) {
        sp_log("cannot go from %.12g to %.12g %s in steps of %.12g", from.number, to.number,
               sp_time_unit_name(progress), every.number);
        return SP_EXIT_USAGE;
    }
    const double rounding = 4 * DBL_EPSILON * (fabs(from.seconds) + fabs(to.seconds));
    const bool reaches_to = fabs(steps - round(steps)) <= rounding / every.seconds + 1e-9;
    const uint64_t last = (uint64_t)(reaches_to ? round(steps) : floor(steps));
    for (uint64_t i = 0; i <= last && !ferror(stdout); i++)
        print_frame(printer, i == last && reaches_to
                                 ? to
                                 : advance(from, every, (double)i, progress->time_unit));
    return SP_EXIT_OK;
}

int sp_command_state(const sp_options *options) {
    state_printer printer = {
        .options = options, .stopwatch = sp_stopwatch_start(), .json.file = stdout};
    SP_AUTOFREE char *error = NULL;
    sp_input *input = sp_input_open(options->operand, options, NULL, &error);
    if (!input)
        return sp_log_failure(SP_EXIT_FAILED, error);
    sp_input_read_all(input);
    sp_stopwatch_lap(&printer.stopwatch, SP_LAP_READ);

    sp_trace *trace = sp_input_trace(input);
    printer.progress = sp_trace_progress(trace);
    printer.json.units = SP_UNITS_OF(&printer.progress);
    printer.player = sp_player_create(trace, &(sp_player_options){.threads = options->threads});
    int status = SP_EXIT_FAILED;
    if (sp_input_status_of(input).fed > 0)
        status = options->at ? print_listed(&printer) : print_range(&printer);
    sp_player_destroy(printer.player);
    if (options->stats)
        sp_stopwatch_print(&printer.stopwatch);
    const bool clean = sp_input_close(input);
    return status == SP_EXIT_OK && !clean ? SP_EXIT_FAILED : status;
}

// The command `report`: prints the table of a study as text, CSV or JSON.
#include "app/commands.h"
#include "app/input.h"
#include "app/report.h"
#include "app/state/json.h"
#include "app/state/shortest.h"
#include "ui/runs.h"
#include "ui/study.h"

#include <csv.h>

enum { WIDEST_PADDED = 60 };

typedef SP_ARRAY(char *) text_cells;

typedef struct study_job {
    text_cells names;
    SP_ARRAY(sp_study_run) runs;
    bool is_clean;
} study_job;

static int terminal_width(const char *text) {
    int width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
    }
    return width;
}

// A name's control characters would break the line, or steer the terminal.
static char *printable(const char *indent, const char *text) {
    GString *out = g_string_new(indent);
    for (; *text; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        g_string_append_unichar(out, g_unichar_iscntrl(character) ? ' ' : character);
    }
    return g_string_free(out, false);
}

// A line has a label, the first run's value, and each other run's value and difference.
static text_cells heading_line(const text_cells *names) {
    text_cells line = {0};
    *sp_push(&line) = sp_copy_text("");
    sp_each(name, names) {
        *sp_push(&line) = printable("", *name);
        if (name > names->items)
            *sp_push(&line) = sp_copy_text("difference");
    }
    return line;
}

static text_cells section_line(sp_section section) {
    text_cells line = {0};
    *sp_push(&line) = sp_copy_text(sp_section_title(section));
    return line;
}

static text_cells row_line(const sp_study_row *row, uint32_t run_count) {
    SP_AUTOFREE char *label = sp_study_label(row);
    text_cells line = {0};
    *sp_push(&line) = printable("  ", label);
    for (uint32_t run = 0; run < run_count; run++) {
        *sp_push(&line) = sp_copy_text(sp_study_value_text(row, run).text);
        if (run > 0)
            *sp_push(&line) = sp_copy_text(sp_study_difference_text(row, run).text);
    }
    return line;
}

static void release_cells(text_cells *cells) {
    sp_each(cell, cells) {
        free(*cell);
    }
    sp_release(cells);
}

static void print_line(const text_cells *line, const int *widths) {
    g_autoptr(GString) out = g_string_new(NULL);
    for (uint32_t column = 0; column < line->count; column++) {
        const int padding = MAX(widths[column] - terminal_width(line->items[column]), 0);
        g_string_append_printf(out, "%*s%s%*s", column > 0 ? padding + 3 : 0, "",
                               line->items[column], column > 0 ? 0 : padding, "");
    }
    puts(g_strchomp(out->str));
}

static void print_text(const sp_study *study, const text_cells *names) {
    SP_ARRAY(text_cells) lines = {0};
    *sp_push(&lines) = heading_line(names);
    sp_each(row, study) {
        if (sp_study_starts_section(study, row))
            *sp_push(&lines) = section_line(row->name.section);
        *sp_push(&lines) = row_line(row, names->count);
    }
    int widths[2 * SP_MOST_REPORTED] = {0};
    sp_each(line, &lines) {
        for (uint32_t column = 0; column < line->count; column++) {
            const int width = terminal_width(line->items[column]);
            widths[column] = CLAMP(width, widths[column], WIDEST_PADDED);
        }
    }
    sp_each(line, &lines) {
        print_line(line, widths);
        release_cells(line);
    }
    sp_release(&lines);
}

// A spreadsheet takes a cell that starts with one of these characters for a formula, unless an
// apostrophe comes first.
static void put_csv_text(const char *text) {
    const bool is_formula = *text && strchr("=+-@\t\r\n", text[strspn(text, " ")]);
    SP_AUTOFREE char *cell = sp_format("%s%s", is_formula ? "'" : "", text);
    putchar(',');
    if (*cell)
        csv_fwrite(stdout, cell, strlen(cell));
}

static void put_csv_number(double value) {
    char digits[48] = "0";
    if (isfinite(value) && value != 0)
        *sp_shortest_double(digits, value, fabs(value) >= 1e-5 && fabs(value) < 1e15) = '\0';
    printf(",%s", isfinite(value) ? digits : "");
}

static void print_csv(const sp_study *study, const text_cells *names) {
    fputs("section,subject,figure,unit", stdout);
    for (uint32_t run = 0; run < names->count; run++)
        put_csv_text(names->items[run]);
    for (uint32_t run = 1; run < names->count; run++) {
        SP_AUTOFREE char *title = sp_format("%s - %s", names->items[run], names->items[0]);
        put_csv_text(title);
    }
    sp_each(row, study) {
        printf("\n%s", sp_section_key(row->name.section));
        put_csv_text(row->name.subject);
        put_csv_text(row->name.figure);
        put_csv_text(row->name.unit);
        for (uint32_t run = 0; run < names->count; run++)
            put_csv_number(row->values[run]);
        for (uint32_t run = 1; run < names->count; run++)
            put_csv_number(sp_study_difference(row, run));
    }
    putchar('\n');
}

static void write_json_row(sp_json *json, const sp_study_row *row, uint32_t run_count) {
    sp_json_open(json, '{');
    sp_json_text(sp_json_key(json, "section"), sp_section_key(row->name.section));
    sp_json_text(sp_json_key(json, "subject"), row->name.subject);
    sp_json_text(sp_json_key(json, "figure"), row->name.figure);
    sp_json_text(sp_json_key(json, "unit"), row->name.unit);
    sp_json_open(sp_json_key(json, "values"), '[');
    for (uint32_t run = 0; run < run_count; run++)
        sp_json_double(json, row->values[run]);
    sp_json_close(json, ']');
    sp_json_open(sp_json_key(json, "differences"), '[');
    for (uint32_t run = 1; run < run_count; run++)
        sp_json_double(json, sp_study_difference(row, run));
    sp_json_close(json, ']');
    sp_json_close(json, '}');
}

static void print_json(const sp_study *study, const text_cells *names) {
    SP_AUTOFREE sp_json *json = sp_new_zeroed(sp_json, 1);
    json->file = stdout;
    sp_json_open(json, '{');
    sp_json_open(sp_json_key(json, "runs"), '[');
    for (uint32_t run = 0; run < names->count; run++)
        sp_json_text(json, names->items[run]);
    sp_json_close(json, ']');
    sp_json_open(sp_json_key(json, "rows"), '[');
    sp_each(row, study) {
        write_json_row(json, row, names->count);
    }
    sp_json_close(json, ']');
    sp_json_close(json, '}');
    sp_json_end_line(json);
}

static void on_diagnostic(const sp_diagnostic *diagnostic, void *lists) {
    sp_trace_lists_report(lists, diagnostic);
}

// Only one trace is open at a time. False if this one could not be read, which has been printed.
static bool read_run(study_job *job, const char *const *paths, const sp_options *options) {
    const uint32_t number = job->runs.count;
    sp_study_run *run = sp_push(&job->runs);
    *run = (sp_study_run){.lists = sp_trace_lists_create()};
    *sp_push(&job->names) = sp_run_title(paths, number);
    SP_AUTOFREE char *error = NULL;
    const sp_input_listener listener = {.on_diagnostic = on_diagnostic, .context = run->lists};
    sp_input *input = sp_input_open(paths[number], options, &listener, &error);
    if (!input) {
        sp_log("%s", error);
        return false;
    }
    sp_input_read_all(input);
    sp_trace *trace = sp_input_trace(input);
    sp_player *player = sp_player_create(trace, &(sp_player_options){.threads = options->threads});
    const sp_progress progress = sp_trace_progress(trace);
    run->units = SP_UNITS_OF(&progress);
    run->results = sp_results_of(trace, player);
    sp_player_destroy(player);
    const bool is_read = !sp_input_status_of(input).failure;
    job->is_clean &= sp_input_close(input);
    return is_read;
}

int sp_command_report(const sp_options *options) {
    sp_options reading = *options;
    reading.motion = true;
    const sp_trace_paths paths = sp_traces_of(options);
    study_job job = {.is_clean = true};
    bool is_read = true;
    while (is_read && job.runs.count < paths.count)
        is_read = read_run(&job, paths.items, &reading);
    if (is_read) {
        sp_study study = sp_study_of(job.runs.items, job.runs.count);
        (options->json ? print_json : options->csv ? print_csv : print_text)(&study, &job.names);
        sp_study_release(&study);
    }
    sp_each(run, &job.runs) {
        sp_trace_lists_destroy(run->lists);
        sp_release(&run->results);
    }
    sp_release(&job.runs);
    release_cells(&job.names);
    return is_read && job.is_clean ? SP_EXIT_OK : SP_EXIT_FAILED;
}

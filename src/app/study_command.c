// The command `report`: prints the table of a study as text, CSV or JSON.
#include "app/commands.h"
#include "app/input.h"
#include "app/report.h"
#include "app/state/json.h"
#include "app/state/shortest.h"
#include "ui/study.h"

#include <csv.h>

enum { MOST_COLUMNS = 2 * SP_MOST_RUNS, WIDEST_PADDED = 60 };

// A line of the table as text: a label, the first run's value, and each other's with its
// difference.
typedef struct text_line {
    char *cells[MOST_COLUMNS];
} text_line;

static int terminal_width(const char *text) {
    int width = 0;
    for (; text && *text; text = g_utf8_next_char(text)) {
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

static size_t value_column(uint32_t run) {
    return run == 0 ? 1 : 2 * (size_t)run;
}

static text_line heading_line(const sp_runs *runs) {
    text_line line = {{sp_copy_text("")}};
    for (uint32_t run = 0; run < runs->count; run++) {
        line.cells[value_column(run)] = printable("", runs->items[run].name);
        if (run > 0)
            line.cells[value_column(run) + 1] = sp_copy_text("difference");
    }
    return line;
}

static text_line row_line(const sp_study_row *row, uint32_t run_count) {
    SP_AUTOFREE char *label = sp_study_label(row);
    text_line line = {{printable("  ", label)}};
    for (uint32_t run = 0; run < run_count; run++) {
        line.cells[value_column(run)] = sp_copy_text(sp_study_value_text(row, run).text);
        if (run > 0)
            line.cells[value_column(run) + 1] =
                sp_copy_text(sp_study_difference_text(row, run).text);
    }
    return line;
}

// Frees the cells.
static void print_line(const text_line *line, const int widths[MOST_COLUMNS]) {
    g_autoptr(GString) out = g_string_new(NULL);
    for (int column = 0; column < MOST_COLUMNS && line->cells[column]; column++) {
        const int padding = MAX(widths[column] - terminal_width(line->cells[column]), 0);
        g_string_append_printf(out, "%*s%s%*s", column > 0 ? padding + 3 : 0, "",
                               line->cells[column], column > 0 ? 0 : padding, "");
        free(line->cells[column]);
    }
    puts(g_strchomp(out->str));
}

static void print_text(const sp_study *study, const sp_runs *runs) {
    SP_ARRAY(text_line) lines = {0};
    *sp_push(&lines) = heading_line(runs);
    sp_each(row, study) {
        if (row == study->items || row[-1].name.section != row->name.section)
            *sp_push(&lines) = (text_line){{sp_copy_text(sp_section_title(row->name.section))}};
        *sp_push(&lines) = row_line(row, runs->count);
    }
    int widths[MOST_COLUMNS] = {0};
    sp_each(line, &lines) {
        for (int column = 0; column < MOST_COLUMNS; column++) {
            const int width = terminal_width(line->cells[column]);
            widths[column] = CLAMP(width, widths[column], WIDEST_PADDED);
        }
    }
    sp_each(line, &lines) {
        print_line(line, widths);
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

static void print_csv(const sp_study *study, const sp_runs *runs) {
    fputs("section,subject,figure,unit", stdout);
    for (uint32_t run = 0; run < runs->count; run++)
        put_csv_text(runs->items[run].name);
    for (uint32_t run = 1; run < runs->count; run++) {
        SP_AUTOFREE char *title = sp_format("%s - %s", runs->items[run].name, runs->items[0].name);
        put_csv_text(title);
    }
    sp_each(row, study) {
        printf("\n%s", sp_section_key(row->name.section));
        put_csv_text(row->name.subject);
        put_csv_text(row->name.figure);
        put_csv_text(row->name.unit);
        for (uint32_t run = 0; run < runs->count; run++)
            put_csv_number(row->values[run]);
        for (uint32_t run = 1; run < runs->count; run++)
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

static void print_json(const sp_study *study, const sp_runs *runs) {
    SP_AUTOFREE sp_json *json = sp_new_zeroed(sp_json, 1);
    json->file = stdout;
    sp_json_open(json, '{');
    sp_json_open(sp_json_key(json, "runs"), '[');
    for (uint32_t run = 0; run < runs->count; run++)
        sp_json_text(json, runs->items[run].name);
    sp_json_close(json, ']');
    sp_json_open(sp_json_key(json, "rows"), '[');
    sp_each(row, study) {
        write_json_row(json, row, runs->count);
    }
    sp_json_close(json, ']');
    sp_json_close(json, '}');
    sp_json_end_line(json);
}

typedef struct study_job {
    sp_runs runs; // they own their names and lists, and have no trace
    sp_results results[SP_MOST_RUNS];
    bool is_clean;
} study_job;

static void on_diagnostic(const sp_diagnostic *diagnostic, void *lists) {
    sp_trace_lists_report(lists, diagnostic);
}

// Only one trace is open at a time. False if this one could not be read, which has been printed.
static bool read_run(study_job *job, const char *const *paths, const sp_options *options) {
    const uint32_t number = job->runs.count++;
    sp_shown_trace *run = &job->runs.items[number];
    *run = (sp_shown_trace){.name = sp_run_title(paths, number), .lists = sp_trace_lists_create()};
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
    run->progress = sp_trace_progress(trace);
    job->results[number] = sp_results_of(trace, player);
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
        sp_study study = sp_study_of(&job.runs, job.results);
        (options->json ? print_json : options->csv ? print_csv : print_text)(&study, &job.runs);
        sp_release(&study);
    }
    for (uint32_t run = 0; run < job.runs.count; run++) {
        free((char *)job.runs.items[run].name);
        sp_trace_lists_destroy(job.runs.items[run].lists);
        sp_release(&job.results[run]);
    }
    return is_read && job.is_clean ? SP_EXIT_OK : SP_EXIT_FAILED;
}

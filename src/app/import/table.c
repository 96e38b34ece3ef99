#include "app/import/table.h"

#include "base/error.h"
#include "trace/characters.h"

#include <csv.h>
#include <glib.h>

enum { MOST_ROWS_ABOVE_HEADER = 60, BYTES_FOR_HEADER = 256 * 1024 };

typedef struct table_position {
    const char *at;
    uint32_t line; // of `at`
} table_position;

typedef struct cell_span {
    uint32_t offset, length;
} cell_span;

struct sp_table {
    const char *name;
    char *bytes; // ends in '\0'
    const char *end;
    table_position next, body;
    struct csv_parser parser;
    char **headings;
    int width;

    // The current row.
    sp_string text; // the cells, with no terminators
    SP_ARRAY(cell_span) cells;
    int filled, last_filled; // how many cells are not empty, and the column of the last
    uint32_t line;
    bool complete, unclosed;
};

static sp_slice trimmed(sp_slice cell) {
    const char *end = sp_slice_end(cell);
    if (cell.length == 0 || ((signed char)*cell.text > ' ' && (signed char)end[-1] > ' '))
        return cell;
    const char *from = sp_skip_spaces(cell.text, end);
    const char *to = from;
    for (const char *at = from; at < end; at = sp_skip_spaces(to, end))
        to = at + 1;
    return sp_slice_between(from, to);
}

static void on_cell(void *bytes, size_t length, void *context) {
    sp_table *table = context;
    const sp_slice cell = trimmed((sp_slice){bytes, length});
    if (cell.length > 0) {
        table->filled++;
        table->last_filled = (int)table->cells.count;
    }
    *sp_push(&table->cells) = (cell_span){table->text.count, (uint32_t)cell.length};
    sp_reserve(&table->text, table->text.count + cell.length + 1);
    if (cell.length > 0)
        memcpy(table->text.items + table->text.count, cell.text, cell.length);
    table->text.count += cell.length;
}

static void on_row(int terminator, void *context) {
    (void)terminator;
    ((sp_table *)context)->complete = true;
}

// Only a strict parser reports a quote that is still open, but it also refuses a cell such as 6".
static void finish_parsing(sp_table *table) {
    csv_set_opts(&table->parser, CSV_STRICT | CSV_STRICT_FINI);
    table->unclosed = csv_fini(&table->parser, on_cell, on_row, table) != 0;
    csv_set_opts(&table->parser, 0);
}

// The parser gets a line at a time, so that the row's line is known.
static bool parse_row(sp_table *table) {
    table->text.count = table->cells.count = 0;
    table->filled = table->last_filled = 0;
    table->complete = table->unclosed = false;
    table->line = table->next.line;
    for (bool begun = false; !table->complete && table->next.at < table->end;) {
        const char *from = table->next.at;
        const char *stop = from + strcspn(from, "\r\n");
        table->line = begun ? table->line : table->next.line;
        begun = begun || (*from > ' ' ? from : sp_skip_spaces(from, stop)) < stop;
        table->next.line += *stop != '\0';
        table->next.at = MIN(stop + 1 + (stop[0] == '\r' && stop[1] == '\n'), table->end);
        csv_parse(&table->parser, from, (size_t)(table->next.at - from), on_cell, on_row, table);
    }
    if (!table->complete)
        finish_parsing(table);
    return table->complete;
}

static void start_parsing(sp_table *table, table_position from, char separator) {
    csv_free(&table->parser);
    csv_init(&table->parser, 0);
    csv_set_delim(&table->parser, (unsigned char)separator);

    table->next = from;
}

// Known headings count the most, unless there is only one, which any row may hold by chance.
static int header_score(const sp_table *table, sp_heading_test *is_known, const void *context) {
    int known = 0;
    int words = 0;
    for (int column = 0; column < (int)table->cells.count; column++) {
        const sp_slice cell = sp_table_cell(table, column);
        SP_AUTOFREE char *heading = g_utf8_make_valid(cell.text, (gssize)cell.length);
        known += is_known(heading, context);
        words += *heading && !sp_is_digit(*heading);
    }
    return (known > 1 ? 1000 * MIN(known, 1000) : 0) + MIN(words, 999);
}

static void take_header(sp_table *table) {
    g_strfreev(table->headings);
    table->width = table->last_filled + 1;
    table->headings = g_new0(char *, table->width + 1);
    for (int column = 0; column < table->width; column++) {
        const sp_slice cell = sp_table_cell(table, column);
        table->headings[column] = g_utf8_make_valid(cell.text, (gssize)cell.length);
    }
    table->body = table->next;
}

static bool find_header(sp_table *table, sp_heading_test *is_known, const void *context) {
    const char *start = table->bytes + (g_str_has_prefix(table->bytes, "\xEF\xBB\xBF") ? 3 : 0);
    int best = -1;
    char chosen = ',';
    for (const char *separator = ",;\t|"; *separator; separator++) {
        start_parsing(table, (table_position){start, 1}, *separator);
        for (int row = 0; row < MOST_ROWS_ABOVE_HEADER &&
                          table->next.at - start < BYTES_FOR_HEADER && parse_row(table);
             row++) {
            const int score = table->filled ? header_score(table, is_known, context) : -1;
            if (score > best) {
                best = score;
                chosen = *separator;
                take_header(table);
            }
        }
    }
    start_parsing(table, table->body, chosen);
    return best >= 0;
}

static bool load(sp_table *table, const char *path, char **error) {
    g_autoptr(GError) failure = NULL;
    gsize size = 0;
    if (!g_file_get_contents(path, &table->bytes, &size, &failure))
        return sp_fail(error, "cannot read %s: %s", table->name,
                       strrchr(failure->message, ':') + 2);
    table->end = table->bytes + size;
    const char *bytes = table->bytes;
    if (g_str_has_prefix(bytes, "PK\3\4") || g_str_has_prefix(bytes, "\xD0\xCF\x11\xE0"))
        return sp_fail(error, "%s is a workbook or an archive; save the sheet as CSV", table->name);
    if (g_str_has_prefix(bytes, "\x1F\x8B"))
        return sp_fail(error, "%s is compressed; unpack it first", table->name);
    if (g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF") ||
        memchr(bytes, '\0', MIN(size, 4)))
        return sp_fail(error, "%s is in UTF-16, or is not text; save it as CSV in UTF-8",
                       table->name);
    return true;
}

sp_table *sp_table_open(const char *path, sp_heading_test *is_known, const void *context,
                        char **error) {
    const bool standard = g_str_equal(path, "-");
    sp_table *table = sp_new_zeroed(sp_table, 1);
    table->name = standard ? "<stdin>" : path;
    csv_init(&table->parser, 0);
    if (load(table, standard ? "/dev/stdin" : path, error) &&
        (find_header(table, is_known, context) ||
         sp_fail(error, "%s %s", table->name,
                 table->unclosed ? "starts with a quote that is not closed" : "is empty")))
        return table;
    sp_table_close(table);
    return NULL;
}

void sp_table_close(sp_table *table) {
    csv_free(&table->parser);
    g_strfreev(table->headings);
    g_free(table->bytes);
    sp_release(&table->text);
    sp_release(&table->cells);
    free(table);
}

const char *sp_table_name(const sp_table *table) {
    return table->name;
}

char sp_table_separator(const sp_table *table) {
    return (char)table->parser.delim_char;
}

int sp_table_width(const sp_table *table) {
    return table->width;
}

const char *sp_table_heading(const sp_table *table, int column) {
    return table->headings[column];
}

void sp_table_rewind(sp_table *table) {
    start_parsing(table, table->body, sp_table_separator(table));
}

// A quote that is left open runs on to the next quote, and takes whole rows into its cell.
static bool swallows_a_row(const sp_table *table) {
    int separators = 0;
    for (uint32_t i = 0; table->next.line > table->line + 1 && i < table->text.count; i++)
        separators += table->text.items[i] == sp_table_separator(table);
    return separators > 0 && separators >= table->width - 1 &&
           memchr(table->text.items, '"', table->text.count);
}

static bool is_comment(const sp_table *table) {
    return table->last_filled == 0 && table->text.items[0] == '#';
}

bool sp_table_next(sp_table *table, char **error) {
    while (parse_row(table) && (table->filled == 0 || is_comment(table)))
        continue;
    if (table->unclosed || (table->complete && swallows_a_row(table)))
        return sp_fail(error, "%s:%u: a quote in this row is not closed", table->name, table->line);
    if (table->complete && table->last_filled >= table->width)
        return sp_fail(error,
                       "%s:%u: this row has %d cells, and the header has %d; put a cell that "
                       "holds '%c' in double quotes",
                       table->name, table->line, table->last_filled + 1, table->width,
                       sp_table_separator(table));
    return table->complete;
}

sp_slice sp_table_cell(const sp_table *table, int column) {
    if ((uint32_t)column >= table->cells.count)
        return sp_slice_of("");
    const cell_span cell = table->cells.items[column];
    return (sp_slice){sp_string_text(&table->text) + cell.offset, cell.length};
}

uint32_t sp_table_line(const sp_table *table) {
    return table->line;
}

bool sp_table_repeats_header(const sp_table *table) {
    for (int column = table->width - 1; column >= 0; column--)
        if (!sp_slice_equal(sp_table_cell(table, column), sp_slice_of(table->headings[column])))
            return false;
    return true;
}

bool sp_table_refuse(const sp_table *table, int column, const char *complaint, char **error) {
    const sp_slice cell = sp_table_cell(table, column);
    if (cell.length == 0)
        return sp_fail(error, "%s:%u: this row has nothing in column '%s'", table->name,
                       table->line, table->headings[column]);
    sp_string shown = {0};
    sp_append_printable(&shown, (sp_slice){cell.text, MIN(cell.length, 80)});
    sp_fail(error, "%s:%u: '%s' in column '%s' %s", table->name, table->line,
            sp_string_text(&shown), table->headings[column], complaint);
    sp_release(&shown);
    return false;
}

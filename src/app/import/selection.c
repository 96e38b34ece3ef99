#include "app/import/selection.h"

#include "app/import/columns.h"
#include "base/error.h"
#include "trace/number.h"

enum { MOST_VALUES_LISTED = 8 };

static const sp_column_kind run_column = {
    .option = "--where",
    .names = "replication replicate rep repl repetition run runindex sim simrun simulationrun "
             "simulation scenario experiment trial seed randomseed iteration policy variant "
             "alternative config configuration"};

typedef struct row_filter {
    int column;
    const char *wanted;   // by --where; NULL to take the first value
    double wanted_number; // NAN outside a column of runs, where 007 and 7 are two names
    bool of_runs;
    sp_name_list values;
    SP_ARRAY(double) numbers; // each value as a number, or NAN
    uint32_t current, taken;  // among `values`
} row_filter;

struct sp_row_selection {
    const sp_table *table;
    SP_ARRAY(row_filter) filters; // those of --where come first
    bool any_taken;
};

static bool names_a_run(const char *heading) {
    return sp_heading_is(heading, &run_column);
}

// NAN for a text that is no number. A replication may be written 2, 2.0 or 2,0.
static double number_in(const char *text) {
    char copy[32];
    const size_t length = g_strlcpy(copy, text, sizeof copy);
    double number = NAN;
    const bool whole =
        length < sizeof copy &&
        sp_scan_number(sp_slice_of(g_strdelimit(copy, ",", '.')), &number) == copy + length;
    return whole ? number : NAN;
}

static void add_filter(sp_row_selection *selection, int column, const char *wanted) {
    const bool of_runs = names_a_run(sp_table_heading(selection->table, column));
    *sp_push(&selection->filters) =
        (row_filter){.column = column,
                     .wanted = wanted,
                     .wanted_number = wanted && of_runs ? number_in(wanted) : NAN,
                     .of_runs = of_runs};
}

sp_row_selection *sp_selection_create(const sp_table *table, char *const *where, char **error) {
    sp_row_selection *selection = sp_new_zeroed(sp_row_selection, 1);
    selection->table = table;
    for (; where && *where; where++) {
        const char *equals = strchr(*where, '=');
        SP_AUTOFREE char *name = g_strndup(*where, (gsize)(equals - *where));
        int column = 0;
        if (!sp_find_column(table, &run_column, name, &column, error)) {
            sp_selection_destroy(selection);
            return NULL;
        }
        add_filter(selection, column, equals + 1);
    }
    for (int column = 0; column < sp_table_width(table); column++) {
        bool named = false;
        sp_each(filter, &selection->filters) named |= filter->column == column;
        if (!named && names_a_run(sp_table_heading(table, column)))
            add_filter(selection, column, NULL);
    }
    return selection;
}

void sp_selection_destroy(sp_row_selection *selection) {
    sp_each(filter, &selection->filters) {
        sp_name_list_release(&filter->values);
        sp_release(&filter->numbers);
    }
    sp_release(&selection->filters);
    free(selection);
}

// An empty cell in a column of runs repeats the cell above, as where a spreadsheet has merged them.
static void read_value(const sp_table *table, row_filter *filter) {
    const sp_slice cell = sp_table_cell(table, filter->column);
    if (cell.length == 0 && filter->of_runs && filter->numbers.count > 0)
        return;
    filter->current = sp_name_list_add(&filter->values, cell);
    if (filter->current == filter->numbers.count)
        *sp_push(&filter->numbers) = number_in(filter->values.texts.items[filter->current]);
}

static bool is_wanted(const row_filter *filter) {
    return g_str_equal(filter->wanted, filter->values.texts.items[filter->current]) ||
           g_str_equal(filter->wanted, "*") ||
           filter->wanted_number == filter->numbers.items[filter->current];
}

// Negative if the current value comes before the one taken. Numbers go by size, so that the order
// of the rows does not matter, and texts by their first appearance.
static double compare_with_taken(const row_filter *filter) {
    const double difference =
        filter->numbers.items[filter->current] - filter->numbers.items[filter->taken];
    return isnan(difference) ? (double)filter->current - filter->taken : difference;
}

sp_verdict sp_selection_judge(sp_row_selection *selection) {
    bool wanted = true;
    double order = selection->any_taken ? 0 : -1;
    sp_each(filter, &selection->filters) {
        read_value(selection->table, filter);
        if (filter->wanted)
            wanted &= is_wanted(filter);
        else if (order == 0)
            order = compare_with_taken(filter);
    }
    if (!wanted || order >= 0)
        return wanted && order == 0 ? SP_ROW_TAKEN : SP_ROW_LEFT_OUT;
    sp_each(filter, &selection->filters) filter->taken = filter->current;
    selection->any_taken = true;
    return SP_ROW_REPLACES;
}

bool sp_selection_has_runs(const sp_row_selection *selection) {
    sp_each(filter, &selection->filters) {
        if (filter->of_runs && filter->values.texts.count > 1)
            return true;
    }
    return false;
}

static char *list_values(const row_filter *filter) {
    GString *list = g_string_new(NULL);
    const uint32_t count = filter->values.texts.count;
    for (uint32_t i = 0; i < MIN(count, MOST_VALUES_LISTED); i++)
        g_string_append_printf(list, "%s'%.80s'", i ? ", " : "", filter->values.texts.items[i]);
    if (count > MOST_VALUES_LISTED)
        g_string_append_printf(list, " and %u more", count - MOST_VALUES_LISTED);
    return g_string_free(list, FALSE);
}

bool sp_selection_report(const sp_row_selection *selection, sp_event_log *log, char **error) {
    g_autoptr(GString) unmatched = g_string_new(NULL);
    sp_each(filter, &selection->filters) {
        const char *heading = sp_table_heading(selection->table, filter->column);
        SP_AUTOFREE char *values = list_values(filter);
        if (filter->wanted && !selection->any_taken && *values)
            g_string_append_printf(unmatched, "%s %s=%s (the column has %s)",
                                   unmatched->len ? " and" : "", heading, filter->wanted, values);
        else if (!filter->wanted && filter->values.texts.count > 1)
            sp_event_log_note(log,
                              "took only the rows with %s=%s, the first of %s; "
                              "--where %s=VALUE picks another",
                              heading, filter->values.texts.items[filter->taken], values, heading);
    }
    return unmatched->len == 0 ||
           sp_fail(error, "%s: no row has%s", sp_table_name(selection->table), unmatched->str);
}

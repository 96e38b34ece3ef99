#include "app/import/cells.h"

#include "app/import/columns.h"
#include "app/import/dates.h"
#include "base/error.h"
#include "trace/characters.h"
#include "trace/number.h"

enum { LONGEST_NUMBER = 64 };

#define NO_BREAK_SPACE "\xC2\xA0"
#define FARTHEST 1e11 // metres

sp_cell_reader sp_cell_reader_start(sp_table *table, const sp_import_request *request) {
    const char likely_mark = sp_table_separator(table) == ';' ? ',' : '.';
    return (sp_cell_reader){
        .table = table,
        .decimal_mark = {.choice = request->decimal_mark ? request->decimal_mark : likely_mark,
                         .certain = request->decimal_mark},
        .date_order = {.choice = request->date_order ? request->date_order : 'd',
                       .certain = request->date_order}};
}

void sp_cell_reader_close(sp_cell_reader *reader) {
    sp_table_close(reader->table);
    free(reader->decimal_mark.doubt);
    free(reader->date_order.doubt);
}

static bool is_settled(const sp_convention *convention, char **error) {
    return convention->certain || !convention->doubt || sp_fail(error, "%s", convention->doubt);
}

bool sp_read_rows(sp_cell_reader *reader, sp_rows_reader *read, void *context, char **error) {
    do {
        reader->misread = false;
        sp_table_rewind(reader->table);
        if (!read(context, error))
            return false;
    } while (reader->misread);
    return is_settled(&reader->decimal_mark, error) && is_settled(&reader->date_order, error);
}

// Notes a cell that can be read only by this choice. False if the other choice is certain.
static bool settle(sp_cell_reader *reader, sp_convention *convention, char choice) {
    if (convention->certain)
        return convention->choice == choice;
    reader->misread |= convention->choice != choice;
    convention->choice = choice;
    convention->certain = true;
    return true;
}

static void doubt(const sp_cell_reader *reader, sp_convention *convention, int column,
                  const char *complaint) {
    if (!convention->certain && !convention->doubt)
        sp_table_refuse(reader->table, column, complaint, &convention->doubt);
}

bool sp_read_name_cell(const sp_cell_reader *reader, int column, sp_name_list *names,
                       uint32_t *number, char **error) {
    const sp_slice cell = sp_table_cell(reader->table, column);
    *number = cell.length > 0 ? sp_name_list_find(names, cell) : SP_NOT_FOUND;
    if (*number != SP_NOT_FOUND || cell.length == 0)
        return true;
    if (!sp_is_utf8(cell))
        return sp_table_refuse(reader->table, column,
                               "is not UTF-8 text; save the file as CSV in UTF-8", error);
    g_autoptr(GString) spaced = g_string_new_len(cell.text, (gssize)cell.length);
    g_string_replace(spaced, NO_BREAK_SPACE, " ", 0);
    SP_AUTOFREE char *composed =
        g_str_is_ascii(spaced->str) ? NULL : g_utf8_normalize(spaced->str, -1, G_NORMALIZE_NFC);
    const sp_slice name = sp_slice_of(composed ? composed : spaced->str);
    *number = sp_name_list_add(names, name);
    if (!sp_slice_equal(name, cell))
        sp_name_list_add_alias(names, cell, *number);
    return true;
}

static char other_mark(char mark) {
    return mark == '.' ? ',' : '.';
}

// The bytes in a space or an apostrophe between thousands, or in `mark`.
static size_t group_mark_width(const char *at, const char *end, char mark) {
    if (*at == mark || *at == ' ' || *at == '\'')
        return 1;
    return *at & 0x80 ? sp_unicode_space(at, end) : 0;
}

// Reads a number with this decimal mark, whose thousands may be set apart in groups of three.
static bool scan_with_mark(sp_slice cell, char mark, double *number) {
    char plain[LONGEST_NUMBER];
    size_t length = 0;
    int digits = 0; // since the start or the last group
    bool grouped = false;
    bool whole = true; // the decimal mark is still to come
    const char *end = sp_slice_end(cell);
    for (const char *at = cell.text; at < end && length < sizeof plain; at++) {
        const size_t gap = sp_is_digit(*at) ? 0 : group_mark_width(at, end, other_mark(mark));
        if (gap > 0 && (!whole || digits == 0 || digits > 3 || (!grouped && at[-digits] == '0')))
            return false;
        if (whole && grouped && !sp_is_digit(*at) && digits != 3)
            return false;
        digits = sp_is_digit(*at) ? digits + 1 : 0;
        whole &= *at != mark;
        grouped |= gap > 0;
        if (gap > 0)
            at += gap - 1;
        else
            plain[length++] = (char)(*at == mark ? '.' : *at);
    }
    return length < sizeof plain && !(whole && grouped && digits != 3) &&
           sp_scan_number((sp_slice){plain, length}, number) == plain + length && isfinite(*number);
}

// `complaint` is set only if the cell would be a number in a file with the other decimal mark.
static bool scan_number(sp_cell_reader *reader, int column, double *number,
                        const char **complaint) {
    const sp_slice cell = sp_table_cell(reader->table, column);
    sp_convention *mark = &reader->decimal_mark;
    const bool has_point = memchr(cell.text, '.', cell.length);
    if ((!has_point || (mark->certain && mark->choice == '.')) &&
        sp_scan_number(cell, number) == sp_slice_end(cell))
        return isfinite(*number);
    const bool fits = scan_with_mark(cell, mark->choice, number);
    double otherwise = 0;
    if ((fits && mark->certain) || !scan_with_mark(cell, other_mark(mark->choice), &otherwise))
        return fits && settle(reader, mark, mark->choice);
    if (fits && memchr(cell.text, other_mark(mark->choice), cell.length))
        doubt(reader, mark, column,
              "may have decimals or thousands; give --decimal point or --decimal comma");
    if (fits)
        return true;
    *number = otherwise;
    *complaint = mark->choice == '.'
                     ? "has a decimal comma, but the file's decimal mark is a point"
                     : "has a decimal point, but the file's decimal mark is a comma";
    return settle(reader, mark, other_mark(mark->choice));
}

bool sp_read_length_cell(sp_cell_reader *reader, int column, double unit, double *metres,
                         char **error) {
    static const char *const missing[] = {"NA", "NaN", "N/A", "null", "None"};
    const sp_slice cell = sp_table_cell(reader->table, column);
    const char *complaint = "is not a number";
    if (cell.length > 0 && scan_number(reader, column, metres, &complaint)) {
        *metres *= unit;
        return fabs(*metres) <= FARTHEST ||
               sp_table_refuse(reader->table, column, "is too large for a length", error);
    }
    *metres = NAN;
    for (size_t i = 0; i < SP_COUNT_OF(missing); i++)
        if (cell.length == 0 || sp_slice_is(cell, missing[i]))
            return true;
    return sp_table_refuse(reader->table, column, complaint, error);
}

bool sp_find_point_columns(const sp_table *table, char *const *typed, double unit,
                           sp_point_columns *found, char **error) {
    double shared = 0; // for a column whose heading has no unit
    for (int axis = 2; axis >= 0; axis--) {
        if (!sp_find_column(table, &sp_axis_columns[axis], typed[axis], &found->columns[axis],
                            error))
            return false;
        found->units[axis] =
            unit > 0 ? unit : sp_column_unit(table, found->columns[axis], SP_MEASURES_LENGTH);
        shared = found->units[axis] > 0 ? found->units[axis] : shared;
    }
    for (int axis = 0; axis < 3; axis++)
        if (found->units[axis] == 0)
            found->units[axis] = shared > 0 ? shared : 1;
    if (found->columns[0] >= 0)
        return true;
    found->columns[2] = SP_NO_COLUMN; // a height alone is no position
    return found->columns[1] < 0 ||
           sp_refuse_columns(table, "there is a column for y and none for x; give --x COLUMN",
                             error);
}

bool sp_read_point_cell(sp_cell_reader *reader, const sp_point_columns *from, sp_vec3 *point,
                        char **error) {
    double values[3] = {0};
    int missing = SP_NO_COLUMN;
    bool any = false;
    for (int axis = 0; axis < 3; axis++) {
        const int column = from->columns[axis];
        if (column < 0)
            continue;
        if (!sp_read_length_cell(reader, column, from->units[axis], &values[axis], error))
            return false;
        any |= !isnan(values[axis]);
        if (isnan(values[axis]) && axis < 2)
            missing = column;
    }
    *point = (sp_vec3){any ? values[0] : NAN, values[1], isnan(values[2]) ? 0 : values[2]};
    return !any || missing < 0 ||
           sp_table_refuse(reader->table, missing, "leaves the position incomplete", error);
}

static bool choose_date(sp_cell_reader *reader, int column, const sp_written_time *written,
                        double *value, char **error) {
    sp_convention *order = &reader->date_order;
    const bool one_way = isnan(written->day_first) || isnan(written->month_first);
    if (one_way && !settle(reader, order, isnan(written->day_first) ? 'm' : 'd'))
        return sp_table_refuse(reader->table, column,
                               order->choice == 'd' ? "is no date with the day first"
                                                    : "is no date with the month first",
                               error);
    if (!one_way && written->day_first != written->month_first)
        doubt(reader, order, column,
              "is ambiguous: the day or the month may come first; give --dates dmy or --dates mdy");
    *value = order->choice == 'd' ? written->day_first : written->month_first;
    return true;
}

bool sp_read_time_cell(sp_cell_reader *reader, int column, sp_cell_time *time, char **error) {
    const sp_slice cell = sp_table_cell(reader->table, column);
    const char *complaint = "is not a number, a time such as 07:30:00, or a date and time such as "
                            "2026-03-02 07:30:00";
    *time = (sp_cell_time){.form = SP_TIME_NUMBER};
    if (!memchr(cell.text, ':', cell.length) &&
        scan_number(reader, column, &time->value, &complaint))
        return true;
    sp_written_time written;
    if (!sp_scan_written_time(cell, &written))
        return sp_table_refuse(reader->table, column, complaint, error);
    time->form = written.dated ? SP_TIME_DATED : SP_TIME_OF_DAY;
    time->zone = written.zone;
    return choose_date(reader, column, &written, &time->value, error);
}

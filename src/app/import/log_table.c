// Reads the table of a log: finds its columns, and takes the rows of one replication.
#include "app/import/cells.h"
#include "app/import/columns.h"
#include "app/import/selection.h"
#include "app/import/tables.h"
#include "base/error.h"
#include "base/units.h"

#define DAY 86400.0
#define LATEST 1e12         // seconds
#define YEAR_2001 978307200 // in Unix time
#define YEAR_2100 4102444800
#define SHEET_DAY_OF_1970 25569 // a spreadsheet counts days from the end of 1899

enum { TIME, OBJECT, EVENT, PLACE, DATE, EVENT_TYPE, LONGITUDE, LATITUDE, KINDS };

static const sp_column_kind kinds[KINDS] = {
    {"time", "--time",
     "time simtime simulationtime modeltime eventtime | t now envnow simclock | timestamp datetime "
     " eventtimestamp timetimestamp ts unixtime epoch | clock timeofday elapsed elapsedtime | "
     "starttime start begin started startedat starttimestamp | date | seconds second sec minutes "
     "minute min hours hour days day",
     SP_MEASURES_TIME, false},
    {"object", "--object",
     "object obj entity agent | truck vehicle hauler lorry haultruck car bus robot agv ship vessel "
     "barge train patient customer | equipment asset actor unit item job | machine case "
     "caseconcept worker person | resource crane excavator loader shovel | name | id",
     SP_MEASURES_NOTHING, false},
    {"event", "--event",
     "event | activity activitytype concept | state newstate | status | eventtype | action task "
     "operation | phase stage step process | eventid eventno eventnr eventnum eventnumber "
     "eventindex",
     SP_MEASURES_NOTHING, false},
    {"place", "--place",
     "place location loc | node | station | site zone area | position | from fromnode fromlocation",
     SP_MEASURES_NOTHING, false},
    {"date", NULL, "date eventdate startdate | day", SP_MEASURES_NOTHING, false},
    {"type of event", NULL, "eventtype", SP_MEASURES_NOTHING, false},
    {"longitude", "--lon",
     "longitude | lon lng long | gpslongitude gpslon gpslng longitudedeg longitudedegrees londeg "
     "locationlong positionlong",
     SP_MEASURES_NOTHING, false},
    {"latitude", "--lat",
     "latitude | lat | gpslatitude gpslat latitudedeg latitudedegrees latdeg locationlat "
     "positionlat",
     SP_MEASURES_NOTHING, false},
};

// The values that vidigi writes in its column event_type.
static const struct {
    const char *name;
    sp_event_role role;
} event_types[] = {{"queue", SP_EVENT_WAIT},
                   {"resource_use", SP_EVENT_SERVICE},
                   {"position_poll", SP_EVENT_POSITION}};

typedef struct log_reader {
    sp_cell_reader cells;
    const sp_import_request *request;
    sp_event_log *log;
    sp_row_selection *selection;
    int columns[KINDS];
    sp_point_columns point;
    sp_cell_time earliest;
    double latest;
    uint32_t second_run; // the line at which the log starts again under a second header, or 0
    uint32_t total;      // the line of a row of totals, or 0
} log_reader;

static bool is_known(const char *heading, const void *context) {
    const sp_import_request *request = context;
    bool known = false;
    for (int kind = 0; kind < KINDS; kind++)
        known |= sp_heading_is(heading, &kinds[kind]);
    for (int axis = 0; axis < 3; axis++)
        known |= sp_heading_is(heading, &sp_axis_columns[axis]);
    for (int role = 0; role < SP_LOG_ROLES; role++)
        known |= request->columns[role] && sp_heading_matches(heading, request->columns[role]);
    return known;
}

// A column that an option has given one role does not take another by its name.
static void drop_claimed_columns(log_reader *reader) {
    for (int kind = EVENT; kind < KINDS; kind++)
        for (int other = TIME; other <= PLACE; other++)
            if (other != kind && reader->columns[other] == reader->columns[kind] &&
                (kind > PLACE ? kind != EVENT_TYPE || other != EVENT
                              : !reader->request->columns[kind]))
                reader->columns[kind] = SP_NO_COLUMN;
}

// Fails with all the options that are needed, so that one more try is enough.
static bool check_needed_columns(const log_reader *reader, char **error) {
    const int *columns = reader->columns;
    const bool lacks[] = {[TIME] = columns[TIME] < 0,
                          [OBJECT] = columns[OBJECT] < 0 && !reader->log->in_degrees,
                          [EVENT] = columns[EVENT] < 0 && columns[PLACE] < 0 &&
                                    reader->point.columns[0] < 0};
    g_autoptr(GString) nouns = g_string_new(NULL);
    g_autoptr(GString) options = g_string_new(NULL);
    for (int kind = TIME; kind <= EVENT; kind++)
        if (lacks[kind]) {
            g_string_append_printf(nouns, "%s the %s", nouns->len ? " or" : "", kinds[kind].noun);
            g_string_append_printf(options, " %s COLUMN", kinds[kind].option);
        }
    SP_AUTOFREE char *complaint =
        sp_format("cannot tell which column is%s; give%s%s", nouns->str, options->str,
                  lacks[EVENT] ? " (or --place, or --x and --y, or --lon and --lat)" : "");
    return nouns->len == 0 || sp_refuse_columns(reader->cells.table, complaint, error);
}

// Longitude and latitude give the positions, unless there are x and y, or the options need places.
static bool choose_degrees(log_reader *reader, char **error) {
    const sp_import_request *request = reader->request;
    const int *degrees = &reader->columns[LONGITUDE];
    const bool are_named = request->columns[SP_LOG_LONGITUDE] ||
                           request->columns[SP_LOG_LATITUDE] ||
                           (degrees[0] >= 0 && reader->point.columns[0] == degrees[0]);
    if (MIN(degrees[0], degrees[1]) < 0)
        return !are_named || sp_refuse_columns(reader->cells.table,
                                               "give both --lon COLUMN and --lat COLUMN", error);
    reader->log->in_degrees = are_named || (reader->point.columns[0] < 0 && !request->serve &&
                                            !request->nodes && !request->roads);
    if (reader->log->in_degrees)
        reader->point = (sp_point_columns){{degrees[0], degrees[1], SP_NO_COLUMN}, {1, 1, 1}};
    return true;
}

static const char *typed_name(const sp_import_request *request, int kind) {
    if (kind >= LONGITUDE)
        return request->columns[SP_LOG_LONGITUDE + kind - LONGITUDE];
    return kind <= PLACE ? request->columns[kind] : NULL;
}

static bool find_columns(log_reader *reader, char **error) {
    const sp_import_request *request = reader->request;
    sp_table *table = reader->cells.table;
    sp_table_next(table, NULL);
    for (int kind = 0; kind < KINDS; kind++)
        if (!sp_find_column(table, &kinds[kind], typed_name(request, kind), &reader->columns[kind],
                            error))
            return false;
    drop_claimed_columns(reader);
    return sp_find_point_columns(table, request->columns + SP_LOG_X, request->length_unit,
                                 &reader->point, error) &&
           choose_degrees(reader, error) && check_needed_columns(reader, error);
}

static void forget_rows(log_reader *reader) {
    sp_event_log *log = reader->log;
    log->rows.count = log->points.count = log->roles.count = log->places.count = 0;
    sp_name_list_release(&log->objects);
    sp_name_list_release(&log->events);
    sp_name_list_release(&log->place_names);
}

// The date may also be the number of a day.
static bool add_date(log_reader *reader, sp_cell_time *time, char **error) {
    const int column = reader->columns[DATE];
    sp_cell_time date;
    if (!sp_read_time_cell(&reader->cells, column, &date, error))
        return false;
    time->form = date.form == SP_TIME_DATED ? SP_TIME_DATED : SP_TIME_OF_DAY;
    time->value +=
        DAY * floor(date.form == SP_TIME_DATED ? (date.value + date.zone) / DAY : date.value);
    return date.form != SP_TIME_OF_DAY ||
           sp_table_refuse(reader->cells.table, column, "is not a date", error);
}

static bool read_time(log_reader *reader, double *value, char **error) {
    static const char *const unlike[] = {"is not a number, as the times above it are",
                                         "is not a time of day, as the times above it are",
                                         "has no date, as the times above it have"};
    sp_cell_time time;
    if (!sp_read_time_cell(&reader->cells, reader->columns[TIME], &time, error) ||
        (time.form == SP_TIME_OF_DAY && reader->columns[DATE] >= 0 &&
         !add_date(reader, &time, error)))
        return false;
    const bool first = reader->log->rows.count == 0;
    if (!first && time.form != reader->earliest.form)
        return sp_table_refuse(reader->cells.table, reader->columns[TIME],
                               unlike[reader->earliest.form], error);
    if (first || time.value < reader->earliest.value)
        reader->earliest = time;
    reader->latest = first ? time.value : MAX(reader->latest, time.value);
    *value = time.value;
    return true;
}

static sp_event_role role_by_type(const log_reader *reader) {
    const sp_slice type = sp_table_cell(reader->cells.table, reader->columns[EVENT_TYPE]);
    const sp_slice event = sp_table_cell(reader->cells.table, reader->columns[EVENT]);
    for (size_t i = 0; i < SP_COUNT_OF(event_types); i++)
        if (sp_slice_is(type, event_types[i].name))
            return event_types[i].role;
    return sp_slice_is(type, "arrival_departure") && sp_slice_is(event, "depart") ? SP_EVENT_EXIT
                                                                                  : SP_EVENT_PLAIN;
}

static bool read_row(log_reader *reader, char **error) {
    sp_cell_reader *cells = &reader->cells;
    sp_event_log *log = reader->log;
    const int *columns = reader->columns;
    sp_log_row row = {.line = sp_table_line(cells->table), .point = SP_NOT_FOUND};
    sp_vec3 point = {.x = NAN};
    if (!read_time(reader, &row.time, error) ||
        !sp_read_name_cell(cells, columns[OBJECT], &log->objects, &row.object, error) ||
        !sp_read_name_cell(cells, columns[EVENT], &log->events, &row.event, error) ||
        !sp_read_name_cell(cells, columns[PLACE], &log->place_names, &row.place, error) ||
        (reader->point.columns[0] >= 0 &&
         !sp_read_point_cell(cells, &reader->point, &point, error)))
        return false;
    if (columns[OBJECT] < 0)
        row.object = sp_name_list_add(&log->objects, sp_slice_of("Vehicle"));
    if (row.object == SP_NOT_FOUND)
        return sp_table_refuse(cells->table, columns[OBJECT], "", error);
    if (row.event == log->roles.count)
        *sp_push(&log->roles) = role_by_type(reader);
    if (row.place != SP_NOT_FOUND)
        sp_event_log_place(log, row.place, (sp_file_line){log->file, row.line});
    if (!isnan(point.x)) {
        row.point = log->points.count;
        *sp_push(&log->points) = point;
    }
    *sp_push(&log->rows) = row;
    return true;
}

// Whether the current row, which follows a second header, takes a known object back in time.
static bool starts_again(log_reader *reader) {
    const sp_slice object = sp_table_cell(reader->cells.table, reader->columns[OBJECT]);
    const double latest = reader->latest;
    double time = 0;
    return !sp_selection_has_runs(reader->selection) &&
           sp_name_list_find(&reader->log->objects, object) != SP_NOT_FOUND &&
           read_time(reader, &time, NULL) && time < latest;
}

static bool is_total(const log_reader *reader) {
    const sp_slice first = sp_table_cell(reader->cells.table, 0);
    return (sp_slice_is(first, "Total") || sp_slice_is(first, "Grand total")) &&
           (reader->columns[TIME] == 0 ||
            sp_table_cell(reader->cells.table, reader->columns[EVENT]).length == 0);
}

static bool read_rows(void *context, char **error) {
    log_reader *reader = context;
    sp_table *table = reader->cells.table;
    sp_dispose(&reader->selection, sp_selection_destroy);
    reader->selection = sp_selection_create(table, reader->request->where, error);
    bool after_header = false;
    while (reader->selection && !reader->cells.misread && sp_table_next(table, error)) {
        if (sp_table_repeats_header(table)) {
            after_header = true;
            continue;
        }
        if (is_total(reader)) {
            reader->total = sp_table_line(table);
            continue;
        }
        const sp_verdict verdict = sp_selection_judge(reader->selection);
        if (verdict == SP_ROW_REPLACES)
            forget_rows(reader);
        if (verdict == SP_ROW_TAKEN && after_header && starts_again(reader)) {
            reader->second_run = sp_table_line(table);
            break;
        }
        after_header = false;
        if (verdict != SP_ROW_LEFT_OUT && !read_row(reader, error))
            return false;
    }
    return !*error;
}

static bool is_modern(const log_reader *reader, double unit, double zero) {
    return (reader->earliest.value - zero) * unit >= YEAR_2001 &&
           (reader->latest - zero) * unit < YEAR_2100;
}

static bool holds_sheet_days(const log_reader *reader) {
    SP_AUTOFREE char *heading =
        g_ascii_strdown(sp_table_heading(reader->cells.table, reader->columns[TIME]), -1);
    return (strstr(heading, "date") || strstr(heading, "stamp")) &&
           is_modern(reader, DAY, SHEET_DAY_OF_1970) && reader->latest != floor(reader->latest) &&
           reader->latest - reader->earliest.value < 366;
}

static void count_from_earliest(log_reader *reader) {
    reader->log->dated = true;
    reader->log->origin = floor(reader->earliest.value);
    reader->log->epoch = reader->log->origin + reader->earliest.zone;
}

// Days in a spreadsheet have ten decimals or so, which is less exact than a millisecond.
static void convert_sheet_days(log_reader *reader) {
    reader->earliest.value = INFINITY;
    sp_each(row, &reader->log->rows) {
        row->time = round((row->time - SHEET_DAY_OF_1970) * DAY * 1000) / 1000;
        reader->earliest.value = MIN(reader->earliest.value, row->time);
    }
    count_from_earliest(reader);
}

// Converts plain numbers to a unit that a trace has, and says how they were read.
static void convert_numbers(log_reader *reader, double stated, GString *note) {
    sp_event_log *log = reader->log;
    double unit = stated > 0 ? stated : 1;
    static const double unix_units[] = {1e-3, 1e-6, 1e-9};
    for (size_t i = 0; stated == 0 && i < SP_COUNT_OF(unix_units); i++)
        unit = is_modern(reader, unix_units[i], 0) ? unix_units[i] : unit;
    log->dated = unit <= 1 && is_modern(reader, unit, 0);
    log->time_unit = CLAMP(unit, 1, DAY);
    sp_each(row, &log->rows) row->time *= unit / log->time_unit;
    g_string_append_printf(note, "%s %s%s", log->dated ? "Unix time in" : "in",
                           sp_unit_name(unit, SP_MEASURES_TIME),
                           stated > 0 || log->dated ? "" : ", unless you give --time-unit");
}

// Whether times of day are in order but for falls of over 12 hours, and an object lives through
// one.
static bool passes_midnight(const sp_event_log *log) {
    SP_AUTOFREE uint32_t *days = sp_new_zeroed(uint32_t, log->objects.texts.count); // from 1
    uint32_t day = 1;
    bool lives_through = false;
    double before = 0;
    sp_each(row, &log->rows) {
        if (row->time >= DAY || (row->time < before && row->time >= before - DAY / 2))
            return false;
        day += row->time < before;
        lives_through |= days[row->object] > 0 && days[row->object] < day;
        days[row->object] = day;
        before = row->time;
    }
    return lives_through && log->rows.count > 2 * (day - 1);
}

static void count_midnights(sp_event_log *log) {
    double midnight = 0;
    for (uint32_t i = 1; i < log->rows.count; i++) {
        midnight += log->rows.items[i].time + midnight < log->rows.items[i - 1].time ? DAY : 0;
        log->rows.items[i].time += midnight;
    }
    sp_event_log_note(log, "took each fall in the time of day for the next day");
}

static void convert_times(log_reader *reader, GString *note) {
    const sp_table *table = reader->cells.table;
    const double given = reader->request->time_unit;
    const double stated =
        given > 0 ? given : sp_column_unit(table, reader->columns[TIME], SP_MEASURES_TIME);
    g_string_append_printf(note, "time from '%s' (",
                           sp_table_heading(table, reader->columns[TIME]));
    if (reader->earliest.form == SP_TIME_DATED) {
        count_from_earliest(reader);
        g_string_append(note, "calendar times, as seconds from the first");
    } else if (reader->earliest.form == SP_TIME_OF_DAY) {
        if (passes_midnight(reader->log))
            count_midnights(reader->log);
        g_string_append(note, "hours and minutes, as seconds from 0:00");
    } else if (stated == 0 && holds_sheet_days(reader)) {
        convert_sheet_days(reader);
        g_string_append(note, "a spreadsheet's dates, as seconds from the first");
    } else {
        convert_numbers(reader, stated, note);
    }
    g_string_append_c(note, ')');
}

static void note_columns(const log_reader *reader, GString *note) {
    const sp_table *table = reader->cells.table;
    const sp_event_log *log = reader->log;
    const bool used[] = {[OBJECT] = reader->columns[OBJECT] >= 0,
                         [EVENT] = log->roles.count > 0,
                         [PLACE] = log->places.count > 0};
    for (int kind = OBJECT; kind <= PLACE; kind++)
        if (used[kind])
            g_string_append_printf(note, ", %s from '%s'", kinds[kind].noun,
                                   sp_table_heading(table, reader->columns[kind]));
    for (int kind = LONGITUDE; kind <= LATITUDE && log->in_degrees; kind++)
        g_string_append_printf(note, ", %s from '%s'", kinds[kind].noun,
                               sp_table_heading(table, reader->columns[kind]));
    for (int axis = 0; axis < 3 && log->points.count > 0 && !log->in_degrees; axis++)
        if (reader->point.columns[axis] >= 0)
            g_string_append_printf(note, ", %s from '%s' (in %s)", sp_axis_columns[axis].noun,
                                   sp_table_heading(table, reader->point.columns[axis]),
                                   sp_unit_name(reader->point.units[axis], SP_MEASURES_LENGTH));
}

// Whether the column that was taken for the objects only numbers the rows.
static bool numbers_rows(const log_reader *reader) {
    const sp_event_log *log = reader->log;
    return !reader->request->columns[SP_LOG_OBJECT] && log->objects.texts.count > 1 &&
           log->objects.texts.count == log->rows.count &&
           sp_heading_matches(sp_table_heading(reader->cells.table, reader->columns[OBJECT]), "id");
}

static bool finish_reading(log_reader *reader, char **error) {
    sp_event_log *log = reader->log;
    if (!sp_selection_report(reader->selection, log, error))
        return false;
    if (log->rows.count == 0)
        return sp_fail(error, "%s has no rows under its header", log->file);
    if (numbers_rows(reader))
        return sp_refuse_columns(reader->cells.table,
                                 "cannot tell which column is the object, as every row has another "
                                 "id; give --object COLUMN",
                                 error);
    if (reader->second_run > 0)
        sp_event_log_note(log,
                          "took only the first replication: at line %u the log starts again, under "
                          "a second header",
                          reader->second_run);
    log->in_degrees &= log->points.count > 0;
    if (reader->columns[LATITUDE] >= 0 && log->points.count == 0)
        sp_event_log_note(log,
                          "left out latitude and longitude; to use them, give --lon and --lat");
    if (reader->total > 0)
        sp_event_log_note(log, "left out the totals at line %u", reader->total);
    g_autoptr(GString) note = g_string_new(NULL);
    convert_times(reader, note);
    note_columns(reader, note);
    g_ptr_array_insert(log->notes, 0,
                       sp_format("%u row%s, with %s", log->rows.count,
                                 log->rows.count == 1 ? "" : "s", note->str));
    log->in_feet = log->points.count > 0 && reader->point.units[0] == SP_FOOT;
    log->lacks_y =
        log->points.count > 0 && reader->point.columns[1] < 0 && reader->point.columns[2] >= 0;
    sp_each(row, &log->rows) {
        if (fabs(row->time) * log->time_unit > LATEST)
            return sp_fail(error, "%s:%u: the time is past the limit of %g s", log->file, row->line,
                           LATEST);
    }
    return true;
}

bool sp_read_log_table(const char *path, const sp_import_request *request, sp_event_log *log,
                       char **error) {
    sp_table *table = sp_table_open(path, is_known, request, error);
    if (!table)
        return false;
    log_reader reader = {
        .cells = sp_cell_reader_start(table, request), .request = request, .log = log};
    log->file = sp_table_name(table);
    const bool read = find_columns(&reader, error) &&
                      sp_read_rows(&reader.cells, read_rows, &reader, error) &&
                      finish_reading(&reader, error);
    sp_dispose(&reader.selection, sp_selection_destroy);
    sp_cell_reader_close(&reader.cells);
    return read;
}

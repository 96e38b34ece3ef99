// Reads the tables of --nodes and --roads.
#include "app/import/cells.h"
#include "app/import/columns.h"
#include "app/import/tables.h"
#include "base/error.h"
#include "base/units.h"

enum { NAME, SERVERS, NODE_KINDS };
enum { FROM, TO, LENGTH, WIDTH, ONE_WAY, ROAD_KINDS };
enum { MOST_WARNINGS = 5 };

// Each list ends with a kind that has no names.
static const sp_column_kind node_kinds[NODE_KINDS + 1] = {
    {"place's name", NULL, "name | node | place location loc | station site event | id | label",
     SP_MEASURES_NOTHING, true},
    {"number of servers", NULL, "servers bays", SP_MEASURES_NOTHING, false},
};

static const sp_column_kind road_kinds[ROAD_KINDS + 1] = {
    {"road's start", NULL,
     "from fromnode fromplace fromlocation | source src origin start startnode | a node1 nodea u",
     SP_MEASURES_NOTHING, true},
    {"road's end", NULL,
     "to tonode toplace tolocation | target dst dest destination end endnode | b node2 nodeb v",
     SP_MEASURES_NOTHING, true},
    {"length", NULL, "length len | distance dist | m metres meters km ft", SP_MEASURES_LENGTH,
     false},
    {"width", NULL, "width", SP_MEASURES_LENGTH, false},
    {"direction", NULL, "oneway", SP_MEASURES_NOTHING, false},
};

typedef struct site_reader {
    sp_cell_reader cells;
    sp_event_log *log;
    int columns[ROAD_KINDS];
    double units[ROAD_KINDS];
    sp_point_columns point;
    SP_ARRAY(uint32_t) lines; // for each place, the first line that names it, or 0
} site_reader;

static bool is_known(const char *heading, const void *context) {
    bool known = false;
    for (const sp_column_kind *kind = context; kind->names; kind++)
        known |= sp_heading_is(heading, kind);
    for (int axis = 0; axis < 3; axis++)
        known |= sp_heading_is(heading, &sp_axis_columns[axis]);
    return known;
}

static bool find_columns(site_reader *reader, const sp_column_kind *kinds,
                         const sp_import_request *request, char **error) {
    static char *const untyped[3] = {0};
    const sp_table *table = reader->cells.table;
    const double usual = reader->log->in_feet ? SP_FOOT : 1;
    for (int i = 0; kinds[i].names; i++) {
        if (!sp_find_column(table, &kinds[i], NULL, &reader->columns[i], error))
            return false;
        const double named = sp_column_unit(table, reader->columns[i], SP_MEASURES_LENGTH);
        reader->units[i] = named > 0                  ? named
                           : request->length_unit > 0 ? request->length_unit
                                                      : usual;
    }
    return kinds != node_kinds ||
           sp_find_point_columns(table, untyped, request->length_unit, &reader->point, error);
}

static sp_file_line current_line(const site_reader *reader) {
    return (sp_file_line){sp_table_name(reader->cells.table), sp_table_line(reader->cells.table)};
}

static bool read_place(site_reader *reader, int column, uint32_t *number, char **error) {
    if (!sp_read_name_cell(&reader->cells, column, &reader->log->place_names, number, error))
        return false;
    if (*number == SP_NOT_FOUND)
        return sp_table_refuse(reader->cells.table, column, "", error);
    sp_event_log_place(reader->log, *number, current_line(reader));
    while (reader->lines.count <= *number)
        *sp_push(&reader->lines) = 0;
    if (reader->lines.items[*number] == 0)
        reader->lines.items[*number] = current_line(reader).line;
    return true;
}

static bool read_node(site_reader *reader, char **error) {
    const int *columns = reader->columns;
    uint32_t number = 0;
    sp_vec3 position;
    double servers = NAN;
    if (!read_place(reader, columns[NAME], &number, error) ||
        !sp_read_point_cell(&reader->cells, &reader->point, &position, error) ||
        !sp_read_length_cell(&reader->cells, columns[SERVERS], 1, &servers, error))
        return false;
    if (reader->lines.items[number] != current_line(reader).line)
        return sp_table_refuse(reader->cells.table, columns[NAME], "is listed twice", error);
    if (servers < 0 || servers > SP_MOST_LOG_SERVERS || servers > floor(servers))
        return sp_table_refuse(reader->cells.table, columns[SERVERS],
                               "is not a whole number up to 1000", error);
    sp_log_place *place = &reader->log->places.items[number];
    place->position = isnan(position.x) ? place->position : position;
    place->servers = isnan(servers) ? 0 : (uint32_t)servers;
    place->source = current_line(reader);
    return true;
}

static bool read_nodes(void *context, char **error) {
    site_reader *reader = context;
    while (sp_table_next(reader->cells.table, error) && read_node(reader, error))
        continue;
    return !*error;
}

static bool read_yes_or_no(const site_reader *reader, int column, bool *yes, char **error) {
    static const char *const answers[] = {"", "yes", "no", "y", "n", "true", "false", "1", "0"};
    for (size_t i = 0; i < SP_COUNT_OF(answers); i++)
        if (sp_slice_is(sp_table_cell(reader->cells.table, column), answers[i])) {
            *yes = i % 2 == 1;
            return true;
        }
    return sp_table_refuse(reader->cells.table, column, "is not yes or no", error);
}

static bool read_size(site_reader *reader, int kind, bool may_be_zero, double *size, char **error) {
    const int column = reader->columns[kind];
    return sp_read_length_cell(&reader->cells, column, reader->units[kind], size, error) &&
           (may_be_zero || !(*size <= 0) ||
            sp_table_refuse(reader->cells.table, column, "is not above 0", error));
}

// A row from a place to itself, as on the diagonal of a table of distances, is no road.
static bool read_road(site_reader *reader, char **error) {
    sp_log_road road = {.source = current_line(reader)};
    if (!read_place(reader, reader->columns[FROM], &road.from, error) ||
        !read_place(reader, reader->columns[TO], &road.to, error) ||
        !read_size(reader, LENGTH, road.from == road.to, &road.length, error) ||
        !read_size(reader, WIDTH, road.from == road.to, &road.width, error) ||
        !read_yes_or_no(reader, reader->columns[ONE_WAY], &road.one_way, error))
        return false;
    if (road.from != road.to)
        *sp_push(&reader->log->roads) = road;
    return true;
}

static bool read_roads(void *context, char **error) {
    site_reader *reader = context;
    reader->log->roads.count = 0;
    while (sp_table_next(reader->cells.table, error) && read_road(reader, error))
        continue;
    return !*error;
}

// Warns of the first few of the log's places that the table does not name.
static void warn_of_unlisted(const site_reader *reader, uint32_t places_in_log) {
    sp_event_log *log = reader->log;
    int warnings = 0;
    for (uint32_t place = 0; place < places_in_log && warnings < MOST_WARNINGS; place++) {
        if (place < reader->lines.count && reader->lines.items[place] > 0)
            continue;
        sp_suggestion suggestion = {.word = sp_slice_of(log->place_names.texts.items[place])};
        for (uint32_t other = 0; other < reader->lines.count; other++)
            if (reader->lines.items[other] > 0)
                sp_suggestion_consider(&suggestion,
                                       sp_slice_of(log->place_names.texts.items[other]));
        sp_string hint = {0};
        sp_suggestion_append(&suggestion, &hint);
        sp_event_log_note(log, "warning: the place '%s' is not in %s%s", suggestion.word.text,
                          sp_table_name(reader->cells.table), sp_string_text(&hint));
        sp_release(&hint);
        warnings++;
    }
}

static bool read_table(site_reader *reader, const char *path, const sp_column_kind *kinds,
                       const sp_import_request *request, char **error) {
    sp_table *table = sp_table_open(path, is_known, kinds, error);
    if (!table)
        return false;
    const uint32_t places_in_log = reader->log->places.count;
    reader->cells = sp_cell_reader_start(table, request);
    const bool read =
        find_columns(reader, kinds, request, error) &&
        sp_read_rows(&reader->cells, kinds == node_kinds ? read_nodes : read_roads, reader,
                     error) &&
        (reader->lines.count > 0 || sp_fail(error, "%s has no rows under its header", path));
    if (read)
        warn_of_unlisted(reader, places_in_log);
    sp_cell_reader_close(&reader->cells);
    sp_release(&reader->lines);
    return read;
}

bool sp_read_node_table(const sp_import_request *request, sp_event_log *log, char **error) {
    site_reader reader = {.log = log};
    if (!read_table(&reader, request->nodes, node_kinds, request, error))
        return false;
    if (reader.point.columns[0] < 0) {
        sp_event_log_note(log, "warning: %s has no columns x and y, so it positions no place",
                          request->nodes);
        return true;
    }
    log->in_feet = reader.point.units[0] == SP_FOOT;
    log->lacks_y = reader.point.columns[1] < 0 && reader.point.columns[2] >= 0;
    return true;
}

bool sp_read_road_table(const sp_import_request *request, sp_event_log *log, char **error) {
    site_reader reader = {.log = log};
    return read_table(&reader, request->roads, road_kinds, request, error);
}

#include "app/import/trace_text.h"

#include "app/import/columns.h"
#include "app/import/gps.h"
#include "app/import/site_plan.h"
#include "base/units.h"
#include "trace/characters.h"

enum { LENGTH_DECIMALS = 6, MOST_TIME_DECIMALS = 9, EXACT_DIGITS = 15, BYTES_A_WRITE = 64 * 1024 };

#define DEFAULT_MODEL "dump-truck"
#define SECONDS_SHOWN_A_ROW 2.0
#define GPS_SCATTER 3.0        // metres by which the fixes of a vehicle that stands may differ
#define WALKING_PACE 0.7       // metres a second
#define SLOWEST_GPS_RATIO 10.0 // seconds of a track that are shown in one

// A time as a whole number of its last decimal, so that a start and a duration add up exactly.
typedef int64_t ticks;

typedef struct object_state {
    const char *model;
    bool exists;
    uint32_t event;
    uint32_t place;                                // or point: where the object is, or is going
    enum { DRIVING = 1, STANDING, LOST } tracking; // what its GPS fixes last showed, or 0
} object_state;

typedef struct trace_writer {
    const sp_event_log *log;
    const sp_import_request *request;
    sp_trace_text out;
    sp_file_line source; // of the line being written
    bool line_begun;
    int decimals;
    double ticks_a_unit;
    ticks now, end;
    ticks usual; // how long a brief, common state lasts
    object_state *objects;
} trace_writer;

// Inlined, a keyword's length is known and its copy is one move.
static inline void put_slice(trace_writer *writer, sp_slice more) {
    sp_string *text = &writer->out.text;
    sp_reserve(text, text->count + more.length);
    sp_assume(text->items);
    memcpy(text->items + text->count, more.text, more.length);
    text->count += more.length;
}

static inline void put(trace_writer *writer, const char *text) {
    put_slice(writer, sp_slice_of(text));
}

static inline void put_character(trace_writer *writer, char c) {
    *sp_push(&writer->out.text) = c;
}

static inline void begin_statement(trace_writer *writer, const char *keywords) {
    if (writer->line_begun)
        put(writer, ";  ");
    writer->line_begun = true;
    put(writer, keywords);
}

static void end_line(trace_writer *writer) {
    if (writer->line_begun)
        put_character(writer, ';');
    put_character(writer, '\n');
    writer->line_begun = false;
    *sp_push(&writer->out.sources) = writer->source;
}

static void put_decimal(trace_writer *writer, int64_t scaled, int decimals) {
    char digits[32];
    char *at = digits + sizeof digits;
    uint64_t rest = (uint64_t)llabs(scaled);
    for (; decimals >= 3 && rest % 1000 == 0; decimals -= 3)
        rest /= 1000;
    for (; decimals > 0 && rest % 10 == 0; decimals--)
        rest /= 10;
    for (int place = 0; rest > 0 || place <= decimals; place++, rest /= 10) {
        if (place == decimals && place > 0)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    if (scaled < 0)
        *--at = '-';
    put_slice(writer, sp_slice_between(at, digits + sizeof digits));
}

static void put_time(trace_writer *writer, ticks time) {
    put_character(writer, ' ');
    put_decimal(writer, time, writer->decimals);
}

static void put_length(trace_writer *writer, const char *before, double metres) {
    put(writer, before);
    put_decimal(writer, llround(metres / (writer->log->in_feet ? SP_FOOT : 1) * 1e6),
                LENGTH_DECIMALS);
}

static void put_point(trace_writer *writer, sp_vec3 point) {
    put_length(writer, " (", point.x);
    put_length(writer, ",", point.y);
    put_length(writer, ",", point.z);
    put_character(writer, ')');
}

// A name is quoted unless it is a plain word.
static void put_name(trace_writer *writer, const char *name) {
    const char *at = name;
    while (sp_is_letter(*at) || (at > name && (sp_is_digit(*at) || *at == '_' || *at == '-')))
        at++;
    put_character(writer, ' ');
    if (!*at) {
        put_slice(writer, sp_slice_between(name, at));
        return;
    }
    put_character(writer, '"');
    for (at = name; *at; at++) {
        if (*at == '"' || *at == '\\')
            put_character(writer, '\\');
        if (*at == '\n' || (*at == '\r' && at[1] != '\n'))
            *sp_push(&writer->out.sources) = writer->source;
        put_character(writer, *at);
    }
    put_character(writer, '"');
}

static void put_place(trace_writer *writer, uint32_t place) {
    put_name(writer, writer->log->place_names.texts.items[place]);
}

static ticks ticks_of(const trace_writer *writer, double time) {
    const double exact = (time - writer->log->origin) * writer->ticks_a_unit;
    return (ticks)(exact + copysign(0.5, exact));
}

// The mean duration of the briefest event that is common, which sets the pace of the animation.
// Rows that take no time are not counted.
static double usual_duration(const sp_event_log *log) {
    typedef struct event_tally {
        double time, rows;
    } event_tally;
    SP_AUTOFREE event_tally *tallies = sp_new_zeroed(event_tally, log->roles.count + 1);
    event_tally all = {0};
    sp_each(row, &log->rows) {
        const double duration =
            sp_next_log_row(log, row) ? sp_next_log_row(log, row)->time - row->time : 0;
        event_tally *tally = &tallies[MIN(row->event, log->roles.count)];
        *tally = (event_tally){tally->time + duration, tally->rows + (duration > 0)};
        all = (event_tally){all.time + duration, all.rows + (duration > 0)};
    }
    double briefest = all.rows > 0 ? all.time / all.rows : 1;
    for (uint32_t i = 0; i <= log->roles.count; i++)
        if (tallies[i].rows > all.rows / 10)
            briefest = MIN(briefest, tallies[i].time / tallies[i].rows);
    return briefest;
}

static void measure_times(trace_writer *writer) {
    const sp_event_log *log = writer->log;
    const double largest = MAX(fabs(log->rows.items[0].time), fabs(sp_last(&log->rows)->time));
    const int whole_digits = (int)log10(MAX(largest, 1)) + 1;
    writer->decimals = MIN(EXACT_DIGITS - whole_digits, MOST_TIME_DECIMALS);
    writer->ticks_a_unit = pow(10, writer->decimals);
    writer->now = INT64_MIN;
    writer->end = ticks_of(writer, sp_last(&log->rows)->time);
    // One significant digit keeps the times that are derived from this mean short.
    const double mean = MAX(usual_duration(log) * writer->ticks_a_unit, 1);
    const double magnitude = pow(10, floor(log10(mean)));
    writer->usual = llround(round(mean / magnitude) * magnitude);
}

static void write_settings(trace_writer *writer) {
    const sp_event_log *log = writer->log;
    begin_statement(writer, "UNITS TIME ");
    put(writer, sp_unit_name(log->time_unit, SP_MEASURES_TIME));
    if (log->in_feet)
        begin_statement(writer, "UNITS LENGTH ft");
    if (log->z_up)
        begin_statement(writer, "UP Z");
    end_line(writer);
    g_autoptr(GDateTime) epoch =
        log->dated ? g_date_time_new_from_unix_utc((gint64)log->epoch) : NULL;
    if (epoch) {
        SP_AUTOFREE char *date = g_date_time_format(epoch, "%FT%T");
        begin_statement(writer, "EPOCH");
        put_name(writer, date);
    }
    const double ratio =
        log->longest_gap > 0
            ? fmax(log->fix_interval / SECONDS_SHOWN_A_ROW, SLOWEST_GPS_RATIO / log->time_unit)
            : (double)writer->usual / writer->ticks_a_unit / SECONDS_SHOWN_A_ROW;
    SP_AUTOFREE char *rounded = sp_format("%.0e", CLAMP(ratio, 1e-6, 1e9));
    begin_statement(writer, "VIEWRATIO ");
    put_decimal(writer, llround(g_ascii_strtod(rounded, NULL) * 1e6), 6);
    end_line(writer);
}

// Level ground lies under the lowest position, so that nothing is buried or far up in the air. Only
// a terrain has a level, and a terrain needs a path.
static void write_ground(trace_writer *writer) {
    const sp_vec3 corner = writer->log->ground;
    const double level = writer->log->z_up ? corner.z : corner.y;
    if (level == 0 || writer->request->terrain)
        return;
    begin_statement(writer, "PATH Ground");
    put_point(writer, corner);
    put_point(writer, (sp_vec3){corner.x + 1, corner.y, corner.z});
    begin_statement(writer, "TERRAIN FROMPATHS");
    put_length(writer, " LEVEL ", level);
    end_line(writer);
}

static void write_site_files(trace_writer *writer) {
    const sp_import_request *request = writer->request;
    const char *const statements[][2] = {
        {"CRS", writer->log->crs ? writer->log->crs : request->crs},
        {"TERRAIN", request->terrain},
        {"SITEPLAN", request->siteplan}};
    for (size_t i = 0; i < SP_COUNT_OF(statements); i++)
        if (statements[i][1]) {
            begin_statement(writer, statements[i][0]);
            put_name(writer, statements[i][1]);
            end_line(writer);
        }
}

// Tracks on bare ground get roads where the vehicles have driven. A plan shows its own.
static void write_trails(trace_writer *writer) {
    const sp_event_log *log = writer->log;
    uint32_t trail = 0;
    for (uint32_t i = 0; i < log->trails.count && !writer->request->siteplan;) {
        SP_AUTOFREE char *name = sp_format("PATH Trail%u", ++trail);
        begin_statement(writer, name);
        while (++i < log->trails.count && log->trails.items[i] != SP_NOT_FOUND)
            put_point(writer, log->points.items[log->trails.items[i]]);
        sp_string_append_format(&writer->out.text, ";  SET %s WIDTH 6;  SET %s DRAPE", name, name);
        end_line(writer);
    }
}

// The model of the last --class that fits the object; one with a pattern comes before any without.
static const char *model_of(const trace_writer *writer, const char *object) {
    const char *general = DEFAULT_MODEL;
    const char *particular = NULL;
    for (char **choice = writer->request->classes; choice && *choice; choice++) {
        const char *equals = strrchr(*choice, '=');
        SP_AUTOFREE char *pattern = equals ? g_strndup(*choice, (gsize)(equals - *choice)) : NULL;
        if (!pattern)
            general = *choice;
        else if (g_pattern_match_simple(pattern, object))
            particular = equals + 1;
    }
    return particular ? particular : general;
}

// Each class is named after its model.
static void write_classes(trace_writer *writer) {
    sp_name_list models = {0};
    sp_each(row, &writer->log->rows) {
        object_state *object = &writer->objects[row->object];
        if (object->model)
            continue;
        object->model = model_of(writer, writer->log->objects.texts.items[row->object]);
        const uint32_t known = models.texts.count;
        if (sp_name_list_add(&models, sp_slice_of(object->model)) == known) {
            begin_statement(writer, "CLASS");
            put_name(writer, object->model);
            put_name(writer, object->model);
            if (writer->request->terrain || writer->log->longest_gap > 0) {
                begin_statement(writer, "SET CLASS");
                put_name(writer, object->model);
                put(writer, " DRAPE");
            }
            end_line(writer);
        }
    }
    sp_name_list_release(&models);
}

static void write_road(trace_writer *writer, const sp_log_road *road) {
    writer->source = road->source;
    begin_statement(writer, "ROAD");
    put_place(writer, road->from);
    put_place(writer, road->to);
    if (!isnan(road->length))
        put_length(writer, " LENGTH ", road->length);
    if (!isnan(road->width))
        put_length(writer, " WIDTH ", road->width);
    put(writer, road->one_way ? " ONEWAY" : "");
    end_line(writer);
}

static void write_site(trace_writer *writer) {
    const sp_event_log *log = writer->log;
    sp_each(place, &log->places) {
        writer->source = place->source;
        begin_statement(writer, "NODE");
        put_place(writer, (uint32_t)(place - log->places.items));
        if (!isnan(place->position.x))
            put_point(writer, place->position);
        end_line(writer);
    }
    sp_each(road, &log->roads) write_road(writer, road);
    sp_each(place, &log->places) {
        if (place->servers == 0)
            continue;
        writer->source = place->source;
        begin_statement(writer, "STATION");
        put_place(writer, (uint32_t)(place - log->places.items));
        put(writer, place->role == SP_EVENT_LOAD  ? " LOAD"
                    : place->role == SP_EVENT_TIP ? " TIP"
                                                  : "");
        if (place->servers > 1)
            sp_string_append_format(&writer->out.text, " SERVERS %u", place->servers);
        end_line(writer);
    }
}

// Begins a statement about a row's object, which is to run after `delay`.
static inline void begin_action(trace_writer *writer, const sp_log_row *row, ticks delay,
                                const char *keyword) {
    begin_statement(writer, "");
    if (delay > 0) {
        put(writer, "AFTER");
        put_time(writer, delay);
        put_character(writer, ' ');
    }
    put(writer, keyword);
    put_name(writer, writer->log->objects.texts.items[row->object]);
}

static void write_trip(trace_writer *writer, const sp_log_row *row, ticks delay, uint32_t place,
                       ticks duration) {
    begin_action(writer, row, delay, "GO");
    put_place(writer, place);
    put_time(writer, duration);
    writer->objects[row->object].place = place;
}

// Where each event is a place, an object stays there for most of its state, and trips are short.
static ticks short_trip(const trace_writer *writer, ticks duration) {
    return MIN(writer->usual / 4, duration / 4);
}

static void write_visit(trace_writer *writer, const sp_log_row *row, ticks duration) {
    const sp_event_log *log = writer->log;
    const sp_log_row *next = sp_next_log_row(log, row);
    const uint32_t before = writer->objects[row->object].place;
    const bool served = sp_role_of(log, row) >= SP_EVENT_SERVICE;
    // A service keeps all its time, so the trip from it falls in the state that follows.
    const ticks late =
        before != SP_NOT_FOUND && before != row->place ? short_trip(writer, duration) : 0;
    if (log->events_are_places && duration == 0 && !served)
        return;
    if (before != row->place)
        write_trip(writer, row, 0, row->place, late);
    ticks trip = log->events_are_places ? short_trip(writer, duration) : duration;
    if (served) {
        trip = sp_service_includes_trip(log, row) ? duration / 2 : 0;
        begin_action(writer, row, late, "SERVE");
        put_place(writer, row->place);
        put_time(writer, duration - late - trip);
    }
    if (next && next->place != row->place && !(served && log->events_are_places))
        write_trip(writer, row, duration - trip, next->place, trip);
}

static void write_move(trace_writer *writer, const sp_log_row *row, ticks duration) {
    const sp_log_row *next = sp_next_log_row(writer->log, row);
    const sp_vec3 from = writer->log->points.items[row->point];
    const sp_vec3 to = next ? writer->log->points.items[next->point] : from;
    if (writer->objects[row->object].place == SP_NOT_FOUND) {
        begin_action(writer, row, 0, "PLACE");
        put(writer, " AT");
        put_point(writer, from);
    }
    writer->objects[row->object].place = row->point;
    if (from.x != to.x || from.y != to.y || from.z != to.z) {
        begin_action(writer, row, 0, "MOVETO");
        put_point(writer, to);
        put_time(writer, duration);
    }
}

// A vehicle is hidden while it jumps to its fix after a gap, so that the jump is no finding.
static void write_arrival(trace_writer *writer, const sp_log_row *row) {
    const bool was_lost = writer->objects[row->object].tracking == LOST;
    if (was_lost)
        begin_action(writer, row, 0, "HIDE");
    begin_action(writer, row, 0, "PLACE");
    put(writer, " AT");
    put_point(writer, writer->log->points.items[row->point]);
    if (was_lost)
        begin_action(writer, row, 0, "SHOW");
}

// A log's own events are the states, but for gaps.
static void write_tracking(trace_writer *writer, const sp_log_row *row, unsigned tracking) {
    static const char *const names[] = {
        [DRIVING] = "driving", [STANDING] = "standing", [LOST] = "no fix"};
    object_state *object = &writer->objects[row->object];
    const bool fades = (tracking == LOST) != (object->tracking == LOST);
    const bool has_event = object->event != SP_NOT_FOUND && tracking != LOST;
    if (fades) {
        begin_action(writer, row, 0, "OPACITY");
        put(writer, tracking == LOST ? " 0.35" : " 1");
    }
    if (has_event ? fades : tracking != object->tracking || tracking == LOST) {
        begin_action(writer, row, 0, "STATE");
        put_name(writer,
                 has_event ? writer->log->events.texts.items[object->event] : names[tracking]);
    }
    object->tracking = tracking;
}

// A vehicle does not turn to follow the scatter of its fixes while it stands.
static void write_fix(trace_writer *writer, const sp_log_row *row) {
    const sp_event_log *log = writer->log;
    const sp_log_row *next = sp_next_fix(log, row);
    const unsigned before = writer->objects[row->object].tracking;
    const double wait = (next ? next : sp_last(&log->rows))->time - row->time;
    const sp_vec3 to = log->points.items[(next ? next : row)->point];
    const double distance = sp_distance(log->points.items[row->point], to);
    const bool drives = distance > fmin(GPS_SCATTER, WALKING_PACE * wait * log->time_unit);
    if (before == 0 || before == LOST)
        write_arrival(writer, row);
    if (wait > 0 || before == 0 || before == LOST)
        write_tracking(writer, row, wait > log->longest_gap ? LOST : drives ? DRIVING : STANDING);
    if (wait <= log->longest_gap && distance > 0) {
        begin_action(writer, row, 0, drives && wait > 0 ? "MOVETO" : "TGTSLIDE");
        put_point(writer, to);
        put_time(writer, ticks_of(writer, row->time + wait) - writer->now);
    }
}

static void write_state(trace_writer *writer, const sp_log_row *row) {
    object_state *object = &writer->objects[row->object];
    if (!object->exists) {
        *object = (object_state){object->model, true, SP_NOT_FOUND, SP_NOT_FOUND, 0};
        begin_action(writer, row, 0, "CREATE");
        put_name(writer, object->model);
    }
    if (sp_role_of(writer->log, row) != SP_EVENT_POSITION && row->event != object->event) {
        object->event = row->event;
        begin_action(writer, row, 0, "STATE");
        put_name(writer, writer->log->events.texts.items[row->event]);
    }
}

// An object's last state runs on past the end of the log, where the trace cuts it off.
static void write_row(trace_writer *writer, const sp_log_row *row) {
    const sp_event_log *log = writer->log;
    const sp_log_row *next = sp_next_log_row(log, row);
    const ticks time = ticks_of(writer, row->time);
    const ticks duration =
        (next ? ticks_of(writer, next->time) : writer->end + writer->usual) - time;
    writer->source.line = row->line;
    if (time != writer->now) {
        begin_statement(writer, "TIME");
        put_time(writer, writer->now = time);
    }
    write_state(writer, row);
    if (log->longest_gap > 0 && row->point != SP_NOT_FOUND)
        write_fix(writer, row);
    else if (log->follows_points && row->point != SP_NOT_FOUND)
        write_move(writer, row, duration);
    else if (!log->follows_points && row->place != SP_NOT_FOUND)
        write_visit(writer, row, duration);
    if (!next && sp_role_of(log, row) == SP_EVENT_EXIT)
        begin_action(writer, row, short_trip(writer, duration), "DESTROY");
    if (writer->line_begun)
        end_line(writer);
}

static void flush_text(trace_writer *writer, FILE *stream) {
    fwrite(writer->out.text.items, 1, writer->out.text.count, stream);
    writer->out.text.count = writer->out.sources.count = 0;
}

sp_trace_text sp_write_trace(const sp_event_log *log, const sp_import_request *request,
                             FILE *stream) {
    trace_writer writer = {.log = log,
                           .request = request,

                           .source = {log->file, log->rows.items[0].line},
                           .objects = sp_new_zeroed(object_state, log->objects.texts.count)};

    measure_times(&writer);
    write_settings(&writer);
    write_site_files(&writer);
    write_ground(&writer);
    write_trails(&writer);
    if (log->longest_gap > 0)
        begin_statement(&writer, "STATECOLOR \"no fix\" (0.6,0.6,0.6)");
    if (log->longest_gap > 0 && log->roles.count == 0)
        begin_statement(&writer,
                        "STATECOLOR driving (0.25,0.7,0.4);  STATECOLOR standing (0.95,0.65,0.2)");
    write_classes(&writer);
    if (!log->follows_points)
        write_site(&writer);
    end_line(&writer);
    writer.source.file = log->file;
    sp_each(row, &log->rows) {
        write_row(&writer, row);
        if (stream && writer.out.text.count > BYTES_A_WRITE)
            flush_text(&writer, stream);
    }
    begin_statement(&writer, "END NOW");
    end_line(&writer);
    if (stream)
        flush_text(&writer, stream);
    free(writer.objects);
    return writer.out;
}

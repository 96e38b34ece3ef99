// Reads the tracks of a GPX file as a log: each track is a vehicle, and each of its points a row.
#include "app/import/dates.h"
#include "app/import/gps.h"
#include "base/error.h"
#include "base/os/paths.h"
#include "base/string.h"

typedef struct gpx_reader {
    sp_event_log *log;
    sp_string text;     // of the element that is open
    uint32_t tracks;    // so far
    uint32_t first_row; // of the track that is open
    char *name;         // of that track, or NULL
    sp_log_row row;     // the point that is open; its time is NAN until it is read
    uint32_t untimed;
    double earliest;
    int zone; // of the earliest time
} gpx_reader;

// Whether the open element, and those around it, have these names, the innermost first.
static bool is_within(GMarkupParseContext *parser, const char *inner, const char *outer) {
    const GSList *open = g_markup_parse_context_get_element_stack(parser);
    for (const char *const *name = (const char *[]){inner, outer, NULL}; *name;
         name++, open = open->next) {
        const char *colon = open ? strchr(open->data, ':') : NULL;
        if (!open || !g_str_equal(colon ? colon + 1 : (const char *)open->data, *name))
            return false;
    }
    return true;
}

static double attribute_number(const char **names, const char **values, const char *name) {
    for (; *names; names++, values++) {
        char *end = NULL;
        const double number = g_ascii_strtod(*values, &end);
        if (g_str_equal(*names, name) && end > *values && !end[strspn(end, " ")])
            return number;
    }
    return NAN;
}

static void open_element(GMarkupParseContext *parser, SP_UNUSED const char *element,
                         const char **names, const char **values, gpointer data, GError **failure) {
    gpx_reader *reader = data;
    sp_string_clear(&reader->text);
    if (!is_within(parser, "trkpt", NULL))
        return;
    const sp_vec3 point = {attribute_number(names, values, "lon"),
                           attribute_number(names, values, "lat"), 0};
    if (isnan(point.x + point.y))
        g_set_error_literal(failure, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT,
                            "the track point needs numbers for lat and lon");
    int line = 0;
    g_markup_parse_context_get_position(parser, &line, NULL);
    reader->row = (sp_log_row){NAN, (uint32_t)line, .event = SP_NOT_FOUND, .place = SP_NOT_FOUND,
                               .point = reader->log->points.count};
    *sp_push(&reader->log->points) = point;
}

static void add_text(SP_UNUSED GMarkupParseContext *parser, const char *text, gsize length,
                     gpointer data, SP_UNUSED GError **failure) {
    sp_string_append_slice(&((gpx_reader *)data)->text, (sp_slice){text, length});
}

static void read_time(gpx_reader *reader, const char *text, GError **failure) {
    sp_written_time time;
    if (!sp_scan_written_time(sp_slice_of(text), &time) || !time.dated ||
        time.day_first != time.month_first) {
        g_set_error(failure, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT,
                    "'%.80s' is not a time such as 2026-03-02T07:30:00Z", text);
        return;
    }
    reader->row.time = time.day_first;
    reader->zone = time.day_first < reader->earliest ? time.zone : reader->zone;
    reader->earliest = fmin(reader->earliest, time.day_first);
}

static void close_track(gpx_reader *reader) {
    sp_event_log *log = reader->log;
    SP_AUTOFREE char *numbered = sp_format("Track %u", ++reader->tracks);
    SP_AUTOFREE char *name = sp_take(&reader->name);
    for (; reader->first_row < log->rows.count; reader->first_row++)
        log->rows.items[reader->first_row].object =
            sp_name_list_add(&log->objects, sp_slice_of(name && *name ? name : numbered));
}

static void close_element(GMarkupParseContext *parser, SP_UNUSED const char *element, gpointer data,
                          GError **failure) {
    gpx_reader *reader = data;
    SP_AUTOFREE char *text = g_strstrip(sp_copy_text(sp_string_text(&reader->text)));
    if (is_within(parser, "time", "trkpt") && *text)
        read_time(reader, text, failure);
    else if (is_within(parser, "name", "trk") && !reader->name)
        reader->name = sp_take(&text);
    else if (is_within(parser, "trk", NULL))
        close_track(reader);
    else if (is_within(parser, "trkpt", NULL) && isnan(reader->row.time))
        reader->untimed++;
    else if (is_within(parser, "trkpt", NULL))
        *sp_push(&reader->log->rows) = reader->row;
}

// The file's text in UTF-8, from the encoding that its byte-order mark or its declaration gives.
static char *read_text(const char *path, char **error) {
    g_autofree char *bytes = NULL;
    gsize length = 0;
    SP_AUTOFREE char *cause = NULL;
    if (!sp_file_check(path, &cause) || !g_file_get_contents(path, &bytes, &length, NULL)) {
        sp_fail(error, "cannot read %s: %s", path, cause ? cause : "it cannot be opened");
        return NULL;
    }
    const bool is_wide = g_str_has_prefix(bytes, "\xFF\xFE") || g_str_has_prefix(bytes, "\xFE\xFF");
    if (!is_wide && g_utf8_validate(bytes, (gssize)length, NULL))
        return g_strdup(bytes + (g_str_has_prefix(bytes, "\xEF\xBB\xBF") ? 3 : 0));
    char *text = g_convert(bytes, (gssize)length, "UTF-8", is_wide ? "UTF-16" : "WINDOWS-1252",
                           NULL, NULL, NULL);
    if (!text)
        sp_fail(error, "%s is not text; save it as UTF-8", path);
    return text;
}

static bool parse(gpx_reader *reader, const char *text, char **error) {
    static const GMarkupParser calls = {open_element, close_element, add_text, NULL, NULL};
    g_autoptr(GMarkupParseContext) parser =
        g_markup_parse_context_new(&calls, G_MARKUP_TREAT_CDATA_AS_TEXT, reader, NULL);
    g_autoptr(GError) failure = NULL;
    if (g_markup_parse_context_parse(parser, text, -1, &failure) &&
        g_markup_parse_context_end_parse(parser, &failure))
        return true;
    int line = 0;
    g_markup_parse_context_get_position(parser, &line, NULL);
    return sp_fail(error, "%s:%d: %s", reader->log->file, line, failure->message);
}

bool sp_read_gpx(const char *path, sp_event_log *log, char **error) {
    log->file = path;
    gpx_reader reader = {log, .earliest = INFINITY};
    g_autofree char *text = read_text(path, error);
    const bool is_read = text && parse(&reader, text, error);
    sp_release(&reader.text);
    free(reader.name);
    log->rows.count = reader.first_row;
    if (!is_read)
        return false;
    if (log->rows.count == 0)
        return sp_fail(
            error,
            "%s has no track points with times; to use its line in a trace, write PATH name FILE",
            path);
    log->in_degrees = log->dated = true;
    log->origin = floor(reader.earliest);
    log->epoch = log->origin + reader.zone;
    sp_event_log_note(log, "%u fix%s of %u vehicle%s", log->rows.count,
                      log->rows.count == 1 ? "" : "es", log->objects.texts.count,
                      log->objects.texts.count == 1 ? "" : "s");
    if (reader.untimed > 0)
        sp_event_log_note(log, "warning: left out the track points that have no time (%u)",
                          reader.untimed);
    return true;
}

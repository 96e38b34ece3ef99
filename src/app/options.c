#include "app/options.h"

#include "app/export/page.h"
#include "app/import/columns.h"
#include "app/network/protocol.h"
#include "app/report.h"
#include "assets/files.h"
#include "base/error.h"
#include "base/os/sockets.h"
#include "ui/clock.h"
#include "ui/overlay.h"
#include "ui/runs.h"

enum {
    PLAY = SP_COMMAND_PLAY,
    RENDER = SP_COMMAND_RENDER,
    CHECK = SP_COMMAND_CHECK,
    STATE = SP_COMMAND_STATE,
    HELP = SP_COMMAND_HELP,
    EXPORT = SP_COMMAND_EXPORT,
    DEMO = SP_COMMAND_DEMO,
    REPORT = SP_COMMAND_REPORT,
    COMPARERS = PLAY | RENDER | EXPORT | REPORT,
    VIEWERS = PLAY | RENDER | DEMO,
    READERS = COMPARERS | CHECK | STATE,
    LOGS = READERS | SP_COMMAND_IMPORT,
    ALL = LOGS | DEMO | SP_COMMAND_MODELS | HELP,
};

enum { MAX_THREADS = 1024, MAX_SIDE = 65536, MAX_SHARDS = 1000000, MAX_FPS = 1000 };

#define MAX_COORDINATE 1e12

// Stores an option's text in its field of sp_options. False if the text is not of its kind.
typedef bool text_reader(const char *text, void *field);

typedef struct sp_value_kind {
    text_reader *read;
    const char *expected;
} value_kind;

static bool read_text(const char *text, void *field) {
    char **kept = field;
    free(*kept);
    *kept = sp_copy_text(text);
    return *text;
}

static bool read_another(const char *text, void *field) {
    char ***list = field;
    const guint count = *list ? g_strv_length(*list) : 0;
    *list = sp_renew(char *, *list, count + 2);
    (*list)[count] = sp_copy_text(text);
    (*list)[count + 1] = NULL;
    return true;
}

static bool is_time(const char *text) {
    double seconds = 0;
    return sp_language_time(text, 1, &seconds);
}

static bool read_time(const char *text, void *field) {
    return is_time(text) && read_text(text, field);
}

static bool read_another_time(const char *text, void *field) {
    return is_time(text) && read_another(text, field);
}

static bool read_another_folder(const char *text, void *field) {
    return g_file_test(text, G_FILE_TEST_IS_DIR) && read_another(text, field);
}

static bool read_seconds(const char *text, void *field) {
    double *seconds = field;
    return sp_language_time(text, 1, seconds) && *seconds > 0;
}

static bool read_interval(const char *text, void *field) {
    double seconds = 0;
    return read_seconds(text, &seconds) && read_text(text, field);
}

static bool read_positive(const char *text, void *field) {
    double *number = field;
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return !*end && isfinite(*number) && *number > 0;
}

static bool read_fps(const char *text, void *field) {
    return read_positive(text, field) && *(double *)field <= MAX_FPS;
}

static bool read_count(const char *text, void *field) {
    return g_ascii_string_to_unsigned(text, 10, 1, G_MAXINT64, field, NULL);
}

static bool read_whole(const char *text, int most, int *number) {
    guint64 count = 0;
    const bool good = g_ascii_string_to_unsigned(text, 10, 1, (guint64)most, &count, NULL);
    *number = (int)count;
    return good;
}

static bool read_threads(const char *text, void *field) {
    return read_whole(text, MAX_THREADS, field);
}

static bool read_pair(const char *text, const char *separators, int most, int *first, int *second) {
    g_auto(GStrv) halves = g_strsplit_set(text, separators, 2);
    return g_strv_length(halves) == 2 && read_whole(halves[0], most, first) &&
           read_whole(halves[1], most, second);
}

static bool read_size(const char *text, void *field) {
    sp_size *size = field;
    return read_pair(text, "xX", MAX_SIDE, &size->width, &size->height);
}

static bool read_shard(const char *text, void *field) {
    sp_frame_shard *shard = field;
    return read_pair(text, "/", MAX_SHARDS, &shard->number, &shard->count) &&
           shard->number <= shard->count;
}

static bool read_place(const char *text, void *field) {
    double *place = field;
    g_auto(GStrv) numbers = g_strsplit(text, ",", 0);
    bool good = g_strv_length(numbers) == 3;
    for (int axis = 0; axis < 3 && good; axis++) {
        char *end = NULL;
        place[axis] = g_ascii_strtod(numbers[axis], &end);
        good = end > numbers[axis] && !*end && fabs(place[axis]) <= MAX_COORDINATE;
    }
    return good;
}

// The index of a word among names, ignoring case, or -1.
static int find_name(const char *word, const char *const *names, int count) {
    while (count-- > 0 && g_ascii_strcasecmp(word, names[count]) != 0)
        continue;
    return count;
}

static bool read_quality(const char *text, void *field) {
    static const char *const names[] = {"low", "medium", "high"}; // as in sp_quality
    const int found = find_name(text, names, SP_COUNT_OF(names));
    *(sp_quality *)field = SP_QUALITY_LOW + found;
    return found >= 0;
}

static bool read_device(const char *text, void *field) {
    guint64 number = 0;
    const bool numbered = g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, &number, NULL);
    *(sp_device *)field =
        (sp_device){numbered ? SP_DEVICE_NUMBERED : SP_DEVICE_SOFTWARE, (int)number};
    return numbered || g_ascii_strcasecmp(text, "software") == 0;
}

static bool read_overlays(const char *text, void *field) {
    static const char *const names[] = {"clock", "legend",   "stats", "labels", "caption",
                                        "scale", "progress", "all",   "none"};
    static const unsigned bits[] = {SP_OVERLAY_CLOCK,    SP_OVERLAY_LEGEND,  SP_OVERLAY_STATS,
                                    SP_OVERLAY_LABELS,   SP_OVERLAY_CAPTION, SP_OVERLAY_SCALE,
                                    SP_OVERLAY_PROGRESS, SP_OVERLAY_ALL,     0};
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    unsigned *overlays = field;
    *overlays = 0;
    for (char **word = words; *word; word++) {
        const int found = find_name(g_strstrip(*word), names, SP_COUNT_OF(names));
        if (found < 0)
            return false;
        *overlays |= bits[found];
    }
    return true;
}

static bool read_time_unit(const char *text, void *field) {
    return (*(double *)field = sp_unit_named(text, SP_MEASURES_TIME)) > 0;
}

static bool read_length_unit(const char *text, void *field) {
    return (*(double *)field = sp_unit_named(text, SP_MEASURES_LENGTH)) > 0;
}

// Stores the character of `codes` that stands for one of two words.
static bool read_either(const char *text, const char *first, const char *second, const char *codes,
                        char *code) {
    const int found = find_name(text, (const char *const[]){first, second}, 2);
    *code = codes[found > 0];
    return found >= 0;
}

static bool read_up(const char *text, void *field) {
    return read_either(text, "Y", "Z", "YZ", field);
}

static bool read_decimal_mark(const char *text, void *field) {
    return read_either(text, "point", "comma", ".,", field);
}

static bool read_date_order(const char *text, void *field) {
    return read_either(text, "dmy", "mdy", "dm", field);
}

static bool read_another_name(const char *text, void *field) {
    return *text && !g_str_has_suffix(text, "=") && read_another(text, field);
}

static bool read_another_condition(const char *text, void *field) {
    return *text != '=' && strchr(text, '=') && read_another(text, field);
}

static bool read_address(const char *text, void *field) {
    return sp_address_is_valid(text) && read_text(text, field);
}

static bool read_keyed_address(const char *text, void *field) {
    SP_AUTOFREE char *address = sp_copy_text(text);
    const char *key = sp_access_key_split(address);
    return sp_address_is_valid(address) && (!key || sp_access_key_is_valid(key)) &&
           read_text(text, field);
}

static const value_kind a_keyed_address = {read_keyed_address,
                                           "a port or HOST:PORT, such as 7000 or 0.0.0.0:7000, and "
                                           "perhaps /KEY with 16 to 64 letters and digits"};
static const value_kind an_address = {read_address,
                                      "a port or HOST:PORT, such as 7000 or 0.0.0.0:7000"};
static const value_kind a_name = {read_text, "a name"};
static const value_kind some_names = {read_another_name, "a name"};
static const value_kind conditions = {read_another_condition, "COLUMN=VALUE, such as run=2"};
static const value_kind a_time_unit = {read_time_unit, "ms, s, min, h or d"};
static const value_kind a_length_unit = {read_length_unit, "mm, cm, m, km, ft, yd or mi"};
static const value_kind an_axis = {read_up, "Y or Z"};
static const value_kind a_decimal_mark = {read_decimal_mark, "point or comma"};
static const value_kind a_date_order = {read_date_order, "dmy or mdy"};
static const value_kind a_time = {read_time, "a time, such as 90 or 1.5min"};
static const value_kind times = {read_another_time, "a time, such as 90 or 1.5min"};
static const value_kind an_interval = {read_interval, "a duration above 0, such as 5 or 10s"};
static const value_kind some_seconds = {read_seconds, "a duration above 0, such as 90s or 2min"};
static const value_kind folders = {read_another_folder, "a folder that exists"};
static const value_kind a_factor = {read_positive, "a number above 0"};
static const value_kind a_frame_rate = {read_fps, "a number above 0, up to 1000"};
static const value_kind a_count = {read_count, "a whole number above 0"};
static const value_kind some_threads = {read_threads, "a whole number from 1 to 1024"};
static const value_kind a_size = {read_size, "a size in pixels, such as 1280x720"};
static const value_kind a_place = {read_place, "a place X,Y,Z, such as 500000,0,-4100000"};
static const value_kind a_shard = {read_shard, "a share I/N, with I from 1 to N"};
static const value_kind a_quality = {read_quality, "low, medium or high"};
static const value_kind a_device = {read_device, "a device's number, from 0, or software"};
static const value_kind some_overlays = {
    read_overlays, "none, all, or some of clock,legend,stats,labels,caption,scale,progress"};

#define VALUE(name, kind, field) name, &(kind), offsetof(sp_options, field)
#define COLUMN(role) VALUE("COLUMN", a_name, log.columns[role])
#define FLAG(field) NULL, NULL, offsetof(sp_options, field)

static const sp_option table[] = {
    {"output", VALUE("FILE", a_name, output), RENDER,
     "(-o) x.png, x.mp4, x.webm, x.gif, x%05d.png, or - for a PPM stream"},
    {"output", VALUE("FILE", a_name, output), EXPORT,
     "(-o) x.html, x.obj with its colours in x.mtl, or - for a page's payload"},
    {"list", FLAG(list), DEMO, "Name the demos, and say where their traces are"},
    {"output", VALUE("FILE", a_name, output), DEMO, "(-o) Render it to this file, with no window"},
    {"at", VALUE("T", times, at), DEMO, "Start at this time; with -o, make one picture of it"},
    {"at", VALUE("T", times, at), EXPORT, "The time of the meshes, or at which the page opens"},
    {"at", VALUE("T", times, at), PLAY, "Start at this time"},
    {"at", VALUE("T", times, at), RENDER, "Make one picture, of this time"},
    {"at", VALUE("T", times, at), STATE, "Visit this time; may be repeated"},
    {"from", VALUE("T", a_time, from), RENDER | STATE, "Begin here (default: the trace's start)"},
    {"to", VALUE("T", a_time, to), RENDER | STATE, "End here (default: the trace's end)"},
    {"every", VALUE("D", an_interval, every), STATE, "Visit times this far apart"},
    {"particles", FLAG(particles), STATE, "List every particle"},
    {"hash", FLAG(hash), STATE, "Add a digest of all simulated state"},
    {"only", VALUE("NAME", a_name, only), STATE | EXPORT, "Keep only what has this name"},
    {"origin", VALUE("X,Y,Z", a_place, origin), EXPORT, "Measure from this place (default: 0,0,0)"},
    {"motion", FLAG(motion), CHECK, "Warn of jumps, cut motions, speeding, spills and clashes"},
    {"json", FLAG(json), CHECK | REPORT | SP_COMMAND_MODELS, "Print JSON, for scripts"},
    {"csv", FLAG(csv), REPORT, "Print CSV, for a spreadsheet"},
    {"strict", FLAG(strict), CHECK, "As --motion, and fail on any finding or other warning"},
    {"paused", FLAG(paused), PLAY | DEMO, "Start paused"},
    {"speed", VALUE("X", a_factor, speed), VIEWERS, "Play X times as fast (default: 1)"},
    {"duration", VALUE("D", some_seconds, duration), RENDER | DEMO,
     "Pick the speed that makes the video this long"},
    {"fps", VALUE("N", a_frame_rate, fps), RENDER | DEMO, "Frames a second (default: 30)"},
    {"size", VALUE("WxH", a_size, size), VIEWERS, "In pixels (default: 1280x720)"},
    {"view", VALUE("NAME", a_name, view), VIEWERS, "Look from a VIEWPOINT, home or plan"},
    {"follow", VALUE("OBJ", a_name, follow), VIEWERS, "Keep the camera beside an object"},
    {"cut-fill", FLAG(cut_fill), VIEWERS, "Colour the ground by cut and fill since the start"},
    {"cut-fill-range", VALUE("H", a_factor, cut_fill_range), VIEWERS,
     "The same, on a scale that ends at this depth (default: to suit)"},
    {"quality", VALUE("Q", a_quality, quality), VIEWERS,
     "low, medium or high (default: to suit the graphics driver)"},
    {"device", VALUE("N", a_device, device), RENDER | DEMO,
     "An EGL device from 0, or software (default: the first GPU)"},
    {"overlay", VALUE("LIST", some_overlays, overlays), RENDER,
     "Any of clock,legend,stats,labels,caption,scale,progress, or all or none"},
    {"shard", VALUE("I/N", a_shard, shard), RENDER, "Make only the I-th of N shares of the frames"},
    {"record", VALUE("FILE", a_name, record), PLAY, "Keep every byte received in this file"},
    {"quit-at-end", FLAG(quit_at_end), PLAY | DEMO, "Close the window when the trace has played"},
    {"listen", VALUE("ADDRESS", an_address, listen), READERS,
     "Take the trace from a TCP connection to [HOST:]PORT, in place of TRACE"},
    {"share", VALUE("ADDRESS", a_keyed_address, share), PLAY,
     "Serve the trace and the playhead on [HOST:]PORT[/KEY]"},
    {"join", VALUE("ADDRESS", a_keyed_address, join), PLAY,
     "Follow the viewer that shares on HOST:PORT[/KEY], in place of TRACE"},
    {"realtime", FLAG(realtime), PLAY,
     "Let the clock run past the last TIME, at the wall clock's pace"},
    {"markdown", FLAG(markdown), HELP, "Print the reference tables in Markdown"},
    {"man", FLAG(man), HELP, "Print the man page"},
    {"completion", FLAG(completion), HELP, "Print the completion script for bash"},
    {"stats", FLAG(stats), VIEWERS | STATE, "Show where a frame's time goes"},
    {"models", VALUE("FOLDER", folders, model_folders), READERS | SP_COMMAND_MODELS,
     "Look for model files here too; may be repeated"},
    {"max-particles", VALUE("N", a_count, max_particles), READERS,
     "The most that may be alive at once (default: 20000000)"},
    {"time", COLUMN(SP_LOG_TIME), LOGS, "A log's column of times (default: by its name)"},
    {"object", COLUMN(SP_LOG_OBJECT), LOGS, "A log's column of objects"},
    {"event", COLUMN(SP_LOG_EVENT), LOGS, "A log's column of events or states"},
    {"place", COLUMN(SP_LOG_PLACE), LOGS, "A log's column of places"},
    {"x", COLUMN(SP_LOG_X), LOGS, "A log's column of x, to the east"},
    {"y", COLUMN(SP_LOG_Y), LOGS, "A log's column of y, to the north"},
    {"z", COLUMN(SP_LOG_Z), LOGS, "A log's column of z, the height"},
    {"lon", COLUMN(SP_LOG_LONGITUDE), LOGS, "A log's column of longitudes, in degrees"},
    {"lat", COLUMN(SP_LOG_LATITUDE), LOGS, "A log's column of latitudes, in degrees"},
    {"terrain", VALUE("FILE", a_name, log.terrain), LOGS,
     "A survey for a log's objects to drive on"},
    {"siteplan", VALUE("FILE", a_name, log.siteplan), LOGS,
     "A georeferenced image or a drawing, to drape under a log"},
    {"crs", VALUE("CODE", a_name, log.crs), LOGS, "The grid of a log's site, such as EPSG:32633"},
    {"gap", VALUE("D", some_seconds, log.gap), LOGS,
     "GPS fixes farther apart are a gap (default: 6 usual intervals)"},
    {"time-unit", VALUE("UNIT", a_time_unit, log.time_unit), LOGS,
     "Of a log's times: ms, s, min, h or d (default: from the column's name, or s)"},
    {"length-unit", VALUE("UNIT", a_length_unit, log.length_unit), LOGS,
     "Of a log's positions, such as ft (default: from the column's name, or m)"},
    {"up", VALUE("Y|Z", an_axis, log.up), LOGS, "The axis of a log's heights"},
    {"dates", VALUE("dmy|mdy", a_date_order, log.date_order), LOGS,
     "Whether a log's 02/03/2026 has the day or the month first"},
    {"decimal", VALUE("MARK", a_decimal_mark, log.decimal_mark), LOGS,
     "A log's decimal mark: point or comma"},
    {"where", VALUE("COLUMN=VALUE", conditions, log.where), LOGS,
     "Take only these rows of a log; may be repeated"},
    {"nodes", VALUE("FILE", a_name, log.nodes), LOGS, "A table of a log's places: name, x, y"},
    {"roads", VALUE("FILE", a_name, log.roads), LOGS, "A table of a log's roads: from, to, length"},
    {"serve", VALUE("EVENT[=LOAD|TIP]", some_names, log.serve), LOGS,
     "Make a log's event a service at a station; may be repeated"},
    {"exit", VALUE("EVENT", some_names, log.exits), LOGS,
     "Remove an object whose last row in a log has this event; may be repeated"},
    {"class", VALUE("[PATTERN=]MODEL", some_names, log.classes), LOGS,
     "The model of a log's objects (default: dump-truck); may be repeated"},
    {"sort", FLAG(sort), ALL, "Put the trace's TIME blocks in order first"},
    {"threads", VALUE("N", some_threads, threads), ALL, "Default: one for each processor"},
    {"help", FLAG(help), ALL, "Show this"},
};

static gboolean store(const char *typed, const char *text, gpointer options, GError **error) {
    const char *name = g_str_equal(typed, "-o") ? "output" : typed + strlen("--");
    const sp_option *row = table;
    while (!g_str_equal(row->name, name))
        row++;
    ((sp_options *)options)->describes_log |= row->commands == LOGS;
    if (row->kind->read(text, (char *)options + row->offset))
        return true;
    g_set_error(error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, "%s takes %s, not '%s'", typed,
                row->kind->expected, text);
    return false;
}

// Values are parsed as file names, which GLib leaves as typed whatever the locale.
static GOptionEntry entry_for(const sp_option *row, sp_options *options) {
    GOptionEntry entry = {.long_name = row->name,
                          .arg = G_OPTION_ARG_NONE,
                          .arg_data = (char *)options + row->offset};
    if (g_str_equal(row->name, "output") || g_str_equal(row->name, "help"))
        entry.short_name = row->name[0];
    if (row->kind) {
        entry.flags = G_OPTION_FLAG_FILENAME;
        entry.arg = G_OPTION_ARG_CALLBACK;
        entry.arg_data = (gpointer)store;
    }
    return entry;
}

static bool parse_words(sp_options *options, char **words, char ***operands, char **error) {
    GOptionEntry entries[SP_COUNT_OF(table) + 2] = {{.long_name = G_OPTION_REMAINING,
                                                     .arg = G_OPTION_ARG_FILENAME_ARRAY,
                                                     .arg_data = operands}};
    size_t count = 1;
    for (const sp_option *row = NULL; (row = sp_next_option(options->command, row));)
        entries[count++] = entry_for(row, options);
    GOptionGroup *group = g_option_group_new(NULL, NULL, NULL, options, NULL);
    g_option_group_add_entries(group, entries);
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, false);
    g_option_context_set_main_group(context, group);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "siteplay");
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autoptr(GError) failure = NULL;
    return g_option_context_parse_strv(context, &arguments, &failure) ||
           sp_fail(error, "%s", failure->message);
}

static bool check_network(sp_options *options, char **error) {
    if (!!options->operand + !!options->listen + !!options->join > 1)
        return sp_fail(error, "give only one of a trace, --listen and --join");
    if (options->join && (options->at || options->paused || options->speed > 0 || options->sort ||
                          options->realtime || options->share))
        return sp_fail(error, "with --join, leave --at, --paused, --speed, --sort, --realtime and "
                              "--share to the leader");
    if (options->share || options->join)
        options->key = sp_access_key_split(options->share ? options->share : options->join);
    if (!options->operand)
        options->operand = sp_copy_text(options->listen ? options->listen : options->join);
    return true;
}

// With no command, a misspelt one would be taken for the first of several traces.
static bool take_operands(sp_options *options, char **operands, char **error) {
    const guint count = operands ? g_strv_length(operands) : 0;
    options->operand = count > 0 ? sp_copy_text(operands[0]) : NULL;
    if (count < 2)
        return true;
    const bool is_word = options->command == SP_COMMAND_PLAY && !strpbrk(operands[0], "./-") &&
                         !g_file_test(operands[0], G_FILE_TEST_EXISTS);
    if (!(options->command & COMPARERS) || is_word)
        return sp_fail(error, "'%s' follows '%s', which is not a command or an option", operands[1],
                       operands[0]);
    if (count > SP_MOST_RUNS && options->command != SP_COMMAND_REPORT)
        return sp_fail(error,
                       "at most four traces are shown side by side, and '%s' is a fifth; "
                       "'siteplay report' takes more",
                       operands[SP_MOST_RUNS]);
    if (count > SP_MOST_REPORTED)
        return sp_fail(error, "a report has at most %d runs, not %u", SP_MOST_REPORTED, count);
    options->compared = g_strdupv(operands + 1);
    for (guint i = 0; i < count; i++)
        if (g_str_equal(operands[i], "-") && g_strv_contains((const char **)operands + i + 1, "-"))
            return sp_fail(error, "only one trace can come from standard input");
    if (options->record || options->share || options->realtime)
        return sp_fail(error, "--record, --share and --realtime are for one trace");
    return true;
}

sp_trace_paths sp_traces_of(const sp_options *options) {
    sp_trace_paths paths = {{options->operand}, 1};
    for (char **path = options->compared; path && *path; path++)
        paths.items[paths.count++] = *path;
    return paths;
}

static bool names_only_traces(const sp_options *options) {
    const sp_trace_paths paths = sp_traces_of(options);
    for (uint32_t i = 0; i < paths.count; i++)
        if (!sp_file_is(paths.items[i], ".vtf"))
            return false;
    return true;
}

// Runs that are compared have their charts too.
static unsigned usual_overlays(const sp_options *options) {
    return SP_OVERLAY_LABELS | SP_OVERLAY_CAPTION | SP_OVERLAY_SCALE | SP_OVERLAY_PROGRESS |
           (options->compared ? SP_OVERLAY_STATS : 0);
}

static bool check_together(const sp_options *options, char **error) {
    if (options->command & READERS && !options->operand)
        return sp_fail(error, "name a trace, or - for standard input");
    if (options->command == SP_COMMAND_IMPORT && !options->operand)
        return sp_fail(error, "name a log, or - for standard input");
    if (options->describes_log && (options->listen || options->join || names_only_traces(options)))
        return sp_fail(error, "options such as --serve and --class are for a log, not a trace");
    if (options->json && options->csv)
        return sp_fail(error, "give either --json or --csv, not both");
    if (options->at && options->at[1] && options->command != SP_COMMAND_STATE)
        return sp_fail(error, "--at is given more than once");
    if (options->at && (options->from || options->to || options->every))
        return sp_fail(error, "give either --at or a range of times, not both");
    if (options->command == SP_COMMAND_STATE && !options->at && !options->every)
        return sp_fail(error, "say which times to visit, with --at or --every");
    if (options->command == SP_COMMAND_RENDER && !options->output)
        return sp_fail(error, "say where the pictures go, with -o");
    if (options->command == SP_COMMAND_EXPORT && !options->output)
        return sp_fail(error, "say where to export to, with -o");
    if (options->command == SP_COMMAND_EXPORT && !options->at &&
        !sp_is_page_name(options->output) && !g_str_equal(options->output, "-"))
        return sp_fail(error, "say which time to export, with --at, or name a page: -o site.html");
    if (options->command == SP_COMMAND_DEMO && !options->output && options->duration > 0)
        return sp_fail(error, "--duration is for video, so say where it goes, with -o");
    if (!options->output && options->device.kind != SP_DEVICE_BEST)
        return sp_fail(error, "--device is for pictures and video, so say where they go, with -o");
    if (options->at && (options->duration > 0 || options->shard.count > 1))
        return sp_fail(error, "--duration and --shard are for video, and --at is for one picture");
    if (options->duration > 0 && options->speed > 0)
        return sp_fail(error, "give either --speed or --duration, not both");
    return true;
}

bool sp_options_parse(sp_options *options, sp_command command, char **words, char **error) {
    *options = (sp_options){
        .command = command, .size = {1280, 720}, .fps = 30, .overlays = UINT_MAX, .shard = {1, 1}};
    g_auto(GStrv) operands = NULL;
    if (!parse_words(options, words, &operands, error) || !take_operands(options, operands, error))
        return false;
    if (options->overlays == UINT_MAX)
        options->overlays = usual_overlays(options);
    if (!options->help && !(check_network(options, error) && check_together(options, error)))
        return false;
    options->speed = options->speed > 0 ? options->speed : 1;
    return true;
}

static void clear_log_options(const sp_import_request *log) {
    for (int role = 0; role < SP_LOG_ROLES; role++)
        free(log->columns[role]);
    free(log->nodes);
    free(log->roads);
    free(log->terrain);
    free(log->siteplan);
    free(log->crs);
    char **lists[] = {log->serve, log->exits, log->classes, log->where};
    for (size_t i = 0; i < SP_COUNT_OF(lists); i++)
        g_strfreev(lists[i]);
}

void sp_options_clear(sp_options *options) {
    char *texts[] = {options->operand, options->from,   options->to,     options->every,
                     options->view,    options->follow, options->record, options->output,
                     options->only,    options->listen, options->share,  options->join};
    for (size_t i = 0; i < SP_COUNT_OF(texts); i++)
        free(texts[i]);
    g_strfreev(options->model_folders);
    g_strfreev(options->at);
    g_strfreev(options->compared);
    clear_log_options(&options->log);
    *options = (sp_options){0};
}

const sp_option *sp_next_option(unsigned commands, const sp_option *after) {
    for (const sp_option *row = after ? after + 1 : table; row < table + SP_COUNT_OF(table); row++)
        if (row->commands & commands)
            return row;
    return NULL;
}

const char *sp_time_unit_name(const sp_progress *progress) {
    return sp_time_name(progress->time_unit);
}

static void warn_if_outside(const char *option, const char *text, const sp_progress *progress) {
    const double time = sp_time_since(progress->start,
                                      sp_time_option_read(text, progress->start, progress).seconds);
    const bool late = progress->finished && time > sp_time_since(progress->start, progress->end);
    if (time < 0 || late)
        sp_log("warning: %s %s is outside the trace, which %s at %.12g %s%s", option, text,
               late ? "ends" : "starts",
               (late ? progress->end : progress->start) / progress->time_unit,
               sp_time_unit_name(progress), late ? "" : "; the world is empty before that");
}

void sp_warn_of_times(const sp_options *options, sp_progress progress) {
    warn_if_outside("--at", options->at ? options->at[0] : NULL, &progress);
    warn_if_outside("--from", options->from, &progress);
}

#include "app/import/columns.h"

#include "base/error.h"
#include "base/units.h"

#include <glib.h>

enum { NO_RANK = 1000, EMPTY_PENALTY = 100 };

const sp_column_kind sp_axis_columns[3] = {
    {"x", "--x",
     "x | xpos posx xposition positionx xcoord coordx xcoordinate locx locationx | "
     "easting east",
     SP_MEASURES_LENGTH, false},
    {"y", "--y",
     "y | ypos posy yposition positiony ycoord coordy ycoordinate locy locationy | "
     "northing north",
     SP_MEASURES_LENGTH, false},
    {"z", "--z",
     "z | zpos posz zposition positionz zcoord coordz zcoordinate locz locationz | "
     "elevation elev | altitude alt rl",
     SP_MEASURES_LENGTH, false},
};

static const struct {
    sp_measure measure;
    double size;
    const char *symbol, *others;
} known_units[] = {
    {SP_MEASURES_TIME, 1e-9, "ns", "nanoseconds"},
    {SP_MEASURES_TIME, 1e-6, "us", "µs microseconds"},
    {SP_MEASURES_TIME, 1e-3, "ms", "msec millis millisecond milliseconds"},
    {SP_MEASURES_TIME, 1, "s", "sec secs second seconds"},
    {SP_MEASURES_TIME, 60, "min", "mins minute minutes m"},
    {SP_MEASURES_TIME, 3600, "h", "hr hrs hour hours"},
    {SP_MEASURES_TIME, 86400, "d", "day days"},
    {SP_MEASURES_TIME, 604800, "weeks", "week wk"},
    {SP_MEASURES_LENGTH, 0.001, "mm", "millimetres millimeters"},
    {SP_MEASURES_LENGTH, 0.01, "cm", "centimetres centimeters"},
    {SP_MEASURES_LENGTH, 1, "m", "metre metres meter meters"},
    {SP_MEASURES_LENGTH, 1000, "km", "kilometres kilometers"},
    {SP_MEASURES_LENGTH, SP_FOOT, "ft", "foot feet"},
    {SP_MEASURES_LENGTH, 0.9144, "yd", "yard yards"},
    {SP_MEASURES_LENGTH, 1609.344, "mi", "mile miles"},
};

// How many '|' come before a word in a list, or NO_RANK.
static int rank_in(const char *list, const char *word) {
    int rank = 0;
    for (const char *at = list; *at; at += *at == ' ') {
        const sp_slice name = {at, strcspn(at, " ")};
        if (sp_slice_is(name, word))
            return rank;
        rank += *at == '|';
        at += name.length;
    }
    return NO_RANK;
}

double sp_unit_named(const char *word, sp_measure measure) {
    for (size_t i = 0; i < SP_COUNT_OF(known_units); i++)
        if (known_units[i].measure == measure && (rank_in(known_units[i].symbol, word) == 0 ||
                                                  rank_in(known_units[i].others, word) == 0))
            return known_units[i].size;
    return 0;
}

const char *sp_unit_name(double size, sp_measure measure) {
    size_t i = 0;
    while (known_units[i].measure != measure || known_units[i].size != size)
        i++;
    return known_units[i].symbol;
}

// "SimTime (min)" gives "sim", "time" and "min".
static GPtrArray *words_of(const char *heading) {
    GPtrArray *words = g_ptr_array_new_with_free_func(g_free);
    SP_AUTOFREE char *valid = g_utf8_make_valid(heading, -1);
    SP_AUTOFREE char *text = g_utf8_normalize(valid, -1, G_NORMALIZE_ALL_COMPOSE);
    const char *start = text;
    for (const char *at = text; start; at = g_utf8_next_char(at)) {
        const bool between = !g_unichar_isalnum(g_utf8_get_char(at));
        if (at > start && (between || (g_ascii_isupper(*at) && g_ascii_islower(at[-1])))) {
            g_ptr_array_add(words, g_utf8_strdown(start, at - start));
            start = at;
        }
        if (between)
            start = *at ? g_utf8_next_char(at) : NULL;
    }
    return words;
}

static char *joined(const GPtrArray *words, guint count) {
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append(text, words->pdata[i]);
    return g_string_free(text, FALSE);
}

static bool is_ending(const char *word, sp_measure measure) {
    const char *endings =
        measure ? "in utc local iso" : "id name no nr num number code label index idx";
    return rank_in(endings, word) == 0 || sp_unit_named(word, measure) > 0;
}

static int heading_rank(const char *heading, const sp_column_kind *kind) {
    g_autoptr(GPtrArray) words = words_of(heading);
    for (guint count = words->len; count > 0; count--) {
        SP_AUTOFREE char *stem = joined(words, count);
        int rank = rank_in(kind->names, stem);
        if (rank == NO_RANK && !kind->measure && g_str_has_suffix(stem, "id")) {
            stem[strlen(stem) - strlen("id")] = '\0';
            rank = rank_in(kind->names, stem);
        }
        if (rank < NO_RANK || !is_ending(words->pdata[count - 1], kind->measure))
            return rank;
    }
    return NO_RANK;
}

bool sp_heading_is(const char *heading, const sp_column_kind *kind) {
    return heading_rank(heading, kind) < NO_RANK;
}

bool sp_heading_matches(const char *heading, const char *typed) {
    g_autoptr(GPtrArray) ours = words_of(heading);
    g_autoptr(GPtrArray) theirs = words_of(typed);
    SP_AUTOFREE char *first = joined(ours, ours->len);
    SP_AUTOFREE char *second = joined(theirs, theirs->len);
    return *first && g_str_equal(first, second);
}

double sp_column_unit(const sp_table *table, int column, sp_measure measure) {
    g_autoptr(GPtrArray) words = words_of(column < 0 ? "" : sp_table_heading(table, column));
    return words->len > 0 ? sp_unit_named(words->pdata[words->len - 1], measure) : 0;
}

bool sp_refuse_columns(const sp_table *table, const char *complaint, char **error) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (int column = 0; column < sp_table_width(table); column++)
        g_string_append_printf(list, "%s'%.80s'", column ? ", " : "",
                               sp_table_heading(table, column));
    return sp_fail(error, "%s: %s. The columns are %s", sp_table_name(table), complaint, list->str);
}

static int typed_column(const sp_table *table, const char *typed) {
    int similar = SP_NO_COLUMN;
    for (int column = 0; column < sp_table_width(table); column++) {
        if (g_str_equal(sp_table_heading(table, column), typed))
            return column;
        if (similar < 0 && sp_heading_matches(sp_table_heading(table, column), typed))
            similar = column;
    }
    guint64 number = 0;
    if (similar < 0)
        g_ascii_string_to_unsigned(typed, 10, 1, (guint64)sp_table_width(table), &number, NULL);
    return number > 0 ? (int)number - 1 : similar;
}

// Of "truck_id" and "truck_name", the name is the less sure to be unique.
static bool is_label(const char *heading) {
    g_autoptr(GPtrArray) words = words_of(heading);
    return words->len > 1 && rank_in("name label", words->pdata[words->len - 1]) == 0;
}

// `rival` becomes a column that is as good as the result, if there is one.
static int usual_column(const sp_table *table, const sp_column_kind *kind, int *rival) {
    int found = SP_NO_COLUMN;
    int best = NO_RANK;
    for (int column = 0; column < sp_table_width(table); column++) {
        const char *heading = sp_table_heading(table, column);
        const int rank = 2 * heading_rank(heading, kind) + is_label(heading) +
                         (sp_table_cell(table, column).length == 0 ? EMPTY_PENALTY : 0);
        if (rank < best) {
            best = rank;
            found = column;
            *rival = SP_NO_COLUMN;
        } else if (rank == best && rank < NO_RANK) {
            *rival = column;
        }
    }
    return found;
}

bool sp_find_column(const sp_table *table, const sp_column_kind *kind, const char *typed,
                    int *column, char **error) {
    int rival = SP_NO_COLUMN;
    *column = typed ? typed_column(table, typed) : usual_column(table, kind, &rival);
    if (rival < 0 && (*column >= 0 || !(typed || kind->required)))
        return true;
    SP_AUTOFREE char *remedy =
        kind->option
            ? sp_format("give %s COLUMN", kind->option)
            : sp_format("name one column '%.*s'", (int)strcspn(kind->names, " "), kind->names);
    SP_AUTOFREE char *complaint =
        typed ? sp_format("there is no column '%s', which %s names", typed, kind->option)
        : rival >= 0
            ? sp_format("either '%s' or '%s' could be the %s; %s", sp_table_heading(table, *column),
                        sp_table_heading(table, rival), kind->noun, remedy)
            : sp_format("cannot tell which column is the %s; %s", kind->noun, remedy);
    return sp_refuse_columns(table, complaint, error);
}

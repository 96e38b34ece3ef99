// Reads points from text, a point to a line, whether they lie on a grid or are scattered.
#include "importer/survey/survey.h"

#include "trace/characters.h"

enum { MOST_COLUMNS = 16, LONGEST_LINE = 1024, MOST_GRID_CELLS = 1 << 27 };

#define OFF_GRID 0.02 // cells by which rounding may have moved a point

static const char *const headings[] = {
    "^(x|e|east(ing)?|rechtswert|lon(g|gitude)?|lng)(?![a-z])",
    "^(y|n|north(ing)?|hochwert|lat(itude)?)(?![a-z])",
    "^(z|h|height|el(ev(ation)?)?|level|rl|alt(itude)?)(?![a-z])"};

typedef struct xyz_reader {
    sp_survey_import *import;
    uint32_t line;
    char *cells[MOST_COLUMNS];
    int count;
    int columns[3]; // of x, y and z
    bool has_header;
    int fewest_numbers; // in the first cells of a row
} xyz_reader;

// The separator is the first of ; tab | , that the line has, or else spaces.
static char separator_of(const char *line) {
    for (const char *mark = ";\t|"; *mark; mark++)
        if (strchr(line, *mark))
            return *mark;
    const bool has_decimal_commas =
        strchr(line, ',') && !strchr(line, '.') &&
        g_regex_match_simple("^([-\\d]+(,\\d+)? +){2}[-\\d]", line, G_REGEX_RAW, 0);
    return strchr(line, ',') && !has_decimal_commas ? ',' : ' ';
}

// In a cell, the later of a point and a comma is the decimal mark, and the other marks thousands.
static char *tidy_cell(char *cell) {
    const char *point = strrchr(cell, '.');
    const char *comma = strrchr(cell, ',');
    const char thousands = !point || !comma ? '"' : point > comma ? ',' : '.';
    char *end = cell;
    for (const char *at = cell; *at; at++)
        if (*at != thousands && *at != '"')
            *end++ = (char)(*at == ',' ? '.' : *at);
    *end = '\0';
    return g_strstrip(cell);
}

static void split(xyz_reader *reader, char *line) {
    const char separator = separator_of(g_strchomp(line));
    reader->count = 0;
    for (char *cell = line; cell && reader->count < MOST_COLUMNS;) {
        char *end = cell;
        for (bool is_quoted = false; *end && (is_quoted || *end != separator); end++)
            is_quoted ^= *end == '"';
        char *next = *end ? end + 1 : NULL;
        *end = '\0';
        if (*cell || separator != ' ')
            reader->cells[reader->count++] = tidy_cell(cell);
        cell = next;
    }
}

static bool read_number(const char *cell, double *number) {
    const bool has_minus_sign = g_str_has_prefix(cell, SP_MINUS_SIGN);
    char *end = NULL;
    *number = g_ascii_strtod(cell + (has_minus_sign ? strlen(SP_MINUS_SIGN) : 0), &end);
    *number = has_minus_sign ? -*number : *number;
    return *cell && !*end;
}

static int count_numbers(const xyz_reader *reader) {
    int count = 0;
    for (double number = 0; count < reader->count && read_number(reader->cells[count], &number);)
        count++;
    return count;
}

static double unit_in_heading(const char *heading) {
    g_auto(GStrv) words = g_strsplit_set(heading, " _()[]", 0);
    for (char **word = words + 1; *word; word++)
        if (sp_length_unit_named(*word) > 0)
            return sp_length_unit_named(*word);
    return 0;
}

static void read_header(xyz_reader *reader) {
    int columns[] = {-1, -1, -1};
    for (int i = reader->count - 1; i >= 0; i--) {
        for (int axis = 0; axis < 3; axis++)
            if (g_regex_match_simple(headings[axis], reader->cells[i],
                                     G_REGEX_CASELESS | G_REGEX_RAW, 0))
                columns[axis] = i;
    }
    if (MIN(columns[0], columns[1]) < 0)
        return;
    if (columns[2] < 0)
        columns[2] = MAX(columns[0], columns[1]) + 1;
    memcpy(reader->columns, columns, sizeof columns);
    reader->has_header = true;
    sp_file_grid *grid = &reader->import->grid;
    grid->unit = unit_in_heading(reader->cells[columns[0]]);
    grid->height_unit = columns[2] < reader->count ? unit_in_heading(reader->cells[columns[2]]) : 0;
    if (!grid->crs && g_ascii_tolower(*reader->cells[columns[0]]) == 'l')
        grid->crs = sp_parse_crs("EPSG:4326");
}

// Gives the axis whose cell is no number, or 3.
static int read_point(const xyz_reader *reader, double values[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const int column = reader->columns[axis];
        const char *cell = column < reader->count ? reader->cells[column] : "";
        if (axis == 2 && column < reader->count &&
            (!*cell || g_str_equal(cell, "NA") || g_str_equal(cell, "N/A")))
            values[axis] = NAN;
        else if (!read_number(cell, &values[axis]) || (axis < 2 && !isfinite(values[axis])))
            return axis;
    }
    return 3;
}

static bool is_blank(const xyz_reader *reader) {
    for (int i = 0; i < reader->count; i++)
        if (*reader->cells[i])
            return false;
    return true;
}

// Above the first point, a line that is no point is a title or the header.
static bool read_line(xyz_reader *reader, char *line) {
    sp_survey_points *points = &reader->import->answer.points;
    line += strspn(line, " ");
    const bool is_comment = *line == '#' || *line == '/';
    split(reader, line + strspn(line, "#/"));
    double values[3];
    const int bad_axis = read_point(reader, values);
    const int numbers = count_numbers(reader);
    if (bad_axis == 3 && !is_comment) {
        reader->fewest_numbers = points->count > 0 ? MIN(reader->fewest_numbers, numbers) : numbers;
        *sp_push(points) = sp_vec3_load(values);
    } else if (points->count == 0 && (is_comment || bad_axis == 0 || numbers < 2)) {
        read_header(reader);
    } else if (!is_comment && !is_blank(reader) && *line != '\x1A') {
        const int column = reader->columns[bad_axis];
        return sp_survey_fail(reader->import, "line %u has '%.40s' where a number for %c should be",
                              reader->line, column < reader->count ? reader->cells[column] : "",
                              "xyz"[bad_axis]);
    }
    return true;
}

static bool read_lines(xyz_reader *reader) {
    const char *end = sp_slice_end(reader->import->contents);
    for (const char *at = reader->import->contents.text; at < end;) {
        char line[LONGEST_LINE];
        size_t length = 0;
        for (; at < end && *at != '\n' && *at != '\r'; at++)
            if (length + 1 < sizeof line)
                line[length++] = *at;
        line[length] = '\0';
        at += 1 + (end - at > 1 && at[0] == '\r' && at[1] == '\n');
        reader->line++;
        if (!read_line(reader, line))
            return false;
    }
    return true;
}

// Surveyors number their points, and then write either the northing or the easting first.
static bool starts_with_point_numbers(const xyz_reader *reader) {
    const sp_survey_points *points = &reader->import->answer.points;
    uint32_t rises = 0;
    bool are_whole = true;
    for (uint32_t i = 1; i < points->count; i++) {
        rises += points->items[i].x > points->items[i - 1].x &&
                 points->items[i].y != points->items[i - 1].y;
        are_whole &= points->items[i].x == floor(points->items[i].x);
    }
    return !reader->has_header && reader->fewest_numbers > 3 && are_whole &&
           rises > 0.9 * (points->count - 1);
}

// The cells along one axis, if steps between neighbours in the file suggest a grid; or 0.
static double count_cells(const sp_survey_points *points, int axis, double size) {
    double least = size;
    for (uint32_t i = 1; i < points->count; i++) {
        const sp_vec3 step = sp_subtract(points->items[i], points->items[i - 1]);
        const double length = fabs(axis ? step.y : step.x);
        least = length > 1e-7 * size ? fmin(least, length) : least;
    }
    return size > 0 ? round(size / least) : 0;
}

// The heights row by row from the north, for the caller to free; NULL unless the points are a grid.
static float *as_grid(const sp_survey_points *points, sp_vec3 low, sp_vec3 high,
                      const double cells[2]) {
    const double count = (cells[0] + 1) * (cells[1] + 1);
    if (fmin(cells[0], cells[1]) < 1 || count > fmin(MOST_GRID_CELLS, 4.0 * points->count))
        return NULL;
    SP_AUTOFREE float *heights = sp_new(float, (size_t)count);
    for (size_t i = 0; i < (size_t)count; i++)
        heights[i] = NAN;
    sp_each(point, points) {
        const double column = (point->x - low.x) / (high.x - low.x) * cells[0];
        const double row = (high.y - point->y) / (high.y - low.y) * cells[1];
        if (fmax(fabs(column - round(column)), fabs(row - round(row))) > OFF_GRID)
            return NULL;
        heights[(size_t)(round(row) * (cells[0] + 1) + round(column))] = (float)point->z;
    }
    return sp_take(&heights);
}

static void drop_gaps(sp_survey_points *points) {
    uint32_t kept = 0;
    sp_each(point, points) {
        if (!sp_is_no_data(point->z))
            points->items[kept++] = *point;
    }
    points->count = kept;
}

// A few points on a grid are triangulated like any others, which gives them finer cells.
static bool answer_points(sp_survey_import *import) {
    enum { LEAST_GRID = 1000 };
    sp_survey_points *points = &import->answer.points;
    drop_gaps(points);
    sp_vec3 low = SP_NO_LOW;
    sp_vec3 high = SP_NO_HIGH;
    sp_bound_points(points, &low, &high);
    sp_detect_degrees(import, low, high);
    const double cells[] = {count_cells(points, 0, high.x - low.x),
                            count_cells(points, 1, high.y - low.y)};
    const bool may_be_grid =
        points->count >= LEAST_GRID && (import->grid.unit == 0 || !import->grid.crs);
    SP_AUTOFREE float *heights = may_be_grid ? as_grid(points, low, high, cells) : NULL;
    if (!heights)
        return sp_answer_surface(import);
    sp_release(points);
    const double across = (high.x - low.x) / cells[0];
    const double down = (high.y - low.y) / cells[1];
    return sp_answer_height_grid(
        import, heights, (int)cells[0] + 1, (int)cells[1] + 1,
        (double[]){low.x - across / 2, across, 0, high.y + down / 2, 0, -down});
}

bool sp_read_xyz(sp_survey_import *import) {
    if (import->request.job != SP_READ_SURFACE)
        return sp_survey_fail(import, "a table of points is read only as a surface");
    if (*import->request.choice)
        return sp_survey_fail(import, "it is one table of points, and has no surface '%.80s'",
                              import->request.choice);
    xyz_reader reader = {import, .columns = {0, 1, 2}};
    import->grid.crs = sp_read_prj(import);
    if (!read_lines(&reader))
        return false;
    if (import->answer.points.count == 0)
        return sp_survey_fail(import, "no line of it starts with x, y and z; if those are other "
                                      "columns, name them in a first line, as in P,N,E,Z");
    if (starts_with_point_numbers(&reader))
        return sp_survey_fail(import, "its first column numbers the points, so the northing or the "
                                      "easting may be next; add a first line, P,N,E,Z or P,E,N,Z");
    return answer_points(import);
}

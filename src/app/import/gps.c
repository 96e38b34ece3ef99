#include "app/import/gps.h"

#include "assets/files.h"
#include "assets/import_process.h"
#include "base/error.h"
#include "base/random.h"

#include <glib/gstdio.h>

// A gap is long if it is this many of the usual intervals, within limits in seconds.
#define INTERVALS_A_GAP 6.0
#define SHORTEST_GAP 60.0
#define LONGEST_GAP 1200.0

#define TRAIL_CELL 12.0 // metres; a trail is not drawn again through the cells that one has crossed
enum { MOST_TRAIL_POINTS = 20000, MOST_TRAILS = 1000, MOST_CELLS_A_LEG = 1000 };

// A receiver with no fix reports 0, 0.
static bool check_degrees(sp_event_log *log, char **error) {
    uint32_t blanks = 0;
    uint32_t kept = 0;
    sp_each(row, &log->rows) {
        if (row->point == SP_NOT_FOUND)
            continue;
        const sp_vec3 point = log->points.items[row->point];
        if (!(fabs(point.x) <= 360 && fabs(point.y) <= 90))
            return sp_fail(error,
                           "%s:%u: longitude %.10g and latitude %.10g are not a place in degrees",
                           log->file, row->line, point.x, point.y);
        const bool is_blank = point.x == 0 && point.y == 0;
        blanks += is_blank;
        row->point = is_blank ? SP_NOT_FOUND : kept;
        log->points.items[kept] = point;
        kept += !is_blank;
    }
    log->points.count = kept;
    if (blanks > 0)
        sp_event_log_note(
            log, "left out the positions at longitude 0 and latitude 0, which are no fixes (%u)",
            blanks);
    return kept > 0 || sp_fail(error, "%s: no row has a fix", log->file);
}

// Takes the answer's grid or its error, and releases the answer.
static bool take_grid(sp_survey_answer *answer, const char *subject, sp_event_log *log,
                      char **error) {
    const bool is_read =
        !answer->error || sp_fail(error, "cannot use %s: %s", subject, answer->error);
    if (is_read && *answer->crs) {
        free(log->crs);
        log->crs = sp_take(&answer->crs);
    }
    sp_survey_answer_release(answer);
    return is_read;
}

typedef struct plan_box {
    sp_vec3 low, high;
} plan_box;

static plan_box bound_answer(const sp_survey_answer *answer) {
    plan_box box = {{INFINITY, 0, INFINITY}, {-INFINITY, 0, -INFINITY}};
    if (answer->raster.columns > 0)
        sp_bound_raster(&answer->raster, &box.low, &box.high);
    sp_each(point, &answer->points) {
        box = (plan_box){sp_vec3_min(box.low, *point), sp_vec3_max(box.high, *point)};
    }
    return box;
}

// The fixes must be on the grid of the terrain or the plan, so that is read, as coarsely as can be.
static bool read_site_file(const char *name, sp_survey_job job, sp_event_log *log, plan_box *box,
                           char **error) {
    SP_AUTOFREE char *path = sp_file_find(NULL, ".", name);
    sp_survey_answer answer = {0};
    sp_importer_survey(&(sp_survey_request){job, .crs = log->crs, .cell = 1e9}, path ? path : name,
                       NULL, &answer);
    *box = bound_answer(&answer);
    return take_grid(&answer, name, log, error) &&
           (log->crs || sp_fail(error,
                                "%s names no grid, so the fixes cannot be placed on it; give "
                                "its grid, as in --crs EPSG:32633",
                                name));
}

// The coordinates may be too many for a command line, so they go through a temporary file.
static void ask_for_projection(const sp_event_log *log, sp_survey_answer *answer) {
    g_autoptr(GError) failure = NULL;
    g_autofree char *path = NULL;
    const int descriptor = g_file_open_tmp("siteplay-fixes-XXXXXX", &path, &failure);
    sp_string text = {0};
    sp_each(point, &log->points)
        sp_string_append_format(&text, "%.10f %.10f 0\n", point->x, point->y);
    if (descriptor >= 0 && g_close(descriptor, &failure) &&
        g_file_set_contents_full(path, text.items, text.count, G_FILE_SET_CONTENTS_NONE, 0600,
                                 &failure))
        sp_importer_survey(&(sp_survey_request){SP_PROJECT, "EPSG:4326", .crs = log->crs}, path,
                           NULL, answer);
    else
        sp_fail(&answer->error, "%s", failure->message);
    if (path)
        g_unlink(path);
    sp_release(&text);
}

static bool project(sp_event_log *log, const char *site_file, plan_box site, char **error) {
    sp_survey_answer answer = {0};
    ask_for_projection(log, &answer);
    uint32_t outside = 0;
    for (uint32_t i = 0; i < MIN(answer.points.count, log->points.count); i++) {
        const sp_vec3 p = answer.points.items[i];
        outside += p.x < site.low.x || p.x > site.high.x || p.z < site.low.z || p.z > site.high.z;
        log->points.items[i] = (sp_vec3){round(p.x * 1000) / 1000, round(0 - p.z * 1000) / 1000, 0};
    }
    sp_each(warning, &answer.warnings) sp_event_log_note(log, "warning: it %s", *warning);
    if (site_file && outside > 0)
        sp_event_log_note(log, "warning: %u of the %u fixes lie outside %s", outside,
                          log->points.count, site_file);
    return take_grid(&answer, log->file, log, error);
}

bool sp_project_fixes(sp_event_log *log, const sp_import_request *request, char **error) {
    if (!check_degrees(log, error))
        return false;
    sp_survey_answer answer = {0};
    if (request->crs)
        sp_importer_survey(&(sp_survey_request){SP_CHECK_CRS, .crs = request->crs}, NULL, NULL,
                           &answer);
    if (request->crs && !take_grid(&answer, "--crs", log, error))
        return false;
    const char *site_file = request->terrain ? request->terrain : request->siteplan;
    plan_box site = {0};
    if (site_file && !read_site_file(site_file, request->terrain ? SP_READ_SURFACE : SP_READ_PLAN,
                                     log, &site, error))
        return false;
    if (!log->crs)
        sp_event_log_note(
            log, "positions are in metres about the first fix, unless you give --crs or --terrain");
    return project(log, request->terrain, site, error);
}

const sp_log_row *sp_next_fix(const sp_event_log *log, const sp_log_row *row) {
    do
        row = sp_next_log_row(log, row);
    while (row && row->point == SP_NOT_FOUND);
    return row;
}

static int shorter(const void *first, const void *second) {
    return (*(const double *)first > *(const double *)second) -
           (*(const double *)first < *(const double *)second);
}

// The median, in the log's time unit; 0 if no vehicle has two fixes.
static double usual_interval(const sp_event_log *log) {
    SP_AUTOFREE double *intervals = sp_new(double, log->rows.count);
    uint32_t count = 0;
    sp_each(row, &log->rows) {
        const sp_log_row *next = row->point == SP_NOT_FOUND ? NULL : sp_next_fix(log, row);
        if (next && next->time > row->time)
            intervals[count++] = next->time - row->time;
    }
    qsort(intervals, count, sizeof *intervals, shorter);
    return count > 0 ? intervals[(count - 1) / 2] : 0;
}

// Marks the cells along a leg. Returns whether much of the leg is new.
static bool cross_cells(GHashTable *crossed, sp_vec3 from, sp_vec3 to) {
    const int steps = (int)fmin(sp_distance(from, to) / TRAIL_CELL, MOST_CELLS_A_LEG) + 1;
    int fresh = 0;
    for (int step = 1; step <= steps; step++) {
        const sp_vec3 at = sp_times(sp_vec3_mix(from, to, (double)step / steps), 1 / TRAIL_CELL);
        fresh += g_hash_table_add(crossed,
                                  GSIZE_TO_POINTER(SP_HASH_VALUES(0, floor(at.x), floor(at.y))));
    }
    return 4 * fresh >= steps;
}

// Follows a vehicle from a fix that starts a run, and adds the stretches that no trail has yet.
static void add_trails(sp_event_log *log, const sp_log_row *row, GHashTable *crossed,
                       uint32_t *trails) {
    uint32_t from = row->point;
    bool is_open = false;
    for (const sp_log_row *next;
         (next = sp_next_fix(log, row)) && next->time - row->time <= log->longest_gap; row = next) {
        const sp_vec3 ends[] = {log->points.items[from], log->points.items[next->point]};
        if (sp_distance(ends[0], ends[1]) < 1.5 * TRAIL_CELL)
            continue;
        const bool is_new = *trails + !is_open <= MOST_TRAILS &&
                            log->trails.count < MOST_TRAIL_POINTS &&
                            cross_cells(crossed, ends[0], ends[1]);
        if (is_new && !is_open) {
            *sp_push(&log->trails) = SP_NOT_FOUND;
            *sp_push(&log->trails) = from;
            ++*trails;
        }
        if (is_new)
            *sp_push(&log->trails) = next->point;
        is_open = is_new;
        from = next->point;
    }
}

// Returns how many gaps there are.
static uint32_t find_trails(sp_event_log *log) {
    g_autoptr(GHashTable) crossed = g_hash_table_new(NULL, NULL);
    SP_AUTOFREE const sp_log_row **last_fixes =
        sp_new_zeroed(const sp_log_row *, log->objects.texts.count);
    uint32_t trails = 0;
    uint32_t gaps = 0;
    sp_each(row, &log->rows) {
        const sp_log_row *last = last_fixes[row->object];
        if (row->point == SP_NOT_FOUND)
            continue;
        last_fixes[row->object] = row;
        if (last && row->time - last->time <= log->longest_gap)
            continue;
        gaps += last != NULL;
        add_trails(log, row, crossed, &trails);
    }
    return gaps;
}

void sp_plan_tracks(sp_event_log *log, const sp_import_request *request) {
    for (uint32_t i = log->rows.count; i-- > 0;) {
        sp_log_row *next = sp_next_log_row(log, &log->rows.items[i]);
        if (next && next->point == log->rows.items[i].point)
            next->point = SP_NOT_FOUND;
    }
    log->fix_interval = usual_interval(log);
    const double usual = INTERVALS_A_GAP * log->fix_interval * log->time_unit;
    const double seconds =
        request->gap > 0 ? request->gap : round(CLAMP(usual, SHORTEST_GAP, LONGEST_GAP));
    log->longest_gap = seconds / log->time_unit;
    const uint32_t gaps = find_trails(log);
    if (gaps > 0)
        sp_event_log_note(log,
                          "%u gap%s of over %g s between fixes, in which a vehicle stands faded as "
                          "'no fix'; --gap sets the limit",
                          gaps, gaps == 1 ? "" : "s", seconds);
}

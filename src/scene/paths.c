// Paths, and travel along them.
#include "scene/crs.h"
#include "scene/drape.h"
#include "scene/drive.h"
#include "scene/layout.h"
#include "scene/references.h"
#include "scene/statements.h"

// NULL if the call is rejected, at `source`.
static sp_path *add_path(const sp_call *call, const sp_value *source, const sp_vec3 *points,
                         uint32_t count) {
    enum { NAME, SMOOTH = 2 };
    sp_scene *scene = call->scene;
    sp_path path = {0};
    if (!sp_polyline_make(&path.line, points, count, call->args[SMOOTH].given)) {
        sp_reject(call, source, SP_CODE_BAD_ARGUMENT, "expected two different points");
        return NULL;
    }
    path.name = sp_keep_text(scene, call->args[NAME].text);
    sp_names_add(scene->path_names, path.name, scene->paths.count);
    *sp_push(&scene->paths) = sp_duplicate(&path, sizeof path);
    sp_layout_point(scene, path.line.points[0]); // the legs are added later, with the width
    return *sp_last(&scene->paths);
}

static void define_path(sp_call *call) {
    const sp_value *points = &call->args[1];
    if (sp_claim_name(call, &call->args[0], "a path", call->scene->path_names))
        add_path(call, points, points->points, points->count);
}

// A line with no heights takes the ground's at its points, and is draped between them.
static void add_line_of_file(const sp_call *call, const sp_value *file,
                             const sp_survey_answer *line) {
    sp_scene *scene = call->scene;
    const uint32_t count = line->points.count;
    SP_AUTOFREE sp_vec3 *points = sp_duplicate(line->points.items, count * sizeof *points);
    const sp_terrain *terrain = line->lacks_heights ? scene->see_ground(scene) : NULL;
    sp_vec3 low = {INFINITY, 0, INFINITY};
    sp_vec3 high = {-INFINITY, 0, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        points[i].y = terrain ? sp_terrain_height(terrain, points[i].x, points[i].z) : points[i].y;
        low = sp_vec3_min(low, points[i]);
        high = sp_vec3_max(high, points[i]);
    }
    sp_path *path = add_path(call, file, points, count);
    if (!path)
        return;
    sp_check_near_survey(call, file, low, high);
    if (line->lacks_heights) {
        sp_change_now(&path->draped, scene->clock.now)->number = SP_DRAPED;
        scene->drapes = true;
    }
}

static void read_path(sp_call *call) {
    enum { NAME, FILE_NAME, FEATURE = 3 };
    const sp_value *args = call->args;
    if (!sp_claim_name(call, &args[NAME], "a path", call->scene->path_names))
        return;
    sp_survey_request request = {.job = SP_READ_LINE};
    if (args[FEATURE].given) {
        request.choice = sp_intern(call->scene, args[FEATURE].text);
        request.choice_is_number = args[FEATURE].choice;
    }
    const sp_survey_answer *line = sp_read_site_file(call, &args[FILE_NAME], request);
    if (line->error)
        sp_reject(call, &args[FILE_NAME], SP_CODE_BAD_FILE, "cannot load '%.*s': %s",
                  SP_QUOTE(args[FILE_NAME].text), line->error);
    else
        add_line_of_file(call, &args[FILE_NAME], line);
}

// Sets `choice` if the text has no quotes, and so may be a number.
static bool read_feature(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    value->choice = sp_peek_kind(cursor, SP_TOKEN_WORD) != NULL;
    return sp_name.read(cursor, type, value);
}

static const sp_type feature = {.description = "a line's name or number", .read = read_feature};

static sp_path *path_to_set(const sp_call *call) {
    return call->scene->paths.items[call->args[0].index];
}

static void set_width(sp_call *call) {
    sp_path *path = path_to_set(call);
    if (path->width.count == 0)
        *sp_push(&call->scene->roads) = call->args[0].index;
    sp_change_now(&path->width, call->scene->clock.now)->number = call->args[1].number;
}

static void set_color(sp_call *call) {
    sp_change_color(&path_to_set(call)->color, call->scene->clock.now, call->args[1].vector);
}

static void set_offset(sp_call *call) {
    sp_change_now(&path_to_set(call)->offset, call->scene->clock.now)->number =
        call->args[1].number;
}

enum { OBJECT, PATH, PACE, REVERSE, FROM, TO, BACKWARD, BLEND };
enum { FROM_SHARE, FROM_HERE };

// How far along the way an object is: exactly if it is on that path, or else at the nearest point.
static double distance_here(const sp_scene *scene, const sp_entity *object,
                            const sp_segment *travel) {
    const double now = scene->clock.now;
    const sp_way way = sp_way_of(scene, travel, now);
    const sp_segment *last = sp_segment_at(&object->tracks[SP_POSITION], now);
    if (!last || !(last->flags & SP_ON_PATH) || last->way != travel->way)
        return sp_way_nearest(&way, sp_pose_now(scene, object).position);
    const double distance = sp_travel_at(scene, last, SP_AT(now));
    return (last->flags ^ travel->flags) & SP_REVERSED ? way.line->length - distance : distance;
}

static bool plan_travel(const sp_call *call, sp_segment *travel) {
    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    const double length = scene->paths.items[args[PATH].index]->line.length;
    *travel = (sp_segment){.to = length * sp_number_or(&args[TO], 1),
                           .way = args[PATH].index,
                           .flags = (args[REVERSE].given ? SP_REVERSED : 0) |
                                    (args[BACKWARD].given ? SP_TAIL_FIRST : 0)};
    if (!args[FROM].given)
        return true;
    scene->current.allows_cut_short = args[FROM].choice == FROM_HERE;
    travel->from = args[FROM].choice == FROM_HERE
                       ? distance_here(scene, scene->current.subject, travel)
                       : length * args[FROM].parts[0].number;
    if (travel->from > travel->to + 1e-6) {
        sp_reject(call, &args[FROM], SP_CODE_OUT_OF_RANGE,
                  "FROM is at %.4g of the way, which is past TO at %.4g; REVERSE goes back",
                  travel->from / length, travel->to / length);
        return false;
    }
    travel->from = fmin(travel->from, travel->to);
    return true;
}

static void start_travel(const sp_call *call, const sp_segment *travel, double duration) {
    sp_scene *scene = call->scene;
    sp_entity *object = scene->current.subject;
    sp_drive_path(scene, object, *travel, duration, sp_number_or(&call->args[BLEND], 0));
    if (duration > 0)
        object->live->speed = (travel->to - travel->from) / duration;
    if (sp_number_or(&call->args[TO], 1) == 1)
        sp_queue_join(scene, object);
}

static void move(sp_call *call) {
    sp_segment travel;
    if (plan_travel(call, &travel))
        start_travel(call, &travel, call->args[PACE].number);
}

static void move_at_speed(sp_call *call) {
    sp_segment travel;
    if (!plan_travel(call, &travel))
        return;
    const double duration = (travel.to - travel.from) / call->args[PACE].number;
    if (duration > SP_LONGEST_TIME)
        sp_reject(call, &call->args[PACE], SP_CODE_LIMIT,
                  "at this speed the move would pass the limit of %g seconds", SP_LONGEST_TIME);
    else
        start_travel(call, &travel, duration);
}

static const sp_signature start_forms[] = {
    [FROM_SHARE] = {SP_VALUE("f", sp_fraction)}, [FROM_HERE] = {SP_WORD("HERE")}, {{0}}};
static const sp_type start = {
    .description = "where it starts", .read = sp_read_compound, .forms = start_forms};

#define OF_PATH SP_NAMED("PATH", "name", sp_path_name)
#define ALONG SP_VALUE("obj", sp_whole_object), SP_VALUE("path", sp_path_name)
#define MOVE_OPTIONS                                                                               \
    SP_FLAG("REVERSE"), SP_OPTION("FROM", "f|HERE", start), SP_OPTION("TO", "f", sp_fraction),     \
        SP_FLAG("BACKWARD"), SP_OPTION("BLEND", "d", sp_duration)

// clang-format off
static const sp_statement rows[] = {
    {"PATH", define_path, 0, "A polyline through two or more points, or a curve through them.",
     {SP_VALUE("name", sp_name), SP_VALUE("p1 p2 ...", sp_points), SP_FLAG("SMOOTH")}},
    {"PATH", read_path, 0,
     "A line from DXF, GeoJSON, KML, GPX, a shapefile or a LandXML alignment: the first, or the one with "
     "this name, layer, or number from 1. A line with no heights is draped.",
     {SP_VALUE("name", sp_name), SP_NAMED("FILE", "file", sp_file), SP_FLAG("SMOOTH"),
      SP_OPTION("FEATURE", "name|index", feature)}},
    {"SET", set_width, 0, "Draws the path as a road.", {OF_PATH, SP_NAMED("WIDTH", "w", sp_length_or_zero)}},
    {"SET", set_color, 0, "Colours the road.", {OF_PATH, SP_NAMED("COLOR", "c", sp_color)}},
    {"SET", set_offset, 0, "Keeps traffic o to the right of its way.",
     {OF_PATH, SP_NAMED("OFFSET", "o", sp_signed_length)}},
    {"MOVE", move, SP_MOTION,
     "Travels the path (back, with REVERSE) and queues at its end. FROM and TO are fractions of the "
     "way; BACKWARD is tail first; BLEND eases in from where it stood.",
     {ALONG, SP_VALUE("d", sp_duration), MOVE_OPTIONS}},
    {"MOVESPEED", move_at_speed, SP_MOTION, "The same, at a speed in lengths a time unit.",
     {ALONG, SP_VALUE("speed", sp_speed), MOVE_OPTIONS}},
};
// clang-format on

const sp_statement_group sp_path_statements = SP_GROUP("Paths", rows);

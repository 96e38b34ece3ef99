#include "effects/stations/curves.h"

#include "base/map.h"
#include "base/random.h"
#include "scene/drape.h"

#define STEP_TURN 9.0   // degrees between the points of a bend
#define SAME_PLACE 1e-4 // metres
#define SAME_TURN 1e-2  // degrees

uint32_t sp_add_path(sp_scene *scene, const sp_vec3 *points, uint32_t count) {
    sp_path path = {0};
    if (!sp_polyline_make(&path.line, points, count, false))
        return SP_NOT_FOUND;
    path.line.smooth = true;
    sp_change_now(&path.draped, scene->clock.now)->number = SP_DRAPED;
    scene->drapes = true;
    *sp_push(&scene->paths) = sp_duplicate(&path, sizeof path);
    scene->lane_count++;
    return scene->paths.count - 1;
}

void sp_surface_path(sp_scene *scene, uint32_t path, const char *name, double width) {
    if (path == SP_NOT_FOUND)
        return;
    sp_path *surface = scene->paths.items[path];
    if (surface->width.count == 0)
        *sp_push(&scene->roads) = path;
    surface->name = surface->name ? surface->name : name;
    if (sp_number_at(&surface->width, scene->clock.now, 0) != width)
        sp_change_now(&surface->width, scene->clock.now)->number = width;
}

static int steps_for(double turn) {
    return 3 + (int)(fabs(turn) / STEP_TURN);
}

// The points of a bend lie closest at its ends, so that the heading runs on into the next piece.
static void add_bezier(sp_point_list *points, const sp_vec3 controls[4], double turn) {
    const int steps = steps_for(turn);
    for (int i = 0; i <= steps; i++) {
        sp_vec3 at[] = {controls[0], controls[1], controls[2], controls[3]};
        for (int count = 3; count > 0; count--)
            for (int j = 0; j < count; j++)
                at[j] = sp_vec3_mix(at[j], at[j + 1], sp_ease((double)i / steps));
        *sp_push(points) = at[0];
    }
}

sp_point_list sp_round_corners(const sp_vec3 *corners, uint32_t count, double reach) {
    sp_point_list points = {0};
    *sp_push(&points) = corners[0];
    for (uint32_t i = 1; i + 1 < count; i++) {
        const sp_vec3 back = sp_subtract(corners[i - 1], corners[i]);
        const sp_vec3 on = sp_subtract(corners[i + 1], corners[i]);
        const double cut = fmin(reach, 0.45 * fmin(sp_length(back), sp_length(on)));
        const sp_vec3 from = sp_add(corners[i], sp_times(sp_normalize(back), cut));
        const sp_vec3 to = sp_add(corners[i], sp_times(sp_normalize(on), cut));
        const sp_vec3 controls[] = {from, sp_vec3_mix(from, corners[i], 0.6),
                                    sp_vec3_mix(to, corners[i], 0.6), to};
        add_bezier(&points, controls, sp_wrap(sp_heading_of(on) - sp_heading_of(back) + 180));
    }
    *sp_push(&points) = corners[count - 1];
    return points;
}

// An arc, a straight and an arc, as in Dubins's paths.
typedef struct two_turns {
    sp_route_piece first, last; // only the heading of `last.from` is set
    double cost;
} two_turns;

// A `radius` above 0 turns left.
static sp_route_piece arc_to(sp_placement from, double heading, double radius) {
    double turn = sp_wrap(heading - from.heading);
    if (turn * radius < 0)
        turn = fabs(turn) < SAME_TURN ? 0 : turn + copysign(360, radius);
    return (sp_route_piece){from, turn / SP_DEGREES_PER_RADIAN * radius, turn};
}

static sp_vec3 turning_centre(sp_placement at, double radius) {
    return sp_ahead_of((sp_placement){at.position, at.heading + 90}, radius).position;
}

static two_turns turns_between(sp_placement from, sp_placement to, double first, double last) {
    const sp_vec3 apart = sp_subtract(turning_centre(to, last), turning_centre(from, first));
    const double square = sp_dot(apart, apart) - (last - first) * (last - first);
    if (square < 0)
        return (two_turns){.cost = INFINITY};
    const double straight = sqrt(square);
    const double heading = sp_length(apart) < SAME_PLACE
                               ? from.heading
                               : sp_heading_of(apart) - sp_atan2(last - first, straight);
    two_turns turns = {.first = arc_to(from, heading, first)};
    turns.last = arc_to((sp_placement){.heading = heading}, to.heading, last);
    turns.cost = turns.first.length + straight + turns.last.length;
    return turns;
}

static void add_arc(sp_point_list *points, const sp_route_piece *arc) {
    const int steps = steps_for(arc->turn);
    for (int i = 0; i <= steps; i++) {
        const sp_vec3 point = sp_along_piece(arc, sp_ease((double)i / steps)).position;
        if (sp_distance(point, *sp_last(points)) > SAME_PLACE)
            *sp_push(points) = point;
    }
}

// A tighter turn is better than a loop.
static void add_turns(sp_point_list *points, sp_placement from, sp_placement to, double radius) {
    static const struct { double radius, cost; } tight[] = {{1, 0}, {0.7, 1}, {0.45, 2}, {0.2, 4}};
    two_turns best = {.cost = INFINITY};
    for (unsigned i = 0; i < 4 * SP_COUNT_OF(tight); i++) {
        const double tried = tight[i / 4].radius * radius;
        two_turns turns = turns_between(from, to, i & 1 ? tried : -tried, i & 2 ? tried : -tried);
        turns.cost += tight[i / 4].cost * radius;
        if (turns.cost < best.cost)
            best = turns;
    }
    *sp_push(points) = from.position;
    add_arc(points, &best.first);
    best.last.from = sp_along_piece(&(sp_route_piece){to, -best.last.length, -best.last.turn}, 1);
    add_arc(points, &best.last);
    if (points->count > 1 && sp_distance(*sp_last(points), to.position) < 10 * SAME_PLACE)
        points->count--;
    *sp_push(points) = to.position;
}

static void add_curve(sp_point_list *points, sp_placement from, sp_placement to, double radius) {
    const sp_vec3 chord = sp_subtract(to.position, from.position);
    const double length = sp_length(chord);
    const double leaving = fabs(sp_wrap(sp_heading_of(chord) - from.heading));
    const double arriving = fabs(sp_wrap(to.heading - sp_heading_of(chord)));
    if (leaving + arriving < SAME_TURN) {
        *sp_push(points) = from.position;
        *sp_push(points) = to.position;
    } else if (fmax(leaving, arriving) <= 65 && length < 4 * radius) {
        const sp_vec3 controls[] = {from.position, sp_ahead_of(from, 0.38 * length).position,
                                    sp_ahead_of(to, -0.38 * length).position, to.position};
        add_bezier(points, controls, 2 * (leaving + arriving));
    } else {
        add_turns(points, from, to, radius);
    }
}

uint32_t sp_curve_between(sp_scene *scene, sp_placement from, sp_placement to, double radius) {
    if (sp_distance(from.position, to.position) < SAME_PLACE &&
        fabs(sp_wrap(to.heading - from.heading)) < 1)
        return SP_NOT_FOUND;
    sp_stations_record *record = sp_stations_of(scene);
    const uint64_t key = SP_HASH_VALUES(0, from.position.x, from.position.z, from.heading,
                                        to.position.x, to.position.z, to.heading, radius);
    const ptrdiff_t known = hmgeti(record->curves, key);
    if (known >= 0)
        return record->curves[known].value;
    sp_point_list points = {0};
    add_curve(&points, from, to, radius);
    const uint32_t path = sp_add_path(scene, points.items, points.count);
    sp_release(&points);
    hmput(record->curves, key, path);
    return path;
}

sp_placement sp_placement_along(const sp_scene *scene, uint32_t path, bool reversed,
                                double distance) {
    const sp_segment on = {.way = path, .flags = reversed ? SP_REVERSED : 0};
    const sp_way way = sp_way_of(scene, &on, scene->clock.now);
    const double heading = sp_way_angles(&way, distance).heading;
    return (sp_placement){sp_in_plan(sp_way_point(&way, distance)), isnan(heading) ? 0 : heading};
}

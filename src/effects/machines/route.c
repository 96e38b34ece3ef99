// Each candidate is an arc, a straight and an arc, as in Reeds and Shepp's paths.
#include "effects/machines/route.h"

#include "base/macros.h"

// Shares of the machine's length.
#define TURNING_RADIUS 0.5
#define CUSP_COST 0.3    // of changing between forward and reverse
#define PILE_COST 4.0    // of driving over the pile
#define SHORTEST 1e-6    // a shorter piece is left out
#define CHECK_STEP 0.04  // the most that a corner moves between checks for a collision
#define REVERSE_COST 1.3 // for each metre

static double length_of(const sp_footprint *footprint) {
    return footprint->front - footprint->rear;
}

static sp_vec3 forward(double heading) {
    const sp_sine_cosine turn = sp_sincos(heading);
    return (sp_vec3){turn.cosine, 0, -turn.sine};
}

static sp_vec3 left_of(sp_vec3 ahead) {
    return (sp_vec3){ahead.z, 0, -ahead.x};
}

sp_placement sp_ahead_of(sp_placement from, double distance) {
    from.position = sp_add(from.position, sp_times(forward(from.heading), distance));
    return from;
}

sp_placement sp_along_piece(const sp_route_piece *piece, double share) {
    const double turn = piece->turn * share;
    const double chord = piece->turn == 0 ? piece->length * share
                                          : 2 * sp_sincos(turn / 2).sine * piece->length /
                                                piece->turn * SP_DEGREES_PER_RADIAN;
    sp_placement at =
        sp_ahead_of((sp_placement){piece->from.position, piece->from.heading + turn / 2}, chord);
    at.heading = piece->from.heading + turn;
    return at;
}

typedef struct rectangle {
    sp_vec3 centre, ahead;
    double half_length, half_width;
} rectangle;

static rectangle rectangle_of(const sp_footprint *footprint, sp_placement at) {
    const sp_vec3 ahead = forward(at.heading);
    const sp_vec3 offset =
        sp_subtract(sp_times(ahead, (footprint->front + footprint->rear) / 2),
                    sp_times(left_of(ahead), (footprint->left + footprint->right) / 2));
    return (rectangle){sp_add(at.position, offset), ahead, fabs(length_of(footprint)) / 2,
                       fabs(footprint->right - footprint->left) / 2};
}

// The wider of the gaps between two rectangles along the first one's axes; below 0 for none.
static double gap_along(const rectangle *a, const rectangle *b) {
    const sp_vec3 apart = sp_subtract(b->centre, a->centre);
    const double along = fabs(sp_dot(a->ahead, b->ahead));
    const double across = fabs(sp_dot(left_of(a->ahead), b->ahead));
    return fmax(fabs(sp_dot(apart, a->ahead)) - a->half_length - b->half_length * along -
                    b->half_width * across,
                fabs(sp_dot(apart, left_of(a->ahead))) - a->half_width - b->half_length * across -
                    b->half_width * along);
}

static double gap_between(const rectangle *a, const rectangle *b) {
    return fmax(gap_along(a, b), gap_along(b, a));
}

bool sp_is_clear(const sp_yard *yard, sp_placement machine) {
    const rectangle own = rectangle_of(&yard->machine, machine);
    const rectangle obstacle = rectangle_of(&yard->obstacle, yard->obstacle_at);
    return gap_between(&own, &obstacle) > 0;
}

// Whether the machine keeps clear of a rectangle. It advances by the gap, so open ground is quick.
static bool passes(const sp_yard *yard, const sp_route_piece *piece, const rectangle *obstacle) {
    const double size = length_of(&yard->machine);
    const double sweep = fabs(piece->length) + fabs(piece->turn) / SP_DEGREES_PER_RADIAN * size;
    const double least = fmax(CHECK_STEP * size, sweep / 1000);
    for (double gone = 0;;) {
        const rectangle own =
            rectangle_of(&yard->machine, sp_along_piece(piece, fmin(gone / sweep, 1)));
        const double gap = gap_between(&own, obstacle);
        if (!(gap > 0 && gone < sweep))
            return gap > 0;
        gone += fmax(gap, least);
    }
}

static void add_piece(const sp_yard *yard, sp_driving_route *route, sp_route_piece piece) {
    const double size = length_of(&yard->machine);
    if (fabs(piece.length) <= SHORTEST * size)
        return;
    if (route->count > 0 && route->pieces[route->count - 1].length * piece.length < 0)
        route->cost += CUSP_COST * size;
    route->cost += piece.length < 0 ? -REVERSE_COST * piece.length : piece.length;
    route->pieces[route->count++] = piece;
}

// The choices that make one candidate.
typedef struct manoeuvre {
    double first_radius, last_radius; // above 0 where the centre is on the left
    bool reverses;                    // on the straight
    bool first_long, last_long;       // the arc goes the long way round
} manoeuvre;

static sp_route_piece arc(sp_placement from, double heading, double radius, bool long_way) {
    double turn = sp_wrap(heading - from.heading);
    if (long_way)
        turn -= copysign(360, turn);
    return (sp_route_piece){from, turn / SP_DEGREES_PER_RADIAN * radius, turn};
}

static sp_vec3 centre_of(sp_placement at, double radius) {
    return sp_add(at.position, sp_times(left_of(forward(at.heading)), radius));
}

// The straight is a tangent to both circles. False if they have no such tangent.
static bool add_manoeuvre(const sp_yard *yard, sp_driving_route *route, sp_placement from,
                          sp_placement to, manoeuvre way) {
    const sp_vec3 apart =
        sp_subtract(centre_of(to, way.last_radius), centre_of(from, way.first_radius));
    const double aside = way.last_radius - way.first_radius;
    const double square = apart.x * apart.x + apart.z * apart.z - aside * aside;
    if (!(square >= 0))
        return false;
    const double length = way.reverses ? -sqrt(square) : sqrt(square);
    const double heading = sp_heading_of(apart) - sp_atan2(aside, length);
    const sp_route_piece first = arc(from, heading, way.first_radius, way.first_long);
    const sp_route_piece straight = {sp_along_piece(&first, 1), length, 0};
    add_piece(yard, route, first);
    add_piece(yard, route, straight);
    add_piece(yard, route,
              arc(sp_along_piece(&straight, 1), to.heading, way.last_radius, way.last_long));
    return true;
}

// Adds to the cost what the pieces from number `first` on run into.
static void check_pieces(const sp_yard *yard, sp_driving_route *route, int first) {
    const rectangle obstacle = rectangle_of(&yard->obstacle, yard->obstacle_at);
    const rectangle pile = {yard->pile, {1, 0, 0}, 0, 0};
    bool over_pile = false;
    for (int i = first; i < route->count && isfinite(route->cost); i++) {
        if (!passes(yard, &route->pieces[i], &obstacle))
            route->cost = INFINITY;
        over_pile = over_pile || !passes(yard, &route->pieces[i], &pile);
    }
    route->cost += over_pile ? PILE_COST * length_of(&yard->machine) : 0;
}

// The cheapest way to continue a route from one placement to another. Tight turns cost more.
static sp_driving_route extended(const sp_yard *yard, const sp_driving_route *start,
                                 sp_placement from, sp_placement to) {
    static const struct { double radius, cost; } turns[] = {{1, 0}, {0.5, 1.5}, {0.1, 5}};
    const double size = length_of(&yard->machine);
    sp_driving_route best = {.cost = INFINITY};
    for (unsigned i = 0; i < 32 * SP_COUNT_OF(turns); i++) {
        const double radius = turns[i / 32].radius * TURNING_RADIUS * size;
        const manoeuvre way = {i & 1 ? radius : -radius, i & 2 ? radius : -radius, i & 4, i & 8,
                               i & 16};
        sp_driving_route route = *start;
        route.cost += turns[i / 32].cost * size;
        if (route.cost >= best.cost || !add_manoeuvre(yard, &route, from, to, way) ||
            route.cost >= best.cost)
            continue;
        check_pieces(yard, &route, start->count);
        if (route.cost < best.cost)
            best = route;
    }
    return best;
}

// Passes along one of the obstacle's four sides, in either direction.
static sp_driving_route detour(const sp_yard *yard, const sp_driving_route *start,
                               sp_placement from, sp_placement to) {
    const rectangle obstacle = rectangle_of(&yard->obstacle, yard->obstacle_at);
    sp_driving_route best = {.cost = INFINITY};
    for (int i = 0; i < 8; i++) {
        const double half = i % 2 ? obstacle.half_width : obstacle.half_length;
        sp_placement via = {obstacle.centre, yard->obstacle_at.heading + 90 * i};
        via = sp_ahead_of(via, half + 0.6 * length_of(&yard->machine));
        via.heading += i < 4 ? 90 : -90;
        sp_driving_route route = extended(yard, start, from, via);
        if (route.cost < best.cost)
            route = extended(yard, &route, via, to);
        if (route.cost < best.cost)
            best = route;
    }
    return best;
}

sp_driving_route sp_find_route(const sp_yard *yard, sp_placement from, double back_out,
                               sp_placement to, double run_in) {
    sp_driving_route start = {0};
    add_piece(yard, &start, (sp_route_piece){from, -back_out, 0});
    from = sp_ahead_of(from, -back_out);
    to = sp_ahead_of(to, -run_in);
    if (!sp_is_clear(yard, from) || !sp_is_clear(yard, to))
        return (sp_driving_route){.cost = INFINITY};
    sp_driving_route route = extended(yard, &start, from, to);
    if (isinf(route.cost))
        route = detour(yard, &start, from, to);
    add_piece(yard, &route, (sp_route_piece){to, run_in, 0});
    return route;
}

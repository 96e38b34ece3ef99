#include "scene/polyline.h"

#include "base/array.h"

enum { PIECES_A_SPAN = 32, MOST_CURVE_POINTS = 1 << 21 };

#define NOTHING 1e-9 // metres

typedef SP_ARRAY(sp_vec3) point_list;

static void add_point(point_list *list, sp_vec3 point) {
    if (list->count == 0 || sp_distance(*sp_last(list), point) > NOTHING)
        *sp_push(list) = point;
}

// The velocity at a point of a centripetal Catmull-Rom curve, which has no cusp or loop however
// unevenly its points lie: a span takes the square root of its length to travel.
static sp_vec3 curve_velocity(const point_list *knots, uint32_t i) {
    const sp_vec3 *p = knots->items;
    const sp_vec3 in = i > 0 ? sp_subtract(p[i], p[i - 1]) : sp_subtract(p[1], p[0]);
    const sp_vec3 out = i + 1 < knots->count ? sp_subtract(p[i + 1], p[i]) : in;
    const double before = sqrt(sp_length(in));
    const double after = sqrt(sp_length(out));
    return sp_times(sp_add(sp_times(in, after / before), sp_times(out, before / after)),
                    1 / (before + after));
}

static point_list curve_through(const point_list *knots) {
    const uint32_t pieces = CLAMP(MOST_CURVE_POINTS / (knots->count + 1), 1, PIECES_A_SPAN);
    point_list curve = {0};
    for (uint32_t i = 0; i + 1 < knots->count; i++) {
        const sp_vec3 a = knots->items[i];
        const sp_vec3 b = knots->items[i + 1];
        const double span = sqrt(sp_distance(a, b));
        const sp_vec3 leaving = sp_times(curve_velocity(knots, i), span);
        const sp_vec3 arriving = sp_times(curve_velocity(knots, i + 1), span);
        for (uint32_t piece = 0; piece < pieces; piece++) {
            const double u = (double)piece / pieces; // Hermite's cubic
            const sp_vec3 bow = sp_add(sp_times(leaving, u * (1 - u) * (1 - u)),
                                       sp_times(arriving, u * u * (u - 1)));
            add_point(&curve, sp_add(sp_vec3_mix(a, b, u * u * (3 - 2 * u)), bow));
        }
    }
    add_point(&curve, *sp_last(knots));
    return curve;
}

bool sp_polyline_make(sp_polyline *line, const sp_vec3 *points, uint32_t count, bool smooth) {
    point_list list = {0};
    for (uint32_t i = 0; i < count; i++)
        add_point(&list, points[i]);
    if (list.count < 2) {
        sp_release(&list);
        return false;
    }
    *line = (sp_polyline){.smooth = smooth && list.count > 2};
    if (line->smooth) {
        const point_list curve = curve_through(&list);
        sp_release(&list);
        list = curve;
    }
    line->points = list.items;
    line->count = list.count;
    line->distances = sp_new_zeroed(double, list.count);
    for (uint32_t i = 1; i < list.count; i++) {
        const sp_vec3 leg = sp_subtract(list.items[i], list.items[i - 1]);
        line->length += sp_length(leg);
        line->distances[i] = line->length;
        line->climbs_straight |= sp_length_xz(leg) <= NOTHING;
    }
    return true;
}

void sp_polyline_release(sp_polyline *line) {
    free(line->points);
    free(line->distances);
}

// From here on, points and legs are numbered in the order of travel.
static sp_vec3 corner(const sp_way *way, uint32_t i) {
    return way->line->points[way->reversed ? way->line->count - 1 - i : i];
}

static double distance_to(const sp_way *way, uint32_t i) {
    const sp_polyline *line = way->line;
    return way->reversed ? line->length - line->distances[line->count - 1 - i] : line->distances[i];
}

static sp_vec3 leg_vector(const sp_way *way, uint32_t leg) {
    return sp_subtract(corner(way, leg + 1), corner(way, leg));
}

static uint32_t leg_at(const sp_way *way, double distance) {
    uint32_t low = 0;
    for (uint32_t high = way->line->count - 2; low < high;) {
        const uint32_t middle = (low + high + 1) / 2;
        if (distance_to(way, middle) <= distance)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static double share_of_leg(const sp_way *way, uint32_t leg, double distance) {
    const double length = distance_to(way, leg + 1) - distance_to(way, leg);
    return length > 0 ? (distance - distance_to(way, leg)) / length : 0;
}

static sp_vec3 right_of(const sp_way *way, uint32_t leg) {
    const sp_vec3 along = leg_vector(way, leg);
    return sp_normalize((sp_vec3){0 - along.z, 0, along.x});
}

// The offset of one metre to the right of the way. Near a corner the offset swings round to the
// mitre, so that traffic does not jump there.
static sp_vec3 sideways(const sp_way *way, uint32_t leg, double distance) {
    const sp_vec3 right = right_of(way, leg);
    const double behind = distance - distance_to(way, leg);
    const double ahead = distance_to(way, leg + 1) - distance;
    const double near = MIN(behind, ahead);
    const double reach = MIN((behind + ahead) / 2, 3 * fabs(way->offset));
    const bool at_end = behind < ahead ? leg == 0 : leg + 2 == way->line->count;
    if (at_end || near >= reach)
        return right;
    const sp_vec3 other = right_of(way, behind < ahead ? leg - 1 : leg + 1);
    const sp_vec3 mitre = sp_times(sp_add(right, other), 1 / fmax(1 + sp_dot(right, other), 0.5));
    return sp_vec3_mix(mitre, right, near / reach);
}

sp_vec3 sp_way_point(const sp_way *way, double distance) {
    const uint32_t leg = leg_at(way, distance);
    const sp_vec3 point =
        sp_vec3_mix(corner(way, leg), corner(way, leg + 1), share_of_leg(way, leg, distance));
    return way->offset == 0 ? point
                            : sp_add(point, sp_times(sideways(way, leg, distance), way->offset));
}

static sp_vec3 tangent_at_corner(const sp_way *way, uint32_t i) {
    const sp_vec3 in = leg_vector(way, i > 0 ? i - 1 : 0);
    const sp_vec3 out = leg_vector(way, MIN(i, way->line->count - 2));
    return sp_normalize(sp_add(sp_normalize(in), sp_normalize(out)));
}

sp_angles sp_way_angles(const sp_way *way, double distance) {
    uint32_t leg = leg_at(way, distance);
    sp_vec3 along = leg_vector(way, leg);
    if (way->line->smooth) {
        const double share = share_of_leg(way, leg, distance);
        along = sp_vec3_mix(tangent_at_corner(way, leg), tangent_at_corner(way, leg + 1),
                            CLAMP(share, 0, 1));
    }
    const double pitch = sp_pitch_of(along);
    while (sp_length_xz(along) <= NOTHING && leg > 0)
        along = leg_vector(way, --leg);
    return (sp_angles){sp_length_xz(along) > NOTHING ? sp_heading_of(along) : NAN, pitch, 0};
}

double sp_way_nearest(const sp_way *way, sp_vec3 point) {
    double nearest = 0;
    double least = INFINITY;
    for (uint32_t leg = 0; leg + 1 < way->line->count; leg++) {
        const sp_vec3 along = leg_vector(way, leg);
        const sp_vec3 away = sp_subtract(point, corner(way, leg));
        const double projected = sp_dot(away, along) / sp_dot(along, along);
        const double share = CLAMP(projected, 0, 1);
        const double gap = sp_distance(away, sp_times(along, share));
        if (gap < least) {
            least = gap;
            nearest = sp_mix(distance_to(way, leg), distance_to(way, leg + 1), share);
        }
    }
    return nearest;
}

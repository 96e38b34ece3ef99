#include "effects/machines/lanes.h"

#include "base/random.h"

// The ground is judged at spots: on each lane, at stations along the centre line.
enum { NEAR_STATIONS = 8, NEAR_LANES = 3, FEW_SPOTS = 16, USUAL_SPOTS = 192, MOST_SPOTS = 1 << 15 };

// What is good about a spot. A higher bit outweighs all lower bits.
enum { ON_FLOOR = 1, IN_HAND = 2, LOOSE = 4, OFF_HAUL = 8, FREE = 16, MADE = 32 };

#define STATION_SPACING 2.0 // metres
#define LANE_SPACING 0.8    // of the machine's width, so that lanes overlap
#define MOST_STEPS 1e5      // stations, or lanes
#define STEP_HEIGHT 0.35    // metres that a machine's corner may be off level, besides the grade
#define GRADE 0.08

// The line and width of a floor that has no line of its own: along a polygon's longest edge, or
// else along the longer side of the floor's bounds.
static double lay_out_straight(const sp_ground_shape *shape, sp_vec3 ends[2]) {
    const sp_vec3 bounds[] = {shape->low, shape->high};
    const sp_vec3 size = sp_subtract(shape->high, shape->low);
    const uint32_t count = shape->polygon.count > 0 ? shape->polygon.count : 2;
    const sp_vec3 *corners = shape->polygon.count > 0 ? shape->polygon.items : bounds;
    sp_vec3 edge = size.x >= size.z ? (sp_vec3){1e-9, 0, 0} : (sp_vec3){0, 0, 1e-9};
    for (uint32_t i = 0; i < shape->polygon.count; i++) {
        const sp_vec3 other = sp_subtract(corners[(i + 1) % count], corners[i]);
        edge = sp_length_xz(other) > sp_length_xz(edge) ? (sp_vec3){other.x, 0, other.z} : edge;
    }
    const sp_vec3 ahead = sp_times(edge, 1 / sp_length_xz(edge));
    const sp_vec3 right = {-ahead.z, 0, ahead.x};
    sp_vec3 low = {INFINITY, 0, INFINITY};
    sp_vec3 high = {-INFINITY, 0, -INFINITY};
    for (uint32_t i = 0; i < count; i++) {
        const sp_vec3 turned = {sp_dot(corners[i], ahead), 0, sp_dot(corners[i], right)};
        low = sp_vec3_min(low, turned);
        high = sp_vec3_max(high, turned);
    }
    const sp_vec3 middle = sp_times(right, (low.z + high.z) / 2);
    ends[0] = sp_add(middle, sp_times(ahead, low.x));
    ends[1] = sp_add(middle, sp_times(ahead, fmax(high.x, low.x + 1)));
    return high.z - low.z;
}

static sp_vec3 in_plan(sp_vec3 point) {
    return (sp_vec3){point.x, 0, point.z};
}

static void lengthen(sp_vec3 *end, sp_vec3 neighbour, double distance) {
    *end = sp_add(*end, sp_times(sp_normalize(sp_subtract(*end, neighbour)), distance));
}

sp_centre_line sp_centre_line_of(const sp_lifted_shape *work) {
    const sp_ground_shape *shape = work->shape;
    const double depth = shape->is_cut ? work->datum - shape->low.y : shape->high.y - work->datum;
    sp_centre_line centre = {work, .width = shape->width,
                             .sides = shape->grid ? 0 : fmax(depth, 0) / shape->grade};
    sp_vec3 *points = sp_new(sp_vec3, shape->strokes.count + 2);
    uint32_t count = 0;
    sp_each(stroke, &shape->strokes) {
        if (count == 0)
            points[count++] = in_plan(stroke->from);
        if (!sp_vec3_equal(in_plan(stroke->to), points[count - 1]))
            points[count++] = in_plan(stroke->to);
    }
    const double beyond = centre.sides + (count < 2 ? 0 : shape->width / 2);
    if (count < 2) {
        centre.width = lay_out_straight(shape, points);
        count = 2;
    }
    lengthen(&points[0], points[1], beyond);
    lengthen(&points[count - 1], points[count - 2], beyond);
    sp_polyline_make(&centre.line, points, count, false);
    free(points);
    return centre;
}

sp_vec3 sp_point_at_chainage(const sp_centre_line *centre, sp_chainage place) {
    return sp_way_point(&(sp_way){&centre->line, false, place.across}, place.along);
}

sp_chainage sp_chainage_of(const sp_centre_line *centre, sp_vec3 point) {
    const double along = sp_way_nearest(&(sp_way){&centre->line, false, 0}, in_plan(point));
    const sp_vec3 middle = sp_point_at_chainage(centre, (sp_chainage){along, 0});
    const sp_vec3 aside = sp_point_at_chainage(centre, (sp_chainage){along, 1});
    return (sp_chainage){
        along, sp_dot(sp_subtract(point, middle), sp_normalize(sp_subtract(aside, middle)))};
}

typedef struct spot {
    int station, lane;
} spot;

typedef struct lane_search {
    const sp_lane_request *request;
    double level; // at which the lift in hand ends; NAN once the earthwork is finished
    sp_chainage first, spacing;
    spot counts;
    sp_chainage goal; // of two spots that are as good, the nearer to this wins
    spot best;
    int merit;
    double distance;
} lane_search;

// The outer lanes of the floor lie along its edges, and more lanes lie over the sides.
static lane_search begin_search(const sp_lane_request *request) {
    const sp_centre_line *centre = request->centre;
    const double usual =
        fmax(LANE_SPACING * request->width, (centre->width + 2 * centre->sides) / MOST_STEPS);
    const double room = centre->width - request->width;
    const double gaps = room > usual / 2 ? ceil(room / usual) : 0;
    const double across = gaps > 0 ? room / gaps : usual;
    const double outer = floor(centre->sides / across);
    const double stations = fmin(ceil(centre->line.length / STATION_SPACING), MOST_STEPS);
    const double along = centre->line.length / stations;
    const bool is_finished = sp_measure_work(centre->work->shape, request->terrain).volume == 0;
    return (lane_search){request,
                         is_finished ? NAN : sp_lift_level(centre->work, request->terrain),
                         {along / 2, -(gaps / 2 + outer) * across},
                         {along, across},
                         {(int)stations, (int)(gaps + 2 * outer) + 1},
                         request->place,
                         .merit = -1};
}

static sp_chainage place_of(const lane_search *search, spot at) {
    return (sp_chainage){search->first.along + at.station * search->spacing.along,
                         search->first.across + at.lane * search->spacing.across};
}

static spot spot_near(const lane_search *search, sp_chainage place) {
    const double station = round((place.along - search->first.along) / search->spacing.along);
    const double lane = round((place.across - search->first.across) / search->spacing.across);
    return (spot){(int)fmin(fmax(station, 0), search->counts.station - 1),
                  (int)fmin(fmax(lane, 0), search->counts.lane - 1)};
}

static bool is_outside(const sp_lane_request *request, const sp_patches *patches,
                       sp_chainage place) {
    sp_each(patch, patches) {
        if (place.along > patch->low.along - request->length / 2 &&
            place.along < patch->high.along + request->length / 2 &&
            place.across > patch->low.across - request->width / 2 &&
            place.across < patch->high.across + request->width / 2)
            return false;
    }
    return true;
}

// Whether all the machine's corners are near one height, and so on no side or face.
static bool is_level(const sp_lane_request *request, sp_chainage place, double height) {
    for (int i = 0; i < 4; i++) {
        const sp_vec3 corner = sp_point_at_chainage(
            request->centre, (sp_chainage){place.along + (i & 1 ? 0.4 : -0.4) * request->length,
                                           place.across + (i & 2 ? 0.45 : -0.45) * request->width});
        if (fabs(sp_terrain_height(request->terrain, corner.x, corner.z) - height) >
            STEP_HEIGHT + GRADE * request->length / 2)
            return false;
    }
    return true;
}

// A merit that is known to be below `least` may be given as 0.
static int merit_of(const lane_search *search, spot at, int least) {
    if (at.station < 0 || at.station >= search->counts.station || at.lane < 0 ||
        at.lane >= search->counts.lane)
        return 0;
    const sp_lane_request *request = search->request;
    const sp_lifted_shape *work = request->centre->work;
    const sp_chainage place = place_of(search, at);
    const sp_vec3 point = sp_point_at_chainage(request->centre, place);
    const sp_ground_point ground = sp_ground_point_at(request->terrain, point.x, point.z);
    const sp_cover_kind cover = sp_kind_of_cover(ground.cover);
    const bool is_made = work->shape->is_cut
                             ? cover == SP_COVER_CUT
                             : cover == SP_COVER_FILL || cover == SP_COVER_COMPACTED;
    const bool is_in_hand =
        sp_shape_sign(work->shape) * (ground.height - search->level) < 0.9 * work->lift;
    const int own = (is_outside(request, &request->taken, place) ? FREE : 0) |
                    (is_outside(request, &request->hauled, place) ? OFF_HAUL : 0);
    const int made = MADE | own | (cover == SP_COVER_FILL ? LOOSE : 0) | (is_in_hand ? IN_HAND : 0);
    if (is_made && made >= least && is_level(request, place, ground.height))
        return made;
    if (least >= MADE)
        return 0;
    const bool is_on_floor =
        work->shape->grid ||
        sp_length_xz(sp_subtract(sp_nearest_on_floor(work->shape, point), point)) < 1e-6;
    return is_on_floor ? own | ON_FLOOR : 0;
}

// Changing lanes takes longer than running along a lane.
static void try_spot(lane_search *search, spot at) {
    const sp_chainage place = place_of(search, at);
    const double distance =
        fabs(place.along - search->goal.along) + 2 * fabs(place.across - search->goal.across);
    const int least = search->merit + (distance >= search->distance);
    const int merit = merit_of(search, at, least);
    if (merit < least)
        return;
    search->best = at;
    search->merit = merit;
    search->distance = distance;
}

static void search_near(lane_search *search) {
    const spot middle = spot_near(search, search->goal);
    try_spot(search, middle);
    if (search->request->is_unchanged && search->merit >= (MADE | FREE | OFF_HAUL))
        return;
    for (int station = -NEAR_STATIONS; station <= NEAR_STATIONS; station++)
        for (int lane = -NEAR_LANES; lane <= NEAR_LANES; lane++)
            try_spot(search, (spot){middle.station + station, middle.lane + lane});
}

// Tries about `most` spots, spread evenly. Each search starts at another spot.
static void search_everywhere(lane_search *search, int most) {
    const spot counts = search->counts;
    const int lanes = (int)ceil(sqrt((double)counts.station * counts.lane / most));
    const spot stride = {(int)ceil(counts.station * ceil((double)counts.lane / lanes) / most),
                         MIN(lanes, counts.lane)};
    const uint64_t seed = search->request->seed;
    for (int station = (int)(seed >> 16 & 0xFFFFF) % stride.station; station < counts.station;
         station += stride.station)
        for (int lane = (int)(seed >> 40) % stride.lane; lane < counts.lane; lane += stride.lane)
            try_spot(search, (spot){station, lane});
}

static int needs_of(const lane_search *search) {
    return search->merit & ~LOOSE;
}

// The merit of a spot that the machine may run on to from the best spot, or else 0.
static int merit_beside(const lane_search *search, spot at) {
    const int needs = needs_of(search);
    const int merit = merit_of(search, at, needs);
    return (merit & needs) == needs ? merit : 0;
}

// Lengthens a lane from a spot, at whichever end is the better.
static sp_work_lane lane_through(const lane_search *search, spot at) {
    const double longest = search->request->longest;
    spot ends[] = {at, at};
    int merits[] = {merit_beside(search, (spot){at.station - 1, at.lane}),
                    merit_beside(search, (spot){at.station + 1, at.lane})};
    for (int count = 1; count * search->spacing.along <= longest && merits[0] + merits[1] > 0;
         count++) {
        const int end = merits[0] == merits[1] ? count % 2 : merits[1] > merits[0];
        const int step = 2 * end - 1;
        ends[end].station += step;
        merits[end] = merit_beside(search, (spot){ends[end].station + step, at.lane});
    }
    const double spare =
        ends[0].station == ends[1].station ? fmin(longest, STATION_SPACING) / 2 : 0;
    const sp_chainage low = place_of(search, ends[0]);
    return (sp_work_lane){low.along - spare, place_of(search, ends[1]).along + spare, low.across};
}

// With no loose fill to go to, the machine drifts over the whole of the work.
static void find_best_spot(lane_search *search) {
    const sp_lane_request *request = search->request;
    if (!request->is_first) {
        search->goal.along += ((double)(request->seed & 0xFF) / 0xFF - 0.5) * request->longest;
        search->goal.across +=
            ((double)(request->seed >> 8 & 0xFF) / 0xFF - 0.5) * 3 * request->width;
    }
    search_near(search);
    const bool is_cut = request->centre->work->shape->is_cut;
    if (search->merit >= (MADE | FREE | OFF_HAUL | (is_cut ? IN_HAND : LOOSE)))
        return;
    const int usual = request->is_unchanged ? FEW_SPOTS : USUAL_SPOTS;
    search_everywhere(search, request->is_first && search->merit < MADE ? MOST_SPOTS : usual);
}

sp_work_lanes sp_choose_lanes(const sp_lane_request *request) {
    lane_search search = begin_search(request);
    find_best_spot(&search);
    spot at = search.best;
    sp_work_lanes lanes = {{lane_through(&search, at)}, 1, search.merit & LOOSE};
    const int left = merit_beside(&search, (spot){at.station, at.lane - 1});
    const int right = merit_beside(&search, (spot){at.station, at.lane + 1});
    const bool goes_right =
        left == right ? lanes.items[0].across >= request->place.across : right > left;
    while (lanes.count < SP_MOST_LANES) {
        at.lane += goes_right ? 1 : -1;
        if (merit_beside(&search, at) < MAX(search.merit, 1))
            break;
        lanes.items[lanes.count++] = lane_through(&search, at);
    }
    return lanes;
}

#include "effects/stations/spots.h"

#include "effects/stations/faces.h"
#include "effects/stations/plots.h"

enum { MOST_SKIPS = 4096 };

#define REPOSE_SLOPE 0.7 // the tangent of the angle at which dirt rests
#define BED_SHARE 0.15   // of the box around a truck
#define HEAP_PITCH 1.55  // radii between heaps, whose feet overlap

// By Newton's method on the volume of a cone.
static double heap_radius(double volume) {
    const double cube = 3 * volume / (SP_PI * REPOSE_SLOPE);
    double radius = sqrt(sqrt(cube)) + 0.1;
    for (int i = 0; i < 12; i++)
        radius = (2 * radius + cube / (radius * radius)) / 3;
    return radius;
}

static sp_plot ground_of(const sp_yard_plan *yard, const sp_paddock *paddock) {
    sp_plot ground = sp_yard_plot(
        yard, (sp_interval){paddock->aisle, paddock->far},
        (sp_interval){-yard->lane_width, 2 * yard->radius + yard->bays * paddock->strip});
    if (paddock->aisle > yard->far_side + yard->depth)
        ground.yard = NULL; // so that the yard's own lanes keep clear too
    return ground;
}

// Past the ground that the yard has kept, each paddock is wider than the last if there is room, so
// the way to the heaps grows only as the square root of their number.
static sp_paddock find_paddock(const sp_scene *scene, const sp_yard_plan *yard, double depth) {
    const sp_paddock *last = sp_last(&yard->paddocks);
    sp_paddock paddock = {last->far + 1.5 * yard->lane_width, 0, yard->bay_pitch};
    for (int skips = 0; skips < MOST_SKIPS; skips++) {
        const bool is_beyond = paddock.aisle > yard->far_side + yard->depth;
        paddock.far = paddock.aisle + depth;
        paddock.strip = is_beyond ? last->strip + 2 * yard->bay_pitch : yard->bay_pitch;
        for (;;) {
            const sp_plot ground = ground_of(yard, &paddock);
            if (sp_plot_is_free(scene, &ground))
                return paddock;
            if (paddock.strip == yard->bay_pitch)
                break;
            paddock.strip = fmax(paddock.strip / 2, yard->bay_pitch);
        }
        paddock.aisle += 2 * yard->size.length;
    }
    return paddock;
}

// Each paddock is deeper than the last, up to what a truck can be asked to reverse.
static void add_paddock(sp_scene *scene, sp_yard_plan *yard) {
    const uint32_t number = yard->paddocks.count;
    const double depth = yard->radius + yard->size.length * (1 + MIN(1 + 2 * number, 7));
    const double first = yard->far_side - yard->lane_width;
    const sp_paddock last = number > 0 ? *sp_last(&yard->paddocks) : (sp_paddock){0};
    const sp_paddock paddock = number > 0 ? find_paddock(scene, yard, depth)
                                          : (sp_paddock){first, first + depth, yard->bay_pitch};
    const sp_plot ground = ground_of(yard, &paddock);
    sp_use_plot(scene, ground);
    *sp_push(&sp_stations_of(scene)->barriers) = ground;
    *sp_push(&yard->paddocks) = paddock;
    if (number == 0)
        return;
    sp_use_plot(scene, sp_yard_plot(yard, (sp_interval){last.far, paddock.aisle},
                                    (sp_interval){-yard->lane_width, yard->lane_width}));
    const sp_vec3 track[] = {{last.aisle, 0, 0},
                             {paddock.aisle, 0, 0},
                             {paddock.aisle, 0, 2 * yard->radius + yard->bays * paddock.strip}};
    sp_surface_track(scene, yard, track, SP_COUNT_OF(track), 1.5 * yard->lane_width);
}

static sp_spot next_heap(sp_scene *scene, sp_yard_plan *yard, uint32_t bay, double radius,
                         double tail) {
    sp_tipping_front *front = &yard->fronts[bay];
    const double pitch = fmin(HEAP_PITCH * radius, yard->bay_pitch);
    const double width = fmin(fmax(pitch, 1.2 * yard->size.width), yard->bay_pitch);
    for (;;) {
        while (front->paddock >= yard->paddocks.count)
            add_paddock(scene, yard);
        const sp_paddock *paddock = &yard->paddocks.items[front->paddock];
        if (front->across + width > paddock->strip)
            *front = (sp_tipping_front){front->paddock, .filled = front->filled + front->row};
        const double nearest = paddock->aisle + yard->radius + 0.01;
        const double out = paddock->far - front->filled - pitch / 2 - tail;
        if (out >= nearest || (front->filled == 0 && front->across == 0)) {
            const double left = yard->radius + bay * paddock->strip + front->across + width / 2;
            front->across += width;
            front->row = fmax(front->row, pitch);
            return (sp_spot){fmax(out, nearest), left, .aisle = paddock->aisle};
        }
        *front = (sp_tipping_front){.paddock = front->paddock + 1};
    }
}

// A truck drives in on the right of the way by which the last one leaves, and turns to the left.
static bool has_room_to_turn(sp_scene *scene, const sp_yard_plan *yard, sp_placement mouth,
                             double turn) {
    const double radius = yard->radius;
    const sp_placement way_in = sp_beside(mouth, 0, -yard->lane_width);
    const sp_placement across = sp_turned_by(sp_ahead_of(way_in, turn + radius), SP_LEFTWARD);
    const double width = yard->lane_width + radius + yard->size.length / 2;
    return sp_drivable_distance(scene, yard, way_in, turn + radius) == turn + radius &&
           sp_drivable_distance(scene, yard, across, width) == width;
}

static sp_spot spot_at_face(sp_scene *scene, const sp_yard_plan *yard, uint32_t number) {
    const sp_bay *bay = &yard->node->station.bays[number];
    const sp_vec3 way = sp_times(sp_direction_of(bay->bearing), bay->run);
    const double turn = bay->run - 2 * yard->radius - yard->size.length / 2;
    const bool turns =
        turn > yard->size.length &&
        has_room_to_turn(scene, yard, sp_bay_mouth(yard, number, bay->bearing), turn);
    return (sp_spot){sp_mouth_of_bays(yard) + way.x, sp_bay_left(yard, number) - way.z,
                     yard->far_side - yard->lane_width, bay->bearing, turns ? turn : 0};
}

void sp_close_paddock(sp_yard_plan *yard, uint32_t bay) {
    yard->fronts[bay] = (sp_tipping_front){.paddock = yard->fronts[bay].paddock + 1};
}

sp_spot sp_take_spot(sp_scene *scene, sp_yard_plan *yard, uint32_t bay, const sp_visitor *visitor,
                     double volume) {
    const sp_station *station = &yard->node->station;
    const sp_vehicle_size size = visitor->size;
    if (yard->approach)
        return spot_at_face(scene, yard, bay);
    if (station->kind != SP_STATION_TIP)
        return (sp_spot){yard->far_side, sp_bay_left(yard, bay), .aisle = 0};
    const double aisle = yard->far_side - yard->lane_width;
    if (!station->heaps)
        return (sp_spot){fmax(sp_tipping_edge(yard) - size.length / 2, aisle + yard->radius),
                         sp_bay_left(yard, bay), .aisle = aisle};
    volume = fmin(volume, visitor->load);
    if (isnan(volume))
        volume = BED_SHARE * size.length * size.width * size.height;
    return next_heap(scene, yard, bay, heap_radius(volume), size.length / 2);
}

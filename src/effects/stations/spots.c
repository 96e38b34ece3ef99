#include "effects/stations/spots.h"

#include "effects/stations/plots.h"

enum { MOST_SKIPS = 64 };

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

// Each paddock is deeper than the last, up to what a truck can be asked to reverse.
static void add_paddock(sp_scene *scene, sp_yard_plan *yard) {
    const double length = yard->size.length;
    const uint32_t number = yard->paddocks.count;
    const double depth = yard->radius + length * (1 + MIN(1 + 2 * number, 7));
    const sp_interval left = {-yard->lane_width, yard->park.tail - yard->radius};
    const double last = number > 0 ? sp_last(&yard->paddocks)->aisle : 0;
    double aisle = number > 0 ? sp_last(&yard->paddocks)->far + 1.5 * yard->lane_width
                              : yard->far_side - yard->lane_width;
    sp_plot ground = sp_yard_plot(yard, (sp_interval){aisle, aisle + depth}, left);
    for (int i = 0; number > 0 && i < MOST_SKIPS && !sp_plot_is_free(scene, &ground); i++) {
        aisle += 2 * length;
        ground = sp_yard_plot(yard, (sp_interval){aisle, aisle + depth}, left);
    }
    sp_use_plot(scene, ground);
    *sp_push(&yard->paddocks) = (sp_paddock){aisle, aisle + depth};
    const sp_vec3 track[] = {{last, 0, 0}, {aisle, 0, 0}, {aisle, 0, left.to}};
    if (number > 0)
        sp_surface_track(scene, yard, track, SP_COUNT_OF(track), 1.5 * yard->lane_width);
}

static sp_spot next_heap(sp_scene *scene, sp_yard_plan *yard, uint32_t bay, double radius,
                         double tail) {
    sp_tipping_front *front = &yard->fronts[bay];
    const double pitch = fmin(HEAP_PITCH * radius, yard->bay_pitch);
    const double width = fmin(fmax(pitch, 1.2 * yard->size.width), yard->bay_pitch);
    if (front->across + width > yard->bay_pitch)
        *front = (sp_tipping_front){front->paddock, .filled = front->filled + front->row};
    for (;;) {
        if (front->paddock == yard->paddocks.count)
            add_paddock(scene, yard);
        const sp_paddock *paddock = &yard->paddocks.items[front->paddock];
        const double nearest = paddock->aisle + yard->radius + 0.01;
        const double out = paddock->far - front->filled - pitch / 2 - tail;
        if (out >= nearest || (front->filled == 0 && front->across == 0)) {
            const double left =
                sp_bay_left(yard, bay) - yard->bay_pitch / 2 + front->across + width / 2;
            front->across += width;
            front->row = fmax(front->row, pitch);
            return (sp_spot){fmax(out, nearest), left, paddock->aisle};
        }
        *front = (sp_tipping_front){.paddock = front->paddock + 1};
    }
}

sp_spot sp_take_spot(sp_scene *scene, sp_yard_plan *yard, uint32_t bay, const sp_visitor *visitor,
                     double volume) {
    const sp_station *station = &yard->node->station;
    const sp_vehicle_size size = visitor->size;
    if (station->kind != SP_STATION_TIP)
        return (sp_spot){yard->far_side, sp_bay_left(yard, bay), 0};
    const double aisle = yard->far_side - yard->lane_width;
    if (!station->heaps)
        return (sp_spot){fmax(sp_tipping_edge(yard) - size.length / 2, aisle + yard->radius),
                         sp_bay_left(yard, bay), aisle};
    volume = fmin(volume, visitor->load);
    if (isnan(volume))
        volume = BED_SHARE * size.length * size.width * size.height;
    return next_heap(scene, yard, bay, heap_radius(volume), size.length / 2);
}

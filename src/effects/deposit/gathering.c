#include "effects/deposit/gathering.h"

#define VESSEL_WAIT 0.1 // seconds
#define GROUND_WAIT 0.5
#define SPOT 0.4 // metres; a patch with a larger spread than this is halved
#define SMALLEST_SPOT 0.05

// A volley makes about this many patches at most. Those of a heap cost more, so it needs more
// tracers for each.
enum { MOST_PATCHES = 8, FEWEST_IN_PATCH = 8, FEWEST_IN_HEAP = 24 };

void sp_gathering_release(sp_gathering *gathering) {
    sp_release(&gathering->vessels);
    sp_release(&gathering->grounded);
    sp_release(&gathering->arrivals);
}

void sp_gathering_begin(sp_gathering *gathering, const sp_volley *volley) {
    gathering->count = volley->count;
    gathering->fewest =
        MAX(volley->count / MOST_PATCHES, volley->heaps ? FEWEST_IN_HEAP : FEWEST_IN_PATCH);
    gathering->arrivals.count = 0;
    gathering->vessels_due = gathering->grounded_due = INFINITY;
}

void sp_gather(sp_gathering *gathering, const sp_touchdown *down, double time) {
    if (down->vessel != SP_NO_VESSEL) {
        *sp_push(&gathering->vessels) = down->vessel;
        gathering->vessels_due = MIN(gathering->vessels_due, time + VESSEL_WAIT);
    } else {
        *sp_push(&gathering->grounded) = *down;
        gathering->grounded_due = MIN(gathering->grounded_due, time + GROUND_WAIT);
    }
}

static void count_vessels(sp_gathering *gathering, double time) {
    sp_arrivals *arrivals = &gathering->arrivals;
    const uint32_t first = arrivals->count;
    sp_each(vessel, &gathering->vessels) {
        uint32_t i = first;
        while (i < arrivals->count && arrivals->items[i].vessel != *vessel)
            i++;
        if (i == arrivals->count)
            *sp_push(arrivals) = (sp_arrival){.time = time, .vessel = *vessel};
        arrivals->items[i].share += 1.0 / gathering->count;
    }
    gathering->vessels.count = 0;
    gathering->vessels_due = INFINITY;
}

// Puts those short of `middle` along x or z first, and gives how many they are.
static uint32_t divide(sp_touchdown *downs, uint32_t count, sp_vec3 middle, bool along_x) {
    uint32_t front = 0;
    for (uint32_t i = 0; i < count; i++) {
        const sp_touchdown down = downs[i];
        if (along_x ? down.point.x < middle.x : down.point.z < middle.z) {
            downs[i] = downs[front];
            downs[front++] = down;
        }
    }
    return front;
}

static void count_patch(sp_gathering *gathering, sp_touchdown *downs, uint32_t count, double time) {
    sp_vec3 offset = {0};
    sp_vec3 squares = {0};
    sp_vec3 velocity = {0};
    for (uint32_t i = 0; i < count; i++) {
        const sp_vec3 away = sp_subtract(downs[i].point, downs->point);
        offset = sp_add(offset, sp_times(away, 1.0 / count));
        squares = sp_add(squares, sp_times(sp_stretch(away, away), 1.0 / count));
        velocity = sp_add(velocity, sp_times(downs[i].velocity, 1.0 / count));
    }
    const sp_vec3 variance = sp_subtract(squares, sp_stretch(offset, offset));
    const double spread = sqrt(fmax(variance.x + variance.z, 0));
    const sp_vec3 middle = sp_add(downs->point, offset);
    const bool plenty = 2 * count >= 3 * gathering->fewest;
    const uint32_t front =
        plenty && spread > SPOT ? divide(downs, count, middle, variance.x >= variance.z) : 0;
    if (front > 0 && front < count) {
        count_patch(gathering, downs, front, time);
        count_patch(gathering, downs + front, count - front, time);
    } else if (isfinite(spread + middle.y)) {
        // An even disc has a radius of √2 times its spread.
        *sp_push(&gathering->arrivals) =
            (sp_arrival){time,     (double)count / gathering->count,      SP_NO_VESSEL, middle,
                         velocity, fmax(SP_SQRT2 * spread, SMALLEST_SPOT)};
    }
}

static void count_grounded(sp_gathering *gathering, double time) {
    if (gathering->grounded.count > 0)
        count_patch(gathering, gathering->grounded.items, gathering->grounded.count, time);
    gathering->grounded.count = 0;
    gathering->grounded_due = INFINITY;
}

void sp_gathering_pass(sp_gathering *gathering, double time) {
    if (time >= gathering->vessels_due)
        count_vessels(gathering, time);
    if (time >= gathering->grounded_due)
        count_grounded(gathering, time);
}

const sp_arrivals *sp_gathering_end(sp_gathering *gathering, double time) {
    count_vessels(gathering, time);
    count_grounded(gathering, time);
    return &gathering->arrivals;
}

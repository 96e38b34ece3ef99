// Over a drop a stream is particles again. Each is a formula in the time, and falls with the wind.
#include "effects/water/currents.h"
#include "effects/water/lumps.h"
#include "effects/water/picture.h"

enum { MOST_DROPS = 1500 }; // in one fall

#define DROPS 6000.0 // a second, for 1 m³/s; they go as the root of the flow
#define DAMPING 0.4  // k/m, a second, as for WATER

double sp_drop_of(const sp_water_state *state, const sp_reach *reach) {
    const sp_course *course = reach->course;
    const sp_node *lip = sp_last(&course->nodes);
    if (!course->falls || reach->flow == 0 || reach->head < lip->effort ||
        reach->mouth + 1 < course->nodes.count)
        return 0;
    const double foot = fmax(sp_cell_height(state->map, course->branches[0].cell),
                             sp_level_over(state, course->hollow));
    return fmax(lip->point.y - foot, 0);
}

// From -1 to 1.
static double draw(uint64_t bits, int which) {
    return (int16_t)(bits >> 16 * which) * 0x1p-15;
}

// It leaves the lip fast enough to reach the foot, and so clears the face.
static void draw_fall(sp_water_picture *picture, const sp_water_state *state, const sp_reach *reach,
                      sp_vec3 wind) {
    const sp_node *lip = sp_last(&reach->course->nodes);
    const sp_section section = sp_section_at(state, reach, lip->effort);
    const sp_vec3 way =
        sp_subtract(sp_cell_point(state->map, reach->course->branches[0].cell), lip->point);
    const double duration = sqrt(-2 * way.y / SP_GRAVITY);
    const sp_vec3 launch = {way.x / duration, 0, way.z / duration};
    const sp_vec3 across = sp_times(sp_normalize((sp_vec3){way.z, 0, -way.x}), section.width / 2);
    const sp_vec3 pull = sp_add((sp_vec3){0, -SP_GRAVITY, 0}, sp_times(wind, DAMPING));
    const double lasts = sqrt(2 * sp_drop_of(state, reach) / SP_GRAVITY);
    const int count = (int)fmin(DROPS * sqrt(reach->flow) * duration + 1, MOST_DROPS);
    for (int i = 0; i < count; i++) {
        const uint64_t own = sp_hash_word(lip->cell, (uint64_t)i);
        const double turns = state->time / duration + draw(own, 0);
        const double age = (turns - floor(turns)) * duration;
        if (age > lasts)
            continue;
        const uint64_t bits = sp_hash_number(own, floor(turns));
        const sp_vec3 velocity = sp_add(sp_times(launch, 1.1 + 0.15 * draw(bits, 0)),
                                        sp_times(across, 0.3 * draw(bits, 1)));
        const sp_vec3 start =
            sp_add(section.point, sp_times(across, (draw(bits, 2) + draw(bits, 3)) * 0.6));
        const sp_vec3 flown = sp_times(sp_add(velocity, sp_times(pull, age / 2)), age);
        sp_particle *drop = sp_push(&picture->drops);
        *drop =
            (sp_particle){.size = (float)((0.03 + 0.05 * section.width) * (1 + 0.4 * draw(own, 1))),
                          .variety = (float)fabs(draw(own, 2)),
                          .color = {0, 0, 0, 0.7F}};
        for (int c = 0; c < 3; c++)
            drop->color[c] = sp_blend(reach->water.liquid.color[c], 1, 0.6 + 0.3 * draw(own, 3));
        sp_vec3_store_floats(
            drop->position, sp_add(sp_subtract(start, sp_vec3_load(picture->spray.origin)), flown));
        sp_vec3_store_floats(drop->velocity, sp_add(velocity, sp_times(pull, age)));
    }
}

void sp_draw_falls(sp_water_picture *picture, const sp_water_state *state, sp_vec3 wind,
                   sp_waters *waters) {
    picture->drops.count = 0;
    sp_each(reach, &state->reaches) {
        if (sp_drop_of(state, reach) == 0)
            continue;
        if (picture->drops.count == 0)
            sp_vec3_store(picture->spray.origin, sp_last(&reach->course->nodes)->point);
        draw_fall(picture, state, reach, wind);
    }
    picture->spray.particles = picture->drops.items;
    picture->spray.count = picture->drops.count;
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    sp_each(drop, &picture->drops) {
        const sp_vec3 at = {drop->position[0], drop->position[1], drop->position[2]};
        low = sp_vec3_min(low, at);
        high = sp_vec3_max(high, at);
    }
    waters->spray = (sp_fluid){.id = SP_NO_ID,
                               .name = "",
                               .live = picture->drops.count,
                               .batches = &picture->spray,
                               .batch_count = picture->drops.count > 0,
                               .visible = true,
                               .look = SP_LOOK_DROPLET};
    sp_vec3_store(waters->spray.low, sp_add(low, sp_vec3_load(picture->spray.origin)));
    sp_vec3_store(waters->spray.high, sp_add(high, sp_vec3_load(picture->spray.origin)));
}

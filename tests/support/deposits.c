#include "support/deposits.h"

#include "effects/deposit/landings.h"
#include "engine/trace_state.h"

enum { SURVEY_SIDE = 251 };

const sp_container *container_at(replay *run, double time, const char *name) {
    const sp_container *container = sp_frame_container(frame_at(run, time), name);
    if (!container)
        fail_msg("there is no container %s at %g", name, time);
    return container;
}

double water_landed_by(replay *run, double time) {
    sp_player_frame(run->player, time, 0);
    const sp_landings landings = sp_water_landings(&run->trace->world, time);
    double volume = 0;
    for (const sp_landing *at = landings.items; at && at < landings.items + landings.count; at++)
        volume += at->rate * (fmin(at->end, time) - at->start);
    return volume;
}

double surveyed_heaps(const sp_frame *frame) {
    if (!frame->deposits || frame->deposits->cone_count == 0)
        return 0;
    sp_vec3 low = sp_vec3_load(frame->deposits->cones->apex);
    sp_vec3 high = low;
    for (size_t i = 0; i < frame->deposits->cone_count; i++) {
        const sp_cone *cone = &frame->deposits->cones[i];
        const sp_vec3 reach = {cone->reach, 0, cone->reach};
        low = sp_vec3_min(low, sp_subtract(sp_vec3_load(cone->apex), reach));
        high = sp_vec3_max(high, sp_add(sp_vec3_load(cone->apex), reach));
    }
    const sp_vec3 cell = sp_times(sp_subtract(high, low), 1.0 / SURVEY_SIDE);
    double depths = 0;
    for (int row = 0; row < SURVEY_SIDE; row++)
        for (int column = 0; column < SURVEY_SIDE; column++) {
            const double x = low.x + (column + 0.5) * cell.x;
            const double z = low.z + (row + 0.5) * cell.z;
            depths += sp_heap_height(frame, x, z) - sp_terrain_height(frame->terrain, x, z);
        }
    return depths * cell.x * cell.z;
}

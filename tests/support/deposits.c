#include "support/deposits.h"

#include "effects/deposit/landings.h"
#include "engine/trace_state.h"
#include "ground/tiles.h"

enum { SURVEY_SIDE = 701 };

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

double surveyed_gain(const sp_frame *frame) {
    const sp_terrain *survey = sp_survey_of(frame->terrain);
    sp_vec3 low, high;
    sp_bound_change(survey, frame->terrain, &low, &high);
    if (low.x > high.x)
        return 0;
    const sp_vec3 cell = sp_times(sp_subtract(high, low), 1.0 / SURVEY_SIDE);
    double rises = 0;
    for (int row = 0; row < SURVEY_SIDE; row++)
        for (int column = 0; column < SURVEY_SIDE; column++) {
            const double x = low.x + (column + 0.5) * cell.x;
            const double z = low.z + (row + 0.5) * cell.z;
            rises += sp_terrain_height(frame->terrain, x, z) - sp_terrain_height(survey, x, z);
        }
    return rises * cell.x * cell.z;
}

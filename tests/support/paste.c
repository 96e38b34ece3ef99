#include "support/paste.h"

void lump_clear(lump *paste) {
    g_free(paste->all);
}

lump lump_at(replay *run, double time) {
    const sp_fluid *fluid = fluid_at(run, time, "P");
    lump paste = {.all = g_new(seen_particle, fluid->live), .count = fluid->live};
    sp_vec3 low = {INFINITY, INFINITY, INFINITY};
    sp_vec3 high = sp_times(low, -1);
    for (size_t i = 0; i < paste.count; i++) {
        paste.all[i] = particle_of(fluid, i);
        const float *own = paste.all[i].own.velocity;
        const sp_vec3 velocity = {own[0], own[1], own[2]};
        const double share = 1 / (double)paste.count;
        paste.moving += sp_length(velocity) > 0;
        paste.centre = sp_add(paste.centre, sp_times(place_in(&paste, i), share));
        paste.velocity = sp_add(paste.velocity, sp_times(velocity, share));
        low = sp_vec3_min(low, place_in(&paste, i));
        high = sp_vec3_max(high, place_in(&paste, i));
    }
    sp_vec3_store(paste.low, low);
    sp_vec3_store(paste.high, high);
    if (paste.count > 0) {
        assert_near3(fluid->low, low.x, low.y, low.z, 0);
        assert_near3(fluid->high, high.x, high.y, high.z, 0);
    }
    return paste;
}

#include "effects/deposit/catches.h"

#include "effects/deposit/accounts.h"

// Particles see a level as it was at the last tick, so that their steps between ticks are alike.
#define TICK 0.125

// How many of the latest mounds are looked through for a fluid object's own.
enum { RECENT_MOUNDS = 64 };

const sp_obstacle sp_heap_obstacle = {
    .role = SP_SINK_INSIDE, .domain.kind = SP_CONE, .carrier = SP_NO_ID};

static double add_vessel(const sp_ledger *ledger, const sp_vessel *vessel, double time,
                         sp_deposit_sinks *catches) {
    const double tick = floor(time / TICK) * TICK;
    *sp_push(catches) =
        (sp_deposit_sink){&vessel->obstacle, vessel->obstacle.domain,
                          sp_account_at(ledger, vessel, tick).volume / sp_capacity_of(vessel)};
    return fmax(sp_account_steady_until(ledger, vessel, tick), tick + TICK);
}

static double add_heap(const sp_mounds *mounds, sp_id fluid, double time,
                       sp_deposit_sinks *catches) {
    const uint32_t born = sp_count_until(mounds, time);
    for (uint32_t i = born; i > 0 && born - i < RECENT_MOUNDS; i--) {
        if (mounds->items[i - 1].fluid != fluid)
            continue;
        const sp_cone *cone = &mounds->items[i - 1].cone;
        const sp_mat3 axes = {
            {cone->reach, 0, 0}, {0, 0, cone->reach}, {0, -cone->reach * cone->slope, 0}};
        *sp_push(catches) =
            (sp_deposit_sink){&sp_heap_obstacle, {SP_CONE, sp_vec3_load(cone->apex), axes, 0}, 0};
        break;
    }
    return born < mounds->count ? mounds->items[born].born : INFINITY;
}

double sp_find_catches(const sp_world *world, const sp_fluid_record *fluid, double time,
                       sp_deposit_sinks *catches) {
    const sp_scene *scene = world->scene;
    const sp_ledger *ledger = sp_ledger_at(world, time);
    const sp_outlet *outlet = sp_outlet_of(scene, fluid);
    const sp_physics *physics = sp_physics_at(fluid, time);
    double until = INFINITY;
    for (uint32_t i = physics->targets.first; i < physics->targets.end; i++) {
        const uint32_t number = outlet->targets.items[i].vessel;
        if (i == physics->targets.first || number != outlet->targets.items[i - 1].vessel)
            until = fmin(until, add_vessel(ledger, scene->effects->deposit->vessels.items[number],
                                           time, catches));
    }
    if (sp_grounding_at(scene, fluid, time).fate == SP_HEAPS)
        until = fmin(until, add_heap(&ledger->heaps.mounds, fluid->entity->id, time, catches));
    return until;
}

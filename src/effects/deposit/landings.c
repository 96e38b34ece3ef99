#include "effects/deposit/landings.h"

#include "effects/deposit/accounts.h"
#include "effects/deposit/hold.h"
#include "siteplay/deposit.h"

sp_landings sp_water_landings(const sp_world *world, double time) {
    const sp_ledger *ledger = sp_ledger_at(world, time);
    return (sp_landings){ledger->landings.items, sp_count_until(&ledger->landings, time)};
}

bool sp_deposits_water(const sp_scene *scene, double time) {
    return scene->effects->deposit->water_from <= time;
}

uint32_t sp_named_pond_count(const sp_scene *scene) {
    return scene->effects->deposit->ponds.count;
}

static const sp_vessel *pond_of(const sp_scene *scene, uint32_t pond) {
    return scene->effects->deposit->vessels.items[scene->effects->deposit->ponds.items[pond]];
}

sp_named_pond sp_named_pond_of(const sp_scene *scene, uint32_t pond) {
    const sp_vessel *vessel = pond_of(scene, pond);
    return (sp_named_pond){vessel->created, vessel->obstacle.domain.origin, &vessel->orders};
}

// The frame is still being built, and its containers are the deposit simulator's to change.
void sp_report_pond(const sp_assembly *assembly, uint32_t pond, double volume, double depth) {
    const char *name = pond_of(assembly->scene, pond)->name;
    sp_container *container = (sp_container *)sp_frame_container(assembly->frame, name);
    if (container) {
        container->volume = volume;
        container->level = depth;
    }
}

static bool find_bath(const sp_ledger *ledger, const sp_vessel *vessel, sp_vec3 point, double time,
                      sp_bath *bath) {
    const sp_hold hold = sp_hold_at(ledger->scene, vessel, time);
    if (!sp_hold_covers(&hold, point))
        return false;
    const sp_entry entry = sp_account_at(ledger, vessel, time);
    *bath = (sp_bath){sp_hold_centre(&hold, 0).y,
                      sp_hold_centre(&hold, entry.volume / sp_capacity_of(vessel)).y,
                      (entry.stuff.material ? entry.stuff.material : sp_materials)->density};
    return bath->density > 0 && point.y >= bath->floor - vessel->depth / 10;
}

static bool is_carried_by(const sp_scene *scene, const sp_vessel *vessel, sp_id object,
                          double time) {
    sp_id above = vessel->obstacle.carrier;
    while (above != SP_NO_ID &&
           (above = sp_whole_object_of(scene->entities.items[above])->id) != object)
        above = sp_pose_at(scene, scene->entities.items[above], SP_AT(time)).parent;
    return above != SP_NO_ID;
}

bool sp_bath_at(const sp_world *world, sp_id object, sp_vec3 point, double time, sp_bath *bath) {
    const sp_ledger *ledger = sp_ledger_at(world, time);
    const sp_scene *scene = world->scene;
    sp_indices vessels = {0};
    sp_vessels_at(scene, time, &vessels);
    bool found = false;
    sp_each(number, &vessels) {
        sp_bath here;
        const sp_vessel *vessel = scene->effects->deposit->vessels.items[*number];
        if (find_bath(ledger, vessel, point, time, &here) &&
            !is_carried_by(scene, vessel, object, time) && (!found || here.floor > bath->floor)) {
            *bath = here;
            found = true;
        }
    }
    sp_release(&vessels);
    return found;
}

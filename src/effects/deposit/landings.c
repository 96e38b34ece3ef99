#include "effects/deposit/landings.h"

#include "base/spare.h"
#include "effects/deposit/ledger.h"
#include "effects/deposit/posed_container.h"
#include "ground/ground.h"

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

static const sp_container_record *pond_of(const sp_scene *scene, uint32_t pond) {
    return sp_container_of(scene, scene->effects->deposit->ponds.items[pond]);
}

sp_named_pond sp_named_pond_of(const sp_scene *scene, uint32_t pond) {
    const sp_container_record *container = pond_of(scene, pond);
    return (sp_named_pond){container->created, container->obstacle.domain.origin,
                           &container->schedule.drains};
}

const sp_pond_orders *sp_pond_orders_of(const sp_scene *scene) {
    return &scene->effects->deposit->pond_orders;
}

double sp_moved_into_pond(const sp_world *world, uint32_t pond, double time) {
    return sp_account_at(sp_ledger_at(world, time), pond_of(world->scene, pond), time).volume;
}

// The frame is still being built, so the deposit simulator's containers may still be changed.
void sp_report_pond(const sp_assembly *assembly, uint32_t pond, sp_pond_report report) {
    const char *name = pond_of(assembly->scene, pond)->name;
    sp_container *container = (sp_container *)sp_frame_container(assembly->frame, name);
    if (!container)
        return;
    container->volume = report.volume;
    container->level = report.depth;
    sp_material_balance *material = &((sp_deposits *)assembly->frame->deposits)->material;
    material->supplied += report.added;
    material->placed += report.added + report.passed;
    material->dug += report.taken;
    material->removed += report.taken - report.passed;
}

static bool is_carried_by(const sp_scene *scene, const sp_container_record *container, sp_id object,
                          double time) {
    sp_id above = container->obstacle.carrier;
    while (above != SP_NO_ID &&
           (above = sp_whole_object_of(scene->entities.items[above])->id) != object)
        above = sp_pose_at(scene, scene->entities.items[above], SP_AT(time)).parent;
    return above != SP_NO_ID;
}

bool sp_container_liquid_at(const sp_world *world, sp_id object, sp_vec3 point, double time,
                            sp_container_liquid *liquid) {
    const sp_ledger *ledger = sp_ledger_at(world, time);
    const sp_scene *scene = world->scene;
    static sp_spare spare;
    sp_indices containers;
    sp_borrow(&containers, &spare);
    sp_containers_at(scene, time, &containers);
    bool found = false;
    sp_each(number, &containers) {
        const sp_container_record *container = sp_container_of(scene, *number);
        const sp_posed_container posed = sp_pose_container(scene, container, time);
        if (!sp_container_covers(&posed, point))
            continue;
        const sp_contents entry = sp_account_at(ledger, container, time);
        const sp_container_liquid here = {
            sp_container_centre(&posed, 0).y,
            sp_container_centre(&posed, fmin(entry.volume / sp_shape_volume(container), 1)).y,
            (entry.material.type ? entry.material.type : sp_material_types)->density};
        if (here.density > 0 && point.y >= here.floor - container->depth / 10 &&
            !is_carried_by(scene, container, object, time) &&
            (!found || here.floor > liquid->floor)) {
            *liquid = here;
            found = true;
        }
    }
    sp_give_back(&containers, &spare);
    return found;
}

// Material with no type is water, unless it heaps.
static double density_of(const sp_scene *scene, const sp_deposit_material *material, double time) {
    const double liquid = (material->type ? material->type : sp_material_types)->density;
    return liquid > 0 && !sp_is_loose(material->finish) ? liquid : sp_soil_at(scene, time).density;
}

double sp_cargo_mass(const sp_world *world, sp_id object, double time) {
    const sp_ledger *ledger = sp_ledger_at(world, time);
    static sp_spare spare;
    sp_indices containers;
    sp_borrow(&containers, &spare);
    sp_containers_at(world->scene, time, &containers);
    double mass = 0;
    sp_each(number, &containers) {
        const sp_container_record *container = sp_container_of(world->scene, *number);
        const sp_contents entry = sp_account_at(ledger, container, time);
        if (entry.volume > 0 && is_carried_by(world->scene, container, object, time))
            mass += entry.volume * density_of(world->scene, &entry.material, time);
    }
    sp_give_back(&containers, &spare);
    return mass;
}

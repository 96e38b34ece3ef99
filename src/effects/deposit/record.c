#include "effects/deposit/record.h"

#include "scene/clock.h"

void sp_deposit_record_open(sp_scene *scene) {
    scene->effects->deposit = sp_new_zeroed(sp_deposit_record, 1);
    scene->effects->deposit->names = sp_names_create(false);
    scene->effects->deposit->water_from = INFINITY;
}

void sp_deposit_record_close(sp_scene *scene) {
    sp_deposit_record *record = scene->effects->deposit;
    sp_each(vessel, &record->vessels) {
        sp_release(&(*vessel)->orders.drains);
        sp_release(&(*vessel)->orders.fillings);
        free(*vessel);
    }
    sp_each(feed, &record->feeds) {
        sp_release(&feed->flow);
    }
    sp_each(outlet, &record->outlets) {
        if (!*outlet)
            continue;
        sp_release(&(*outlet)->targets);
        sp_release(&(*outlet)->groundings);
        free(*outlet);
    }
    sp_release(&record->vessels);
    sp_release(&record->carried);
    sp_release(&record->ponds);
    sp_release(&record->feeds);
    sp_release(&record->outlets);
    sp_release(&record->news);
    sp_lifetimes_release(&record->lifetimes);
    sp_names_destroy(record->names);
    free(record);
}

static double end_of(const sp_scene *scene, const sp_vessel *vessel) {
    const sp_id carrier = vessel->obstacle.carrier;
    return carrier == SP_NO_ID ? INFINITY : scene->entities.items[carrier]->destroyed;
}

bool sp_vessel_exists(const sp_scene *scene, const sp_vessel *vessel, double time) {
    return vessel->created <= time && time < end_of(scene, vessel);
}

void sp_vessels_at(const sp_scene *scene, double time, sp_indices *found) {
    sp_lifetimes_at(&scene->effects->deposit->lifetimes, time, found);
    uint32_t kept = 0;
    sp_each(number, found) {
        if (sp_vessel_exists(scene, scene->effects->deposit->vessels.items[*number], time))
            found->items[kept++] = *number;
    }
    found->count = kept;
}

sp_vessel *sp_vessel_find(const sp_scene *scene, sp_slice name) {
    const uint32_t number = sp_names_find(scene->effects->deposit->names, name);
    sp_vessel *vessel =
        number == SP_NOT_FOUND ? NULL : scene->effects->deposit->vessels.items[number];
    return vessel && sp_vessel_exists(scene, vessel, scene->clock.now) ? vessel : NULL;
}

// Nobody says when a carrier is destroyed, so the list is looked through each time it has doubled.
static void note_ends(const sp_scene *scene) {
    sp_deposit_record *record = scene->effects->deposit;
    uint32_t kept = 0;
    sp_each(number, &record->carried) {
        const double end = end_of(scene, record->vessels.items[*number]);
        if (end < INFINITY)
            sp_lifetimes_end(&record->lifetimes, *number, end);
        else
            record->carried.items[kept++] = *number;
    }
    record->carried.count = kept;
    record->sweep_at = 2 * kept + 16;
}

static void measure(const sp_scene *scene, sp_vessel *vessel, const sp_entity *carrier) {
    const sp_domain *shape = &vessel->obstacle.domain;
    sp_vec3 stretch = {1, 1, 1};
    if (carrier)
        stretch = sp_pose_at(scene, carrier, SP_AT(scene->clock.now)).stretch;
    if (!(fabs(stretch.x * stretch.y * stretch.z) > 1e-18))
        stretch = (sp_vec3){1, 1, 1};
    const sp_vec3 floor =
        sp_cross(sp_stretch(shape->axes.x, stretch), sp_stretch(shape->axes.y, stretch));
    vessel->area = sp_length(floor) * (shape->kind == SP_CYLINDER ? SP_PI : 1);
    vessel->depth = fabs(sp_dot(sp_normalize(floor), sp_stretch(shape->axes.z, stretch)));
}

sp_vessel *sp_vessel_add(sp_scene *scene, sp_slice name, sp_domain shape, const sp_entity *carrier,
                         const sp_material *material) {
    sp_deposit_record *record = scene->effects->deposit;
    sp_vessel *vessel = sp_new(sp_vessel, 1);
    *vessel = (sp_vessel){.obstacle = {shape, SP_CONTAINER, carrier ? carrier->id : SP_NO_ID},
                          .name = sp_intern(scene, name),
                          .number = record->vessels.count,
                          .created = scene->clock.now,
                          .is_pond = shape.kind == SP_POINT,
                          .material = material,
                          .rained_on = INFINITY};
    measure(scene, vessel, carrier);
    if (sp_names_find(record->names, name) != SP_NOT_FOUND)
        sp_names_remove(record->names, vessel->name);
    sp_names_add(record->names, vessel->name, vessel->number);
    *sp_push(&record->vessels) = vessel;
    sp_lifetimes_begin(&record->lifetimes, vessel->created);
    if (carrier)
        *sp_push(&record->carried) = vessel->number;
    if (record->carried.count > record->sweep_at)
        note_ends(scene);
    if (vessel->is_pond)
        *sp_push(&record->ponds) = vessel->number;
    else if (material == sp_material_named("WATER"))
        sp_vessel_catch_rain(scene, vessel);
    return vessel;
}

static void announce(const sp_scene *scene, const sp_vessel *vessel, sp_news_kind kind) {
    if (!vessel->is_pond)
        *sp_push(&scene->effects->deposit->news) = (sp_news){
            scene->clock.now, kind, vessel->number, MAX(vessel->orders.fillings.count, 1) - 1};
}

void sp_vessel_drain(sp_scene *scene, sp_vessel *vessel, double rate) {
    vessel->has_flows = true;
    sp_change_now(&vessel->orders.drains, scene->clock.now)->number = rate;
    announce(scene, vessel, SP_NEW_ORDER);
}

void sp_vessel_fill(sp_scene *scene, sp_vessel *vessel, double volume, double duration) {
    *sp_push(&vessel->orders.fillings) =
        (sp_filling){scene->clock.now, sp_clock_after(scene, duration), volume};
    announce(scene, vessel, SP_NEW_FILLING);
}

void sp_vessel_catch_rain(sp_scene *scene, sp_vessel *vessel) {
    if (vessel->rained_on < INFINITY)
        return;
    vessel->rained_on = scene->clock.now;
    vessel->has_flows = true;
    announce(scene, vessel, SP_NEW_ORDER);
}

sp_outlet *sp_outlet_for(sp_scene *scene, const sp_fluid_record *fluid) {
    sp_deposit_record *record = scene->effects->deposit;
    const uint32_t number = fluid->entity->details->fluid;
    while (record->outlets.count <= number)
        *sp_push(&record->outlets) = NULL;
    if (!record->outlets.items[number]) {
        record->outlets.items[number] = sp_new_zeroed(sp_outlet, 1);
        record->outlets.items[number]->feed = SP_NOT_FOUND;
    }
    return record->outlets.items[number];
}

const sp_outlet *sp_outlet_of(const sp_scene *scene, const sp_fluid_record *fluid) {
    const uint32_t number = fluid->entity->details->fluid;
    return number < scene->effects->deposit->outlets.count
               ? scene->effects->deposit->outlets.items[number]
               : NULL;
}

sp_grounding sp_grounding_at(const sp_scene *scene, const sp_fluid_record *fluid, double time) {
    const sp_outlet *outlet = sp_outlet_of(scene, fluid);
    const uint32_t count = outlet ? sp_count_until(&outlet->groundings, time) : 0;
    return count > 0 ? outlet->groundings.items[count - 1] : (sp_grounding){0};
}

uint32_t sp_feed_add(sp_scene *scene, const sp_fluid_record *fluid, uint32_t into, uint32_t from) {
    if (from != SP_NO_VESSEL)
        scene->effects->deposit->vessels.items[from]->has_flows = true;
    *sp_push(&scene->effects->deposit->feeds) =
        (sp_feed){.fluid = fluid, .into = into, .from = from, .ended = INFINITY};
    return scene->effects->deposit->feeds.count - 1;
}

void sp_feed_set(sp_scene *scene, uint32_t feed, double flow) {
    sp_changes *flows = &scene->effects->deposit->feeds.items[feed].flow;
    if (sp_number_at(flows, scene->clock.now, 0) == flow)
        return;
    sp_change_now(flows, scene->clock.now)->number = flow;
    *sp_push(&scene->effects->deposit->news) = (sp_news){scene->clock.now, SP_NEW_FLOW, feed, 0};
}

void sp_set_flow(sp_scene *scene, const sp_fluid_record *fluid, double flow) {
    sp_outlet *outlet = sp_outlet_for(scene, fluid);
    outlet->flow = flow;
    if (outlet->feed == SP_NOT_FOUND)
        outlet->feed = sp_feed_add(scene, fluid, SP_NO_VESSEL, SP_NO_VESSEL);
    sp_feed_set(scene, outlet->feed, outlet->pours > 0 ? 0 : flow);
}

static bool is_spent(const sp_scene *scene, const sp_fluid_record *fluid, sp_target target) {
    const sp_deposit_record *record = scene->effects->deposit;
    const double now = scene->clock.now;
    return !sp_vessel_exists(scene, record->vessels.items[target.vessel], now) ||
           (target.pour != SP_NOT_FOUND &&
            record->feeds.items[target.pour].ended + fluid->birth.life < now);
}

// Earlier rules keep their range, so the targets that are still of use are copied to a new one.
static void drop_spent_targets(const sp_scene *scene, const sp_fluid_record *fluid,
                               sp_outlet *outlet, sp_index_range *range) {
    uint32_t spent = 0;
    for (uint32_t i = range->first; i < range->end; i++)
        spent += is_spent(scene, fluid, outlet->targets.items[i]);
    if (2 * spent <= range->end - range->first)
        return;
    for (uint32_t i = range->first; i < range->end; i++) {
        const sp_target target = outlet->targets.items[i];
        if (!is_spent(scene, fluid, target))
            *sp_push(&outlet->targets) = target;
    }
    *range = (sp_index_range){range->end, outlet->targets.count};
}

void sp_add_target(sp_scene *scene, sp_fluid_record *fluid, sp_target target) {
    sp_outlet *outlet = sp_outlet_for(scene, fluid);
    scene->effects->deposit->vessels.items[target.vessel]->has_flows = true;
    const sp_index_range had = sp_last(&fluid->physics)->targets;
    for (uint32_t i = had.first; i < had.end; i++)
        if (outlet->targets.items[i].vessel == target.vessel &&
            outlet->targets.items[i].pour == SP_NOT_FOUND)
            return;
    sp_index_range *range = &sp_new_physics(scene, fluid)->targets;
    drop_spent_targets(scene, fluid, outlet, range);
    *sp_push(&outlet->targets) = target;
    range->end = outlet->targets.count;
}

void sp_set_grounding(sp_scene *scene, sp_fluid_record *fluid, sp_fate fate, double repose) {
    sp_outlet *outlet = sp_outlet_for(scene, fluid);
    *sp_push(&outlet->groundings) = (sp_grounding){scene->clock.now, fate, repose};
    sp_new_physics(scene, fluid)->ground_deposit = fate != SP_VANISHES;
}

#include "effects/deposit/truck_load.h"

// The first container on the object's bed, or else the first on any part of the object.
static sp_container_record *container_on(const sp_scene *scene, const sp_entity *object) {
    const sp_entity *bed = sp_named_part(object, sp_slice_of("bed"));
    sp_container_record *found = NULL;
    bool on_bed = false;
    for (sp_container_record *container = sp_first_carried(scene, object); container;
         container = sp_next_carried(scene, container)) {
        const bool also_on_bed = bed && container->obstacle.carrier == bed->id;
        if (container->unlisted || (on_bed && !also_on_bed))
            continue;
        found = container;
        on_bed = also_on_bed;
    }
    return found;
}

// A container on an object, or else on whatever is attached to the object or to its parts.
static sp_container_record *container_carried_by(const sp_scene *scene, const sp_entity *object) {
    sp_container_record *found = container_on(scene, object);
    for (const sp_entity *child = object->live->first_child; child && !found;
         child = child->live->next_sibling)
        found = container_carried_by(scene, child);
    for (uint32_t i = 0; object->details && i < object->details->parts.count && !found; i++)
        found = container_carried_by(scene, object->details->parts.items[i]);
    return found;
}

sp_container_record *sp_load_of(const sp_scene *scene, const sp_entity *truck) {
    SP_AUTOFREE char *name = sp_format("%s.load", truck->name);
    sp_container_record *named = sp_container_find(scene, sp_slice_of(name));
    return named && !named->is_pond && !named->earthwork ? named
                                                         : container_carried_by(scene, truck);
}

// The CAPACITY of an object's class, or infinity.
static double stated_capacity(const sp_scene *scene, const sp_entity *truck) {
    const sp_deposit_record *record = scene->effects->deposit;
    const sp_class *class = sp_class_at(scene, truck, scene->clock.now);
    const size_t number = class ? (size_t)(class - scene->classes.items) : SIZE_MAX;
    return number < record->capacities.count ? record->capacities.items[number] : INFINITY;
}

void sp_rate_load(sp_scene *scene, sp_container_record *load, const sp_entity *truck, bool hidden) {
    const double stated = stated_capacity(scene, truck);
    const double shape = sp_shape_volume(load);
    const double limit = load->is_automatic ? stated : fmin(stated, shape);
    sp_container_rate(scene, load,
                      (sp_container_rating){.limit = limit,
                                            .full = limit < INFINITY ? fmax(limit, shape) : shape,
                                            .hidden = hidden});
}

// The truck that a DIG or a CAPACITY has made a container the load of, or NULL.
static const sp_entity *truck_of(const sp_scene *scene, const sp_container_record *container) {
    const sp_id carrier = container->obstacle.carrier;
    const sp_entity *below = carrier == SP_NO_ID ? NULL : scene->entities.items[carrier];
    const sp_entity *truck = container->dug_truck;
    while (below && !truck) {
        const sp_entity *object = sp_whole_object_of(below);
        if (stated_capacity(scene, object) < INFINITY && sp_load_of(scene, object) == container)
            truck = object;
        below = object->live->parent;
    }
    return truck && truck->live ? truck : NULL;
}

void sp_apply_capacity(sp_scene *scene, sp_container_record *container) {
    const sp_entity *truck = truck_of(scene, container);
    if (truck)
        sp_rate_load(scene, container, truck, sp_rating_at(container, scene->clock.now).hidden);
}

// Records what a load spills if its truck's CAPACITY has fallen, so that the spill is a finding.
static void add_excess(sp_scene *scene, const sp_container_record *load) {
    const sp_entity *truck = truck_of(scene, load);
    const double capacity = truck ? stated_capacity(scene, truck) : INFINITY;
    if (capacity >= sp_rating_at(load, scene->clock.now).limit)
        return;
    const uint32_t excess = sp_discharge_add(scene, (sp_discharge){.kind = SP_EXCESS,
                                                                   .into = load->number,
                                                                   .from = SP_NO_CONTAINER,
                                                                   .volume = capacity,
                                                                   .subject = truck->id});
    sp_discharge_check(scene, excess);
    sp_discharge_finish(scene, excess);
}

void sp_set_class_capacity(sp_scene *scene, uint32_t class, double capacity) {
    sp_deposit_record *record = scene->effects->deposit;
    while (record->capacities.count <= class)
        *sp_push(&record->capacities) = INFINITY;
    record->capacities.items[class] = capacity;
    sp_indices existing = {0};
    sp_containers_at(scene, scene->clock.now, &existing);
    sp_each(number, &existing) {
        add_excess(scene, sp_container_of(scene, *number));
        sp_apply_capacity(scene, sp_container_of(scene, *number));
    }
    sp_release(&existing);
}

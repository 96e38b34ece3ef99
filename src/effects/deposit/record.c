#include "effects/deposit/record.h"

#include "scene/clock.h"

void sp_deposit_record_open(sp_scene *scene) {
    scene->effects->deposit = sp_new_zeroed(sp_deposit_record, 1);
    scene->effects->deposit->names = sp_names_create(false);
    scene->effects->deposit->water_from = INFINITY;
}

void sp_deposit_record_close(sp_scene *scene) {
    sp_deposit_record *record = scene->effects->deposit;
    sp_each(container, &record->containers) {
        sp_release(&(*container)->schedule.drains);
        sp_release(&(*container)->schedule.fillings);
        free(*container);
    }
    sp_each(discharge, &record->discharges) {
        sp_release(&discharge->flow);
    }
    sp_each(source, &record->sources) {
        if (!*source)
            continue;
        sp_release(&(*source)->targets);
        sp_release(&(*source)->settings);
        free(*source);
    }
    sp_release(&record->containers);
    sp_release(&record->carried);
    sp_release(&record->ponds);
    sp_release(&record->discharges);
    sp_release(&record->sources);
    sp_release(&record->inputs);
    sp_lifetimes_release(&record->lifetimes);
    sp_names_destroy(record->names);
    free(record);
}

static double end_of(const sp_scene *scene, const sp_container_record *container) {
    const sp_id carrier = container->obstacle.carrier;
    return carrier == SP_NO_ID ? INFINITY : scene->entities.items[carrier]->destroyed;
}

bool sp_container_exists(const sp_scene *scene, const sp_container_record *container, double time) {
    return container->created <= time && time < end_of(scene, container);
}

void sp_containers_at(const sp_scene *scene, double time, sp_indices *found) {
    sp_lifetimes_at(&scene->effects->deposit->lifetimes, time, found);
    uint32_t kept = 0;
    sp_each(number, found) {
        if (sp_container_exists(scene, sp_container_of(scene, *number), time))
            found->items[kept++] = *number;
    }
    found->count = kept;
}

sp_container_record *sp_container_find(const sp_scene *scene, sp_slice name) {
    const uint32_t number = sp_names_find(scene->effects->deposit->names, name);
    sp_container_record *container = number == SP_NOT_FOUND ? NULL : sp_container_of(scene, number);
    return container && sp_container_exists(scene, container, scene->clock.now) ? container : NULL;
}

// No callback tells of a carrier's destruction, so `carried` is swept each time it has doubled.
static void note_ends(const sp_scene *scene) {
    sp_deposit_record *record = scene->effects->deposit;
    uint32_t kept = 0;
    sp_each(number, &record->carried) {
        const double end = end_of(scene, record->containers.items[*number]);
        if (end < INFINITY)
            sp_lifetimes_end(&record->lifetimes, *number, end);
        else
            record->carried.items[kept++] = *number;
    }
    record->carried.count = kept;
    record->sweep_at = 2 * kept + 16;
}

static void measure(const sp_scene *scene, sp_container_record *container,
                    const sp_entity *carrier) {
    const sp_domain *shape = &container->obstacle.domain;
    sp_vec3 stretch = {1, 1, 1};
    if (carrier)
        stretch = sp_pose_at(scene, carrier, SP_AT(scene->clock.now)).stretch;
    if (!(fabs(stretch.x * stretch.y * stretch.z) > 1e-18))
        stretch = (sp_vec3){1, 1, 1};
    const sp_vec3 floor =
        sp_cross(sp_stretch(shape->axes.x, stretch), sp_stretch(shape->axes.y, stretch));
    container->area = sp_length(floor) * (shape->kind == SP_CYLINDER ? SP_PI : 1);
    container->depth = fabs(sp_dot(sp_normalize(floor), sp_stretch(shape->axes.z, stretch)));
}

sp_container_record *sp_container_add(sp_scene *scene, sp_slice name, sp_domain shape,
                                      const sp_entity *carrier, const sp_material_type *type) {
    sp_deposit_record *record = scene->effects->deposit;
    sp_container_record *container = sp_new(sp_container_record, 1);
    *container =
        (sp_container_record){.obstacle = {shape, SP_CONTAINER, carrier ? carrier->id : SP_NO_ID},
                              .name = sp_intern(scene, name),
                              .number = record->containers.count,
                              .created = scene->clock.now,
                              .is_pond = shape.kind == SP_POINT,
                              .material_type = type,
                              .rained_on = INFINITY};
    measure(scene, container, carrier);
    if (sp_names_find(record->names, name) != SP_NOT_FOUND)
        sp_names_remove(record->names, container->name);
    sp_names_add(record->names, container->name, container->number);
    *sp_push(&record->containers) = container;
    sp_lifetimes_begin(&record->lifetimes, container->created);
    if (carrier)
        *sp_push(&record->carried) = container->number;
    if (record->carried.count > record->sweep_at)
        note_ends(scene);
    if (container->is_pond)
        *sp_push(&record->ponds) = container->number;
    else if (type == sp_material_type_named("WATER"))
        sp_container_collect_rain(scene, container);
    return container;
}

static void add_input(const sp_scene *scene, const sp_container_record *container,
                      sp_ledger_input_kind kind) {
    if (!container->is_pond)
        *sp_push(&scene->effects->deposit->inputs) =
            (sp_ledger_input){scene->clock.now, kind, container->number,
                              MAX(container->schedule.fillings.count, 1) - 1};
}

void sp_container_drain(sp_scene *scene, sp_container_record *container, double rate) {
    container->has_flows = true;
    sp_change_now(&container->schedule.drains, scene->clock.now)->number = rate;
    add_input(scene, container, SP_RATE_CHANGED);
}

void sp_container_fill(sp_scene *scene, sp_container_record *container, double volume,
                       double duration) {
    *sp_push(&container->schedule.fillings) =
        (sp_filling){scene->clock.now, sp_clock_after(scene, duration), volume};
    add_input(scene, container, SP_FILL_STARTED);
}

void sp_container_collect_rain(sp_scene *scene, sp_container_record *container) {
    if (container->rained_on < INFINITY)
        return;
    container->rained_on = scene->clock.now;
    container->has_flows = true;
    add_input(scene, container, SP_RATE_CHANGED);
}

sp_deposit_source *sp_deposit_source_for(sp_scene *scene, const sp_fluid_record *fluid) {
    sp_deposit_record *record = scene->effects->deposit;
    const uint32_t number = fluid->entity->details->fluid;
    while (record->sources.count <= number)
        *sp_push(&record->sources) = NULL;
    if (!record->sources.items[number]) {
        record->sources.items[number] = sp_new_zeroed(sp_deposit_source, 1);
        record->sources.items[number]->discharge = SP_NOT_FOUND;
    }
    return record->sources.items[number];
}

const sp_deposit_source *sp_deposit_source_of(const sp_scene *scene, const sp_fluid_record *fluid) {
    const sp_deposit_record *record = scene->effects->deposit;
    const uint32_t number = fluid->entity->details->fluid;
    return number < record->sources.count ? record->sources.items[number] : NULL;
}

sp_deposit_setting sp_deposit_setting_at(const sp_scene *scene, const sp_fluid_record *fluid,
                                         double time) {
    const sp_deposit_source *source = sp_deposit_source_of(scene, fluid);
    const uint32_t count = source ? sp_count_until(&source->settings, time) : 0;
    return count > 0 ? source->settings.items[count - 1] : (sp_deposit_setting){0};
}

uint32_t sp_discharge_add(sp_scene *scene, const sp_fluid_record *fluid, uint32_t into,
                          uint32_t from) {
    if (from != SP_NO_CONTAINER)
        sp_container_of(scene, from)->has_flows = true;
    *sp_push(&scene->effects->deposit->discharges) =
        (sp_discharge){.fluid = fluid, .into = into, .from = from, .ended = INFINITY};
    return scene->effects->deposit->discharges.count - 1;
}

void sp_discharge_set(sp_scene *scene, uint32_t discharge, double flow) {
    sp_changes *flows = &sp_discharge_of(scene, discharge)->flow;
    if (sp_number_at(flows, scene->clock.now, 0) == flow)
        return;
    sp_change_now(flows, scene->clock.now)->number = flow;
    *sp_push(&scene->effects->deposit->inputs) =
        (sp_ledger_input){scene->clock.now, SP_FLOW_CHANGED, discharge, 0};
}

void sp_set_flow(sp_scene *scene, const sp_fluid_record *fluid, double flow) {
    sp_deposit_source *source = sp_deposit_source_for(scene, fluid);
    source->flow = flow;
    if (source->discharge == SP_NOT_FOUND)
        source->discharge = sp_discharge_add(scene, fluid, SP_NO_CONTAINER, SP_NO_CONTAINER);
    sp_discharge_set(scene, source->discharge, source->pours > 0 ? 0 : flow);
}

static bool is_spent(const sp_scene *scene, const sp_fluid_record *fluid,
                     sp_deposit_target target) {
    const double now = scene->clock.now;
    return !sp_container_exists(scene, sp_container_of(scene, target.container), now) ||
           (target.pour != SP_NOT_FOUND &&
            sp_discharge_of(scene, target.pour)->ended + fluid->birth.life < now);
}

// Earlier physics keep their range, so the targets that are still in use are copied to a new range.
static void drop_spent_targets(const sp_scene *scene, const sp_fluid_record *fluid,
                               sp_deposit_source *source, sp_index_range *range) {
    uint32_t spent = 0;
    for (uint32_t i = range->first; i < range->end; i++)
        spent += is_spent(scene, fluid, source->targets.items[i]);
    if (2 * spent <= range->end - range->first)
        return;
    for (uint32_t i = range->first; i < range->end; i++) {
        const sp_deposit_target target = source->targets.items[i];
        if (!is_spent(scene, fluid, target))
            *sp_push(&source->targets) = target;
    }
    *range = (sp_index_range){range->end, source->targets.count};
}

bool sp_has_target(const sp_deposit_source *source, const sp_physics *physics, uint32_t container) {
    for (uint32_t i = physics->targets.first; i < physics->targets.end; i++)
        if (source->targets.items[i].container == container &&
            source->targets.items[i].pour == SP_NOT_FOUND)
            return true;
    return false;
}

void sp_add_target(sp_scene *scene, sp_fluid_record *fluid, sp_deposit_target target) {
    sp_deposit_source *source = sp_deposit_source_for(scene, fluid);
    sp_container_of(scene, target.container)->has_flows = true;
    if (sp_has_target(source, sp_last(&fluid->physics), target.container))
        return;
    sp_index_range *range = &sp_new_physics(scene, fluid)->targets;
    drop_spent_targets(scene, fluid, source, range);
    *sp_push(&source->targets) = target;
    range->end = source->targets.count;
}

void sp_set_deposit_mode(sp_scene *scene, sp_fluid_record *fluid, sp_deposit_mode mode,
                         double repose) {
    sp_deposit_source *source = sp_deposit_source_for(scene, fluid);
    *sp_push(&source->settings) = (sp_deposit_setting){scene->clock.now, mode, repose};
    sp_new_physics(scene, fluid)->ground_deposit = mode != SP_VANISHES;
}

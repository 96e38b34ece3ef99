#include "effects/machines/loads.h"

#include "effects/deposit/ledger.h"

enum { PASSES = 5 }; // that fill a truck

#define DEFAULT_LOAD 12.0 // m³, of a truck whose bed is not known

// False unless the model has a `bed` with a point `load` in the middle of its floor.
static bool measure_bed(const sp_scene *scene, const sp_entity *truck, sp_domain *shape) {
    const sp_class *class = sp_class_at(scene, truck, scene->clock.now);
    const int bed_node = class ? sp_find_node(class->model, sp_slice_of("bed")) : -1;
    const int load_node = class ? sp_find_node(class->model, sp_slice_of("load")) : -1;
    if (bed_node <= 0 || load_node <= 0)
        return false;
    const sp_part *bed = &class->model->parts[bed_node];
    const sp_vec3 floor =
        sp_subtract(sp_vec3_load(class->model->parts[load_node].pivot), sp_vec3_load(bed->pivot));
    const sp_vec3 half = {0.78 * (floor.x - bed->low[0]), 0, 0.44 * (bed->high[2] - bed->low[2])};
    const double depth = 0.66 * (bed->high[1] - floor.y);
    *shape =
        sp_upright_box(sp_subtract(floor, half), sp_add(floor, (sp_vec3){half.x, depth, half.z}));
    return half.x > 0 && half.z > 0 && depth > 0;
}

// Whether the trace shows a load of its own, as a model or as a container.
static bool has_own_load(const sp_scene *scene, const sp_entity *truck) {
    const sp_entity *load = sp_named_part(truck, sp_slice_of("load"));
    for (const sp_entity *child = load ? load->live->first_child : NULL; child;
         child = child->live->next_sibling)
        if (child->kind == SP_SOLID)
            return true;
    sp_each(number, &scene->effects->deposit->carried) {
        const sp_id carrier = sp_container_of(scene, *number)->obstacle.carrier;
        if (sp_whole_object_of(scene->entities.items[carrier]) == truck)
            return true;
    }
    return false;
}

static sp_container_record *bed_of(sp_scene *scene, sp_entity *truck, bool make) {
    SP_AUTOFREE char *name = sp_format("%s.load", truck->name);
    sp_container_record *bed = sp_container_find(scene, sp_slice_of(name));
    sp_domain shape;
    if (bed || !make || !measure_bed(scene, truck, &shape) || has_own_load(scene, truck))
        return bed && !bed->is_pond ? bed : NULL;
    return sp_container_add(scene, sp_slice_of(name), shape,
                            sp_scene_part(scene, truck, sp_slice_of("bed")),
                            sp_material_type_named("DIRT"));
}

// The name contains '\n', so it cannot clash with a container named in the trace.
static sp_container_record *bucket_of(sp_scene *scene, sp_entity *excavator,
                                      const sp_domain *shape) {
    SP_AUTOFREE char *name = sp_format("%s\nbucket", excavator->name);
    sp_container_record *bucket = sp_container_find(scene, sp_slice_of(name));
    if (bucket || !sp_domain_has_extent(shape))
        return bucket;
    bucket = sp_container_add(scene, sp_slice_of(name), *shape,
                              sp_scene_part(scene, excavator, sp_slice_of("bucket")),
                              sp_material_type_named("DIRT"));
    bucket->unlisted = true;
    return bucket;
}

// The volume that a container was last filled to.
static double load_in(const sp_container_record *bed) {
    const sp_volume_schedule *schedule = &bed->schedule;
    return schedule->fillings.count > 0
               ? fmin(sp_last(&schedule->fillings)->volume, sp_capacity_of(bed))
               : 0;
}

static bool is_being_filled(const sp_scene *scene, const sp_container_record *bed) {
    return bed->schedule.fillings.count > 0 &&
           sp_last(&bed->schedule.fillings)->end > scene->clock.now;
}

// Makes `load_in` right for a bed whose recorded fillings do not give its contents.
static void sync_with_ledger(sp_scene *scene, sp_container_record *bed) {
    sp_container_fill(scene, bed, sp_container_volume_now(scene, bed), 0);
}

sp_transfer sp_plan_loading(sp_scene *scene, sp_entity *excavator, const sp_domain *bucket,
                            sp_entity *truck, double volume) {
    sp_transfer transfer = {.bucket = bucket_of(scene, excavator, bucket),
                            .bed = bed_of(scene, truck, true)};
    if (transfer.bed && transfer.bed->has_flows && !is_being_filled(scene, transfer.bed))
        sync_with_ledger(scene, transfer.bed);
    const double capacity = transfer.bed ? sp_capacity_of(transfer.bed) : DEFAULT_LOAD;
    transfer.volume = transfer.bed_change = isnan(volume) ? capacity / PASSES : volume;
    return transfer;
}

sp_transfer sp_plan_tipping(sp_scene *scene, sp_entity *truck, double volume) {
    sp_transfer transfer = {.bed = bed_of(scene, truck, false)};
    if (transfer.bed && (transfer.bed->has_flows || is_being_filled(scene, transfer.bed)))
        sync_with_ledger(scene, transfer.bed);
    if (transfer.bed)
        transfer.volume = fmin(volume, load_in(transfer.bed));
    else
        transfer.volume = isnan(volume) ? DEFAULT_LOAD : volume;
    transfer.bed_change = -transfer.volume;
    return transfer;
}

void sp_transfer_add_discharge(sp_scene *scene, sp_transfer *transfer,
                               const sp_fluid_record *dirt) {
    const sp_deposit_source *source = dirt ? sp_deposit_source_of(scene, dirt) : NULL;
    transfer->discharge = source && source->flow == 0 && transfer->duration > 0
                              ? sp_discharge_add(scene, dirt, SP_NO_CONTAINER, SP_NO_CONTAINER)
                              : SP_NOT_FOUND;
}

void sp_transfer_scoop(sp_scene *scene, const sp_transfer *transfer, double duration) {
    if (transfer->bucket)
        sp_container_fill(scene, transfer->bucket, sp_capacity_of(transfer->bucket), duration);
}

static void change_load(sp_scene *scene, sp_container_record *bed, double change, double duration) {
    if (bed)
        sp_container_fill(scene, bed, CLAMP(load_in(bed) + change, 0, sp_capacity_of(bed)),
                          duration);
}

// Each start records a filling for all that is left, and an early stop takes the rest back.
void sp_transfer_run(sp_scene *scene, sp_transfer *transfer, bool running) {
    if (transfer->running == running)
        return;
    const double now = scene->clock.now;
    transfer->running = running;
    if (transfer->discharge != SP_NOT_FOUND)
        sp_discharge_set(scene, transfer->discharge,
                         running ? transfer->volume / transfer->duration : 0);
    if (running) {
        const double duration = transfer->left * transfer->duration;
        transfer->since = now;
        if (transfer->bed && transfer->left == 1)
            transfer->bed_change =
                fmin(transfer->bed_change, sp_capacity_of(transfer->bed) - load_in(transfer->bed));
        change_load(scene, transfer->bed, transfer->left * transfer->bed_change, duration);
        change_load(scene, transfer->bucket, -INFINITY, duration);
    } else if (transfer->left * transfer->duration > now - transfer->since + 2 * SP_TICK) {
        transfer->left -= (now - transfer->since) / transfer->duration;
        change_load(scene, transfer->bed, -transfer->left * transfer->bed_change, 0);
        if (transfer->bucket)
            change_load(scene, transfer->bucket, transfer->left * sp_capacity_of(transfer->bucket),
                        0);
    }
}

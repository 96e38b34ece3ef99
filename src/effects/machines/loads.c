#include "effects/machines/loads.h"

#include "effects/deposit/truck_load.h"
#include "scene/motion_checker.h"

enum { PASSES = 5 }; // that fill a truck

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

// Whether the trace shows the load as a model of its own.
static bool has_load_model(const sp_entity *truck) {
    const sp_entity *load = sp_named_part(truck, sp_slice_of("load"));
    for (const sp_entity *child = load ? load->live->first_child : NULL; child;
         child = child->live->next_sibling)
        if (child->kind == SP_SOLID)
            return true;
    return false;
}

// A model with no bed to measure gets a box of the nominal load, which is never drawn.
static sp_container_record *add_load(sp_scene *scene, sp_entity *truck, const sp_domain *bed) {
    SP_AUTOFREE char *name = sp_format("%s.load", truck->name);
    SP_AUTOFREE char *spare_name = sp_format("%s:load", truck->name);
    const sp_domain box =
        sp_upright_box((sp_vec3){-2, 0, -1}, (sp_vec3){2, SP_NOMINAL_LOAD / 8, 1});
    sp_container_record *load = sp_container_add(
        scene, sp_slice_of(sp_container_find(scene, sp_slice_of(name)) ? spare_name : name),
        bed ? *bed : box, bed ? sp_scene_part(scene, truck, sp_slice_of("bed")) : truck,
        sp_material_type_named("DIRT"));
    load->is_automatic = true;
    return load;
}

// The container that a pass goes into. NULL if the truck is only an aim for dirt that is deposited.
static sp_container_record *load_to_fill(sp_scene *scene, sp_entity *truck,
                                         const sp_fluid_record *dirt) {
    const sp_physics *physics = dirt ? sp_last(&dirt->physics) : NULL;
    const bool deposits =
        physics && (physics->ground_deposit || physics->targets.first < physics->targets.end);
    sp_domain shape;
    const bool has_bed = measure_bed(scene, truck, &shape);
    sp_container_record *load = sp_load_of(scene, truck);
    if (!load && (has_bed || !deposits))
        load = add_load(scene, truck, has_bed ? &shape : NULL);
    if (load)
        sp_rate_load(scene, load, truck, load->is_automatic && (!has_bed || has_load_model(truck)));
    return load;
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

sp_transfer sp_plan_loading(sp_scene *scene, sp_entity *excavator, const sp_domain *bucket,
                            sp_entity *truck, double volume) {
    return (sp_transfer){.truck = truck,
                         .bucket = bucket_of(scene, excavator, bucket),
                         .loads = true,
                         .volume = volume};
}

sp_transfer sp_plan_tipping(sp_scene *scene, sp_entity *truck, double volume) {
    (void)scene;
    return (sp_transfer){.truck = truck, .volume = volume};
}

// The dirt's particles carry a transfer unless SETFLOW has given them a flow of their own.
static const sp_fluid_record *carrier_of(const sp_scene *scene, const sp_fluid_record *dirt) {
    const sp_deposit_source *source = dirt ? sp_deposit_source_of(scene, dirt) : NULL;
    return source && source->flow > 0 ? NULL : dirt;
}

static void note_pass(sp_scene *scene, sp_container_record *load, const sp_transfer *transfer) {
    load->dug_truck = transfer->truck;
    *sp_push(&load->passes) = transfer->pouring;
    if (sp_rating_at(load, scene->clock.now).limit < INFINITY)
        sp_discharge_check(scene, transfer->pouring);
}

// Makes a discharge take from the ground: from a pass's cut, or else at its site.
static void draw_on_ground(sp_scene *scene, const sp_transfer *transfer, sp_discharge *discharge) {
    discharge->from = transfer->earthwork ? transfer->earthwork->number : SP_NO_CONTAINER;
    discharge->digs = !transfer->earthwork && transfer->site;
    discharge->nominal = !transfer->earthwork && discharge->kind == SP_TRANSFER;
    if (discharge->digs)
        discharge->site = transfer->site;
    else if (transfer->earthwork)
        discharge->place = sp_keep_place(scene, transfer->place.from, transfer->place.stages);
}

static void add_loading(sp_scene *scene, sp_transfer *transfer, const sp_fluid_record *dirt,
                        sp_discharge pouring) {
    const double now = scene->clock.now;
    sp_container_record *load = load_to_fill(scene, transfer->truck, dirt);
    const double capacity = load ? sp_capacity_at(load, now) : SP_NOMINAL_LOAD;
    pouring.volume = isnan(transfer->volume) ? capacity / PASSES : transfer->volume;
    if (transfer->bucket) {
        sp_container_rate(scene, transfer->bucket,
                          (sp_container_rating){.limit = INFINITY, .full = pouring.volume});
        pouring.from = transfer->bucket->number;
        sp_discharge scooping = {.kind = SP_TOP_UP,
                                 .into = pouring.from,
                                 .subject = transfer->truck->id,
                                 .volume = pouring.volume};
        draw_on_ground(scene, transfer, &scooping);
        transfer->scooping = sp_discharge_add(scene, scooping);
    } else {
        draw_on_ground(scene, transfer, &pouring);
    }
    if (load) {
        pouring.fluid = NULL;
        pouring.into = load->number;
    }
    transfer->pouring = sp_discharge_add(scene, pouring);
    scene->effects->deposit->has_dug = true;
    if (transfer->earthwork)
        sp_discharge_check(scene, transfer->bucket ? transfer->scooping : transfer->pouring);
    if (transfer->bucket) {
        transfer->bucket->scooping = transfer->scooping;
        transfer->bucket->unloading = transfer->pouring;
    }
    if (load)
        note_pass(scene, load, transfer);
}

// Every pass into a load that lacks only rounding of its end counts as part of the load.
static void finish_passes(sp_scene *scene, sp_container_record *load) {
    uint32_t kept = 0;
    sp_each(pass, &load->passes) {
        if (sp_discharge_is_nearly_done(scene, *pass))
            sp_discharge_finish(scene, *pass);
        if (sp_discharge_of(scene, *pass)->ended == INFINITY)
            load->passes.items[kept++] = *pass;
    }
    load->passes.count = kept;
}

// A DIG or a FILL states the load, even as 0, so the truck then tips no nominal load.
static void add_tipping(sp_scene *scene, sp_transfer *transfer, sp_discharge pouring) {
    sp_container_record *load = sp_load_of(scene, transfer->truck);
    const bool stated = load && (load->dug_truck || load->schedule.fillings.count > 0);
    if (load) {
        finish_passes(scene, load);
        sp_container_stop_filling(scene, load);
        pouring.from = load->number;
    }
    pouring.volume = isnan(transfer->volume) ? INFINITY : transfer->volume;
    pouring.nominal = !stated;
    pouring.tips = true;
    pouring.is_unexpected = !stated && scene->effects->deposit->has_dug;
    if (transfer->earthwork) {
        pouring.into = transfer->earthwork->number;
        pouring.place = sp_keep_place(scene, transfer->place.from, transfer->place.stages);
    }
    transfer->pouring = sp_discharge_add(scene, pouring);
    if (pouring.is_unexpected || transfer->earthwork)
        sp_discharge_check(scene, transfer->pouring);
}

void sp_transfer_add_discharge(sp_scene *scene, sp_transfer *transfer,
                               const sp_fluid_record *dirt) {
    const double slack = sp_end_tolerance(scene, transfer->cycle_duration) - transfer->cycle_rest;
    const sp_discharge pouring = {.kind = SP_TRANSFER,
                                  .fluid = carrier_of(scene, dirt),
                                  .into = SP_NO_CONTAINER,
                                  .from = SP_NO_CONTAINER,
                                  .rounding =
                                      transfer->duration > 0 ? slack / transfer->duration : 0,
                                  .subject = transfer->truck->id};
    transfer->scooping = SP_NOT_FOUND;
    if (transfer->loads)
        add_loading(scene, transfer, dirt, pouring);
    else
        add_tipping(scene, transfer, pouring);
}

void sp_transfer_scoop(sp_scene *scene, const sp_transfer *transfer, double duration) {
    if (transfer->scooping != SP_NOT_FOUND)
        sp_discharge_over(scene, transfer->scooping, duration);
}

void sp_transfer_pause_scoop(sp_scene *scene, sp_transfer *transfer, bool paused) {
    if (paused && transfer->scooping != SP_NOT_FOUND) {
        transfer->scoop_rest += sp_discharge_interrupt(scene, transfer->scooping);
    } else if (transfer->scoop_rest > 0) {
        sp_transfer_scoop(scene, transfer, transfer->scoop_rest);
        transfer->scoop_rest = 0;
    }
}

void sp_transfer_run(sp_scene *scene, const sp_transfer *transfer, bool running) {
    if (running ? transfer->duration == 0 : sp_discharge_is_nearly_done(scene, transfer->pouring))
        sp_discharge_finish(scene, transfer->pouring);
    else
        sp_discharge_set(scene, transfer->pouring, running ? 1 / transfer->duration : 0);
}

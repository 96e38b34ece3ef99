// The deposit effect: containers and heaps, which materials land in and pile up on.
//
// Statements (statements.c) record containers, discharges from fluid objects, and where material
// may land (record.c). The ledger (ledger.h) derives each container's contents through time, the
// ground with its heaps, and the water that reaches the ground (landings.c). Invisible particles
// (tracers.c) tell the ledger where each discharge lands. This file adds the containers and the
// balance to a frame, with meshes (meshes.c), and gives visible particles the levels to land on.
#include "base/random.h"
#include "effects/deposit/findings.h"
#include "effects/deposit/ledger.h"
#include "effects/deposit/meshes.h"
#include "siteplay/siteplay.h"

// Particles see a level as it was at the last tick, so that their steps between ticks are alike.
#define TICK 0.125

typedef struct deposit_simulator {
    sp_simulator base;
    sp_deposits deposits;
    bool has_moved, has_heaped; // by the frame's time
    SP_ARRAY(sp_container) containers;
    sp_indices existing;
    sp_mesh_cache meshes;
} deposit_simulator;

static double add_container_sink(const sp_ledger *ledger, const sp_container_record *container,
                                 double time, sp_deposit_sinks *sinks) {
    const double tick = floor(time / TICK) * TICK;
    *sp_push(sinks) = (sp_deposit_sink){
        &container->obstacle, container->obstacle.domain,
        fmin(sp_account_at(ledger, container, tick).volume / sp_shape_volume(container), 1)};
    return fmax(sp_account_steady_until(ledger, container, tick), tick + TICK);
}

// Lists what a fluid object's particles land on: its containers' contents.
static double find_sinks(const sp_world *world, const sp_fluid_record *fluid, double time,
                         const sp_extent *reach, sp_deposit_sinks *sinks) {
    const sp_scene *scene = world->scene;
    const sp_ledger *ledger = sp_ledger_at(world, time);
    const sp_deposit_source *source = sp_deposit_source_of(scene, fluid);
    const sp_physics *physics = sp_physics_at(fluid, time);
    double until = INFINITY;
    for (uint32_t i = physics->targets.first; i < physics->targets.end; i++) {
        if (sp_extents_are_apart(reach, &source->places.items[i].extent))
            continue;
        const uint32_t number = source->targets.items[i].container;
        if (i == physics->targets.first || number != source->targets.items[i - 1].container)
            until = fmin(until,
                         add_container_sink(ledger, sp_container_of(scene, number), time, sinks));
    }
    return until;
}

static const sp_changes *dry_spells_of(const sp_world *world, const sp_fluid_record *fluid) {
    static const sp_changes none;
    const uint32_t number = fluid->entity->details->fluid;
    const sp_ledger *ledger = world->ledger;
    return number < ledger->dry_spells.count ? &ledger->dry_spells.items[number] : &none;
}

static void open_effect(sp_scene *scene, sp_world *world) {
    sp_deposit_record_open(scene);
    world->ledger = scene->effects->deposit->ledger = sp_ledger_create(world);
    world->ground = &world->ledger->view;
    scene->fluids->find_deposit_sinks = find_sinks;
    scene->fluids->dry_spells_of = dry_spells_of;
}

static void close_effect(sp_scene *scene, sp_world *world) {
    sp_ledger_destroy(world->ledger);
    sp_deposit_record_close(scene);
}

static sp_container frame_container(const sp_posed_container *posed, const sp_contents *entry) {
    const sp_container_record *container = posed->container;
    const sp_vec3 centre = sp_container_centre(posed, 0);
    sp_container result = {.name = container->name,
                           .object = posed->object,
                           .material = entry->material.type ? entry->material.type->keyword : NULL,
                           .volume = entry->volume,
                           .level = container->is_pond ? 0 : entry->volume / container->area,
                           .capacity = container->is_pond ? INFINITY
                                                          : sp_capacity_at(container, entry->time),
                           .overflowed = entry->overflowed,
                           .radius = fmax(sp_distance(centre, sp_overflow_point(posed)),
                                          sp_distance(centre, posed->origin))};
    sp_vec3_store(result.centre, centre);
    return result;
}

static void add_containers(deposit_simulator *self, const sp_assembly *assembly,
                           const sp_ledger *ledger) {
    const sp_scene *scene = assembly->scene;
    self->containers.count = 0;
    sp_containers_at(scene, assembly->time, &self->existing);
    sp_each(number, &self->existing) {
        const sp_container_record *container = sp_container_of(scene, *number);
        const sp_posed_container posed = sp_pose_container(scene, container, assembly->time);
        sp_contents entry = sp_account_at(ledger, container, assembly->time);
        entry.volume = container->is_pond ? 0 : entry.volume; // the water effect reports a pond's
        if (!container->unlisted)
            *sp_push(&self->containers) = frame_container(&posed, &entry);
        const sp_container_rating rating = sp_rating_at(container, assembly->time);
        const double share = entry.volume / rating.full;
        if (assembly->extras & SP_WITH_INSTANCES && entry.volume > 0 && !rating.hidden)
            sp_draw_contents(&self->meshes, &posed, container->unlisted ? fmin(share, 1) : share,
                             &entry.material, assembly->instances);
    }
    if (assembly->extras & SP_WITH_INSTANCES)
        sp_mesh_cache_sweep(&self->meshes);
}

static uint64_t digest_of(const sp_deposits *deposits, uint64_t digest) {
    for (size_t i = 0; i < deposits->container_count; i++) {
        const sp_container *container = &deposits->containers[i];
        digest = sp_hash_text(sp_hash_text(digest, container->name), container->material);
        digest = sp_hash_number(sp_hash_number(digest, container->volume), container->overflowed);
        digest = sp_hash_number(digest, container->capacity);
    }
    const sp_material_balance *material = &deposits->material;
    return SP_HASH_VALUES(digest, deposits->heaped, material->dug, material->supplied,
                          material->held, material->airborne, material->placed, material->removed);
}

static void build(sp_simulator *base, const sp_assembly *assembly) {
    deposit_simulator *self = (deposit_simulator *)base;
    const sp_ledger *ledger = assembly->world->ledger;
    add_containers(self, assembly, ledger);
    self->has_heaped = ledger->state.heaped_from <= assembly->time;
    const sp_material_balance material = sp_balance_at(ledger, &self->existing, assembly->time);
    self->has_moved =
        assembly->scene->effects->deposit->moved_from <= assembly->time || material.supplied > 0;
    if (self->containers.count == 0 && !self->has_moved)
        return;
    self->deposits = (sp_deposits){self->containers.items, self->containers.count,
                                   sp_heaped_volume(assembly->frame->terrain), material};
    assembly->frame->deposits = &self->deposits;
    assembly->frame->effects_digest =
        digest_of(&self->deposits, sp_hash_word(assembly->frame->effects_digest, self->has_moved));
}

static void describe_balance(const sp_material_balance *material, sp_description *out) {
    sp_describe_open(out, SP_ROW_ITEM, "material", "balance", SP_NO_ID);
    sp_describe(out, "dug", material->dug, SP_ROW_VOLUME);
    sp_describe(out, "supplied", material->supplied, SP_ROW_VOLUME);
    sp_describe(out, "held", material->held, SP_ROW_VOLUME);
    sp_describe(out, "airborne", material->airborne, SP_ROW_VOLUME);
    sp_describe(out, "placed", material->placed, SP_ROW_VOLUME);
    sp_describe(out, "removed", material->removed, SP_ROW_VOLUME);
    sp_describe_close(out);
}

static void describe(const sp_simulator *base, const sp_frame *frame, sp_description *out) {
    const sp_deposits *deposits = frame->deposits ? frame->deposits : &(sp_deposits){0};
    sp_describe_open(out, SP_ROW_GROUP, "containers", NULL, SP_NO_ID);
    for (size_t i = 0; i < deposits->container_count; i++) {
        const sp_container *container = &deposits->containers[i];
        sp_row *item = sp_describe_open(out, SP_ROW_ITEM, container->name,
                                        container->material ? container->material : "container",
                                        container->object);
        if (isfinite(container->capacity))
            item->value[0] = container->volume / container->capacity;
        sp_describe(out, "volume", container->volume, SP_ROW_VOLUME);
        sp_describe(out, "level", container->level, SP_ROW_LENGTH);
        sp_describe(out, "capacity", container->capacity, SP_ROW_VOLUME);
        sp_describe(out, "overflowed", container->overflowed, SP_ROW_VOLUME);
        sp_describe_close(out);
    }
    sp_describe_close(out);
    if (((const deposit_simulator *)base)->has_moved)
        describe_balance(&deposits->material, out);
    if (!((const deposit_simulator *)base)->has_heaped)
        return;
    sp_describe_open(out, SP_ROW_ITEM, "heaps", "all heaps", SP_NO_ID);
    sp_describe(out, "volume", deposits->heaped, SP_ROW_VOLUME);
    sp_describe(out, "top", sp_heap_top(frame->terrain), SP_ROW_LENGTH);
    sp_describe_close(out);
}

static void destroy(sp_simulator *base) {
    deposit_simulator *self = (deposit_simulator *)base;
    sp_release(&self->containers);
    sp_release(&self->existing);
    sp_mesh_cache_release(&self->meshes);
    free(self);
}

static sp_simulator *create_simulator(sp_resources resources) {
    (void)resources;
    deposit_simulator *self = sp_new_zeroed(deposit_simulator, 1);
    self->base = (sp_simulator){NULL, build, describe, destroy};
    return &self->base;
}

const sp_effect sp_deposit_effect = {.statements = &sp_deposit_statements,
                                     .open = open_effect,
                                     .close = close_effect,
                                     .create_simulator = create_simulator,
                                     .phase = SP_PHASE_MATERIAL,
                                     .check = sp_check_material};

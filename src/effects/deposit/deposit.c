// The deposit effect: what materials land in and pile up on, which is containers and heaps.
#include "base/random.h"
#include "effects/deposit/accounts.h"
#include "effects/deposit/catches.h"
#include "effects/deposit/contents.h"
#include "effects/deposit/slopes.h"
#include "siteplay/siteplay.h"

typedef struct deposit_simulator {
    sp_simulator base;
    sp_deposits deposits;
    SP_ARRAY(sp_container) containers;
    SP_ARRAY(sp_cone) cones;
    sp_indices vessels;
    sp_heaps heaps; // as they are at the frame's time
    sp_forms contents;
    sp_slopes slopes;
} deposit_simulator;

static void open_effect(sp_scene *scene, sp_world *world) {
    sp_deposit_record_open(scene);
    scene->effects->deposit->ledger = world->ledger = sp_ledger_create(world);
    scene->fluids->find_deposit_sinks = sp_find_catches;
}

static void close_effect(sp_scene *scene, sp_world *world) {
    sp_ledger_destroy(world->ledger);
    sp_deposit_record_close(scene);
}

static double prepare(sp_simulator *base, sp_world *world, int64_t deadline) {
    (void)base;
    return sp_ledger_work(world->ledger, world->time, deadline);
}

static sp_container container_of(const sp_hold *hold, const sp_entry *entry) {
    const sp_vessel *vessel = hold->vessel;
    const sp_vec3 centre = sp_hold_centre(hold, 0);
    sp_container container = {
        .name = vessel->name,
        .object = hold->object,
        .material = entry->stuff.material ? entry->stuff.material->keyword : NULL,
        .volume = entry->volume,
        .level = vessel->is_pond ? 0 : entry->volume / vessel->area,
        .capacity = vessel->is_pond ? INFINITY : sp_capacity_of(vessel),
        .overflowed = entry->overflowed,
        .radius = fmax(sp_distance(centre, sp_hold_lip(hold)), sp_distance(centre, hold->origin))};
    sp_vec3_store(container.centre, centre);
    return container;
}

static void add_containers(deposit_simulator *self, const sp_assembly *assembly,
                           const sp_ledger *ledger) {
    const sp_scene *scene = assembly->scene;
    self->containers.count = 0;
    sp_vessels_at(scene, assembly->time, &self->vessels);
    sp_each(number, &self->vessels) {
        const sp_vessel *vessel = scene->effects->deposit->vessels.items[*number];
        const sp_hold hold = sp_hold_at(scene, vessel, assembly->time);
        const sp_entry entry = sp_account_at(ledger, vessel, assembly->time);
        if (!vessel->unlisted)
            *sp_push(&self->containers) = container_of(&hold, &entry);
        if (assembly->extras & SP_WITH_INSTANCES && entry.volume > 0)
            sp_draw_contents(&self->contents, &hold, entry.volume / sp_capacity_of(vessel),
                             &entry.stuff, assembly->instances);
    }
    if (assembly->extras & SP_WITH_INSTANCES)
        sp_forms_sweep(&self->contents);
}

// What is being tipped is added to a copy, so that a heap grows smoothly between its mounds.
static void add_heaps(deposit_simulator *self, const sp_assembly *assembly,
                      const sp_ledger *ledger) {
    const double time = assembly->time;
    sp_heaps_copy_at(&self->heaps, &ledger->heaps, time);
    const uint32_t started = sp_count_until(&ledger->tippings, time);
    for (uint32_t i = 0; i < started; i++) {
        const sp_tipping *tipping = &ledger->tippings.items[i];
        if (tipping->landing.end > time)
            sp_heaps_tip(&self->heaps, assembly->scene, &tipping->landing, &tipping->stuff, time);
    }
    self->cones.count = 0;
    sp_each(number, &self->heaps.showing) {
        *sp_push(&self->cones) = self->heaps.mounds.items[*number].cone;
    }
    if (assembly->extras & SP_WITH_INSTANCES)
        sp_draw_slopes(&self->slopes, &self->heaps, assembly->frame->terrain, assembly->instances);
}

static uint64_t digest_of(const sp_deposits *deposits, uint64_t digest) {
    for (size_t i = 0; i < deposits->container_count; i++) {
        const sp_container *container = &deposits->containers[i];
        digest = sp_hash_text(sp_hash_text(digest, container->name), container->material);
        digest = sp_hash_number(sp_hash_number(digest, container->volume), container->overflowed);
    }
    for (size_t i = 0; i < deposits->cone_count; i++)
        digest = sp_hash_cone(digest, &deposits->cones[i]);
    return sp_hash_number(digest, deposits->heaped);
}

static void build(sp_simulator *base, const sp_assembly *assembly) {
    deposit_simulator *self = (deposit_simulator *)base;
    const sp_ledger *ledger = assembly->world->ledger;
    add_containers(self, assembly, ledger);
    add_heaps(self, assembly, ledger);
    if (self->containers.count + self->cones.count == 0)
        return;
    self->deposits = (sp_deposits){self->containers.items, self->containers.count,
                                   self->cones.items, self->cones.count, sp_heaped(&self->heaps)};
    assembly->frame->deposits = &self->deposits;
    assembly->frame->effects_digest = digest_of(&self->deposits, assembly->frame->effects_digest);
}

static void describe(const sp_simulator *base, const sp_frame *frame, sp_description *out) {
    (void)base;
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
    if (deposits->cone_count == 0)
        return;
    double top = -INFINITY;
    for (size_t i = 0; i < deposits->cone_count; i++)
        top = fmax(top, deposits->cones[i].apex[1]);
    sp_describe_open(out, SP_ROW_ITEM, "heaps", "all heaps", SP_NO_ID);
    sp_describe(out, "volume", deposits->heaped, SP_ROW_VOLUME);
    sp_describe(out, "top", top, SP_ROW_LENGTH);
    sp_describe_close(out);
}

static void destroy(sp_simulator *base) {
    deposit_simulator *self = (deposit_simulator *)base;
    sp_release(&self->containers);
    sp_release(&self->cones);
    sp_release(&self->vessels);
    sp_heaps_release(&self->heaps);
    sp_forms_release(&self->contents);
    sp_slopes_release(&self->slopes);
    free(self);
}

static sp_simulator *create_simulator(sp_resources resources) {
    (void)resources;
    deposit_simulator *self = sp_new_zeroed(deposit_simulator, 1);
    self->base = (sp_simulator){prepare, build, describe, destroy};
    return &self->base;
}

const sp_effect sp_deposit_effect = {&sp_deposit_statements, open_effect, close_effect,
                                     create_simulator, SP_PHASE_MATERIAL};

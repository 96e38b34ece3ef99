// Puts each charge's wreck in the frame, in place of what stood there.
#include "effects/demolition/demolition.h"
#include "effects/demolition/wreck.h"
#include "siteplay/demolition.h"
#include "siteplay/siteplay.h"

// Wrecks that do not show are kept for scrubbing, until they hold this many fragments.
#define SPARE_LOAD 20000

typedef struct demolisher {
    sp_simulator base;
    sp_masters masters;
    SP_ARRAY(sp_wreck *) wrecks; // by charge; NULL until it is needed
    SP_ARRAY(sp_demolition) items;
    SP_ARRAY(sp_fluid) clouds;
    SP_ARRAY(bool) replaced; // by the frame's object
    sp_demolitions published;
} demolisher;

static bool shows_at(const sp_charge *charge, double time) {
    return charge->start <= time && time < fmax(sp_charge_cleared(charge), sp_cloud_gone(charge));
}

// The wreck of a charge that shows, however far its generation has got.
static sp_wreck *wreck_of(demolisher *self, const sp_scene *scene, uint32_t number) {
    while (self->wrecks.count <= number)
        *sp_push(&self->wrecks) = NULL;
    sp_wreck **wreck = &self->wrecks.items[number];
    if (!*wreck)
        *wreck = sp_wreck_create(scene->demolition->charges.items[number], &self->masters);
    return *wreck;
}

static void drop_spare_wrecks(demolisher *self, double time) {
    double load = 0;
    for (uint32_t i = self->wrecks.count; i-- > 0;) {
        sp_wreck **wreck = &self->wrecks.items[i];
        if (*wreck && !shows_at((*wreck)->charge, time) &&
            (load += (*wreck)->charge->load) > SPARE_LOAD)
            sp_dispose(wreck, sp_wreck_destroy);
    }
}

static double prepare(sp_simulator *base, const sp_scene *scene, double time, int64_t deadline) {
    double load = 0;
    double left = 0;
    for (uint32_t i = 0; i < scene->demolition->charges.count; i++) {
        const sp_charge *charge = scene->demolition->charges.items[i];
        if (!shows_at(charge, time))
            continue;
        const double done =
            left > 0 ? 0 : sp_wreck_generate(wreck_of((demolisher *)base, scene, i), deadline);
        load += charge->load;
        left += charge->load * (1 - done);
    }
    return left > 0 ? 1 - left / load : 1;
}

static size_t index_of(const sp_assembly *assembly, const sp_object *object) {
    return (size_t)(object - assembly->frame->objects);
}

// A rider that has since been taken off is drawn whole again.
static void replace(demolisher *self, const sp_assembly *assembly, const sp_charge *charge) {
    const sp_frame *frame = assembly->frame;
    self->replaced.items[index_of(assembly, sp_frame_object(frame, charge->object->id))] = true;
    sp_each(rider, &charge->riders) {
        const sp_object *object = sp_frame_object(frame, rider->id);
        if (!object || object->parent != rider->parent)
            continue;
        const sp_entity *carrier = sp_whole_of(assembly->scene->entities.items[rider->parent]);
        self->replaced.items[index_of(assembly, object)] |=
            self->replaced.items[index_of(assembly, sp_frame_object(frame, carrier->id))];
    }
}

// Of the first `count` instances.
static void remove_replaced(const demolisher *self, const sp_assembly *assembly, uint32_t count) {
    sp_instances *instances = assembly->instances;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < instances->count; i++) {
        const sp_object *object =
            i < count ? sp_frame_object(assembly->frame, instances->items[i].object) : NULL;
        if (!object || !self->replaced.items[index_of(assembly, object)])
            instances->items[kept++] = instances->items[i];
    }
    instances->count = kept;
}

// `at` places the part's own origin in the charge's frame.
static void add_instance(const sp_assembly *assembly, const sp_charge *charge, sp_instance instance,
                         const sp_stance *at) {
    const sp_mat3 axes = sp_compose(&charge->axes, &at->turn);
    sp_vec3_store(instance.position, sp_add(charge->origin, sp_apply(&charge->axes, at->position)));
    sp_vec3_store_floats(instance.axes[0], axes.x);
    sp_vec3_store_floats(instance.axes[1], axes.y);
    sp_vec3_store_floats(instance.axes[2], axes.z);
    *sp_push(assembly->instances) = instance;
}

// A fragment greys with dust once it is loose.
static void coat(float paint[4], const sp_wreck *wreck, const sp_rubble *piece, double time) {
    if (piece->kind != SP_FRAGMENT) {
        memcpy(paint, piece->paint, sizeof piece->paint);
        return;
    }
    sp_dice dice = sp_dice_for(piece->key, 'g');
    const double thickness = sp_roll(&dice, 0.2, 0.6);
    sp_vec3_store_floats(paint, sp_times(wreck->pile.color, sp_roll(&dice, 0.75, 1)));
    paint[3] = time > piece->released
                   ? (float)(thickness * (time - piece->released) / (wreck->end - piece->released))
                   : 0;
}

// Debris and walls swell out of the structure as they are released.
static double scale_at(const sp_rubble *piece, double time) {
    if (piece->kind == SP_FRAGMENT)
        return piece->scale;
    return piece->scale *
           sp_saturate(4 * (time - piece->released) / (piece->rested - piece->released));
}

// A later COLOR covers all but the pile.
static void draw(sp_wreck *wreck, const sp_assembly *assembly, const sp_object *object,
                 double time) {
    const sp_charge *charge = wreck->charge;
    sp_instance instance = {.part = sp_pile_part(&wreck->pile, time, wreck->digest),
                            .opacity = object->opacity,
                            .object = object->id,
                            .magnifier = -1};
    if (instance.part)
        add_instance(assembly, charge, instance, &(sp_stance){.turn = SP_IDENTITY});
    sp_each(land, &charge->land) {
        instance.part = land->part;
        memcpy(instance.paint, land->paint, sizeof instance.paint);
        add_instance(assembly, charge, instance, &(sp_stance){land->position, land->axes});
    }
    bool repainted = false;
    for (int i = 0; i < 4; i++)
        repainted |= object->paint[3] > 0 && object->paint[i] != charge->paint[i];
    memcpy(instance.paint, object->paint, sizeof instance.paint);
    sp_each(piece, &wreck->rubble) {
        if (piece->kind != SP_FRAGMENT && time <= piece->released)
            continue;
        sp_stance at = sp_rubble_stance(piece, &wreck->fall, &wreck->pile, time);
        at.turn = sp_scaled_axes(&at.turn, scale_at(piece, time));
        at.position = sp_subtract(at.position, sp_apply(&at.turn, piece->shard->centre));
        instance.part = &piece->shard->part;
        if (!repainted)
            coat(instance.paint, wreck, piece, time);
        add_instance(assembly, charge, instance, &at);
    }
}

static void add_rubble(demolisher *self, sp_wreck *wreck, const sp_assembly *assembly) {
    const sp_charge *charge = wreck->charge;
    const double time = sp_wreck_time(wreck, assembly->time);
    const size_t index = index_of(assembly, sp_frame_object(assembly->frame, charge->object->id));
    sp_object *object = &assembly->objects->items[index];
    const uint32_t small = wreck->fragments > 0 ? charge->debris : 0;
    object->top = charge->origin.y + sp_wreck_top(wreck, time);
    *sp_push(&self->items) =
        (sp_demolition){.id = object->id,
                        .name = object->name,
                        .fragments = wreck->fragments,
                        .debris = small,
                        .walls = wreck->rubble.count - wreck->fragments - small,
                        .collisions = sp_count_until(&wreck->collisions, time),
                        .volume = wreck->volume,
                        .top = object->top};
    uint64_t *digest = &assembly->frame->effects_digest;
    *digest = sp_hash_number(sp_hash_word(*digest, wreck->digest), time);
    if (time == 0 && wreck->end > 0)
        return;
    replace(self, assembly, charge);
    if (assembly->extras & SP_WITH_INSTANCES && object->visible && object->opacity > 0)
        draw(wreck, assembly, object, time);
}

static void add_cloud(demolisher *self, sp_wreck *wreck, const sp_assembly *assembly) {
    sp_fluid cloud = sp_cloud_at(&wreck->cloud, assembly->scene, assembly->time);
    if (cloud.live == 0)
        return;
    const sp_object *object = sp_frame_object(assembly->frame, cloud.id);
    cloud.visible = !object || object->visible;
    uint64_t *digest = &assembly->frame->effects_digest;
    sp_each(puff, &wreck->cloud.particles) {
        *digest = sp_hash_bytes(*digest, puff, sizeof *puff);
    }
    *sp_push(&self->clouds) = cloud;
}

static void build(sp_simulator *base, const sp_assembly *assembly) {
    demolisher *self = (demolisher *)base;
    const sp_demolition_record *record = assembly->scene->demolition;
    if (record->charges.count == 0)
        return;
    const uint32_t standing = assembly->instances->count;
    drop_spare_wrecks(self, assembly->time);
    self->items.count = self->clouds.count = self->replaced.count = 0;
    while (self->replaced.count < assembly->frame->object_count)
        *sp_push(&self->replaced) = false;
    for (uint32_t i = 0; i < record->charges.count; i++) {
        if (!shows_at(record->charges.items[i], assembly->time))
            continue;
        sp_wreck *wreck = wreck_of(self, assembly->scene, i);
        sp_wreck_generate(wreck, INT64_MAX);
        if (assembly->time < sp_charge_cleared(wreck->charge))
            add_rubble(self, wreck, assembly);
        add_cloud(self, wreck, assembly);
    }
    if (self->items.count + self->clouds.count == 0)
        return;
    remove_replaced(self, assembly, standing);
    self->published = (sp_demolitions){self->items.count, self->items.items, self->clouds.items,
                                       self->clouds.count};
    assembly->frame->demolitions = &self->published;
}

static void destroy(sp_simulator *base) {
    demolisher *self = (demolisher *)base;
    sp_each(wreck, &self->wrecks) {
        sp_dispose(wreck, sp_wreck_destroy);
    }
    sp_masters_release(&self->masters);
    sp_release(&self->wrecks);
    sp_release(&self->items);
    sp_release(&self->clouds);
    sp_release(&self->replaced);
    free(self);
}

sp_simulator *sp_demolition_simulator(sp_resources resources) {
    (void)resources;
    demolisher *self = sp_new_zeroed(demolisher, 1);
    self->base = (sp_simulator){.prepare = prepare, .build = build, .destroy = destroy};
    return &self->base;
}

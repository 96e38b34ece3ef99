// Puts each demolition's collapse in the frame, in place of the objects that stood there.
#include "effects/demolition/collapse.h"
#include "siteplay/demolition.h"
#include "siteplay/siteplay.h"

// Collapses that do not show are cached for scrubbing, up to this many fragments in all.
#define CACHED_COST 20000

typedef struct collapse_cache {
    sp_simulator base;
    sp_debris_shapes prototypes;
    SP_ARRAY(sp_collapse *) collapses; // by spec; NULL until needed
    SP_ARRAY(sp_demolition) items;
    SP_ARRAY(sp_fluid) clouds;
    SP_ARRAY(bool) replaced; // by the frame's object
    sp_demolitions published;
} collapse_cache;

static bool is_active(const sp_demolition_spec *spec, double time) {
    return spec->start <= time && time < fmax(sp_rubble_end_time(spec), sp_cloud_end_time(spec));
}

// The collapse of spec `number`, whose generation may be unfinished.
static sp_collapse *collapse_of(collapse_cache *self, const sp_scene *scene, uint32_t number) {
    while (self->collapses.count <= number)
        *sp_push(&self->collapses) = NULL;
    sp_collapse **collapse = &self->collapses.items[number];
    if (!*collapse)
        *collapse =
            sp_collapse_create(scene->effects->demolition->specs.items[number], &self->prototypes);
    return *collapse;
}

static void trim_cache(collapse_cache *self, double time) {
    double cost = 0;
    for (uint32_t i = self->collapses.count; i-- > 0;) {
        sp_collapse **collapse = &self->collapses.items[i];
        if (*collapse && !is_active((*collapse)->spec, time) &&
            (cost += (*collapse)->spec->cost) > CACHED_COST)
            sp_dispose(collapse, sp_collapse_destroy);
    }
}

static double prepare(sp_simulator *base, sp_world *world, int64_t deadline) {
    const sp_scene *scene = world->scene;
    double cost = 0;
    double left = 0;
    for (uint32_t i = 0; i < scene->effects->demolition->specs.count; i++) {
        const sp_demolition_spec *spec = scene->effects->demolition->specs.items[i];
        if (!is_active(spec, world->time))
            continue;
        const double done =
            left > 0
                ? 0
                : sp_collapse_generate(collapse_of((collapse_cache *)base, scene, i), deadline);
        cost += spec->cost;
        left += spec->cost * (1 - done);
    }
    return left > 0 ? 1 - left / cost : 1;
}

static size_t index_of(const sp_assembly *assembly, const sp_object *object) {
    return (size_t)(object - assembly->frame->objects);
}

// An attached object that has since been detached is drawn whole again.
static void mark_replaced(collapse_cache *self, const sp_assembly *assembly,
                          const sp_demolition_spec *spec) {
    const sp_frame *frame = assembly->frame;
    self->replaced.items[index_of(assembly, sp_frame_object(frame, spec->object->id))] = true;
    sp_each(child, &spec->attached) {
        const sp_object *object = sp_frame_object(frame, child->id);
        if (!object || object->parent != child->parent)
            continue;
        const sp_entity *carrier =
            sp_whole_object_of(assembly->scene->entities.items[child->parent]);
        self->replaced.items[index_of(assembly, object)] |=
            self->replaced.items[index_of(assembly, sp_frame_object(frame, carrier->id))];
    }
}

// Removes the instances of replaced objects from among the first `count`.
static void remove_replaced(const collapse_cache *self, const sp_assembly *assembly,
                            uint32_t count) {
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

// `at` places the part's own origin in the local frame.
static sp_instance *add_instance(const sp_assembly *assembly, const sp_demolition_spec *spec,
                                 const sp_object *object, const sp_part *part,
                                 const sp_piece_pose *at) {
    sp_instance *instance = sp_push(assembly->instances);
    *instance = sp_instance_of(part, object->id, sp_world_place(spec, at->position),
                               sp_compose(&spec->axes, &at->rotation));
    instance->opacity = object->opacity;
    return instance;
}

// A fragment greys with dust after its release.
static void set_dust_coat(float paint[4], const sp_collapse *collapse, const sp_rubble_piece *piece,
                          double time) {
    if (piece->kind != SP_FRAGMENT) {
        memcpy(paint, piece->paint, sizeof piece->paint);
        return;
    }
    sp_random_stream rng = sp_random_for(piece->key, 'g');
    const double thickness = sp_uniform(&rng, 0.2, 0.6);
    sp_vec3_store_floats(paint,
                         sp_times(sp_dusty_color(collapse->spec, 0.5), sp_uniform(&rng, 0.75, 1)));
    paint[3] =
        time > piece->released
            ? (float)(thickness * (time - piece->released) / (collapse->end - piece->released))
            : 0;
}

// Debris and walls swell out of the structure as they are released.
static double scale_at(const sp_rubble_piece *piece, double time) {
    if (piece->kind == SP_FRAGMENT)
        return piece->scale;
    return piece->scale *
           sp_saturate(4 * (time - piece->released) / (piece->rested - piece->released));
}

// A later COLOR covers the pieces, but not the pile.
static void draw(const sp_collapse *collapse, const sp_assembly *assembly, const sp_object *object,
                 double time) {
    const sp_demolition_spec *spec = collapse->spec;
    sp_each(site, &spec->site_parts) {
        sp_instance *instance = add_instance(assembly, spec, object, site->part,
                                             &(sp_piece_pose){site->position, site->axes});
        memcpy(instance->paint, site->paint, sizeof instance->paint);
    }
    bool repainted = false;
    for (int i = 0; i < 4; i++)
        repainted |= object->paint[3] > 0 && object->paint[i] != spec->paint[i];
    sp_each(piece, &collapse->rubble) {
        if (piece->left == 0 || (piece->kind != SP_FRAGMENT && time <= piece->released))
            continue;
        sp_piece_pose at = sp_rubble_pose(piece, &collapse->fall, time);
        at.position.y += piece->shift;
        at.rotation = sp_scaled_axes(&at.rotation, piece->left * scale_at(piece, time));
        at.position = sp_subtract(at.position, sp_apply(&at.rotation, piece->shape->centre));
        sp_instance *instance = add_instance(assembly, spec, object, &piece->shape->part, &at);
        if (repainted)
            memcpy(instance->paint, object->paint, sizeof instance->paint);
        else
            set_dust_coat(instance->paint, collapse, piece, time);
    }
}

static void add_rubble(collapse_cache *self, sp_collapse *collapse, const sp_assembly *assembly) {
    const sp_demolition_spec *spec = collapse->spec;
    const double time = sp_collapse_time(collapse, assembly->time);
    const size_t index = index_of(assembly, sp_frame_object(assembly->frame, spec->object->id));
    sp_object *object = &assembly->objects->items[index];
    const uint32_t debris = collapse->fragments > 0 ? spec->debris : 0;
    sp_collapse_follow_ground(collapse, assembly->scene, assembly->time);
    object->top = spec->origin.y + collapse->top;
    object->label_point[1] = fmin(object->label_point[1], object->top);
    *sp_push(&self->items) =
        (sp_demolition){.id = object->id,
                        .name = object->name,
                        .fragments = collapse->fragments,
                        .debris = debris,
                        .walls = collapse->rubble.count - collapse->fragments - debris,
                        .collisions = sp_count_until(&collapse->collisions, time),
                        .volume = collapse->volume,
                        .top = object->top};
    uint64_t *digest = &assembly->frame->effects_digest;
    *digest = sp_hash_number(sp_hash_word(*digest, collapse->digest), time);
    if (time == 0 && collapse->end > 0 && spec->object->kind == SP_SOLID)
        return;
    mark_replaced(self, assembly, spec);
    if (assembly->extras & SP_WITH_INSTANCES && object->visible && object->opacity > 0)
        draw(collapse, assembly, object, time);
}

static void add_cloud(collapse_cache *self, sp_collapse *collapse, const sp_assembly *assembly) {
    sp_fluid cloud = sp_cloud_at(&collapse->cloud, assembly->scene, assembly->time);
    if (cloud.live == 0)
        return;
    const sp_object *object = sp_frame_object(assembly->frame, cloud.id);
    cloud.visible = !object || object->visible;
    uint64_t *digest = &assembly->frame->effects_digest;
    sp_each(puff, &collapse->cloud.particles) {
        *digest = sp_hash_bytes(*digest, puff, sizeof *puff);
    }
    *sp_push(&self->clouds) = cloud;
}

static void build(sp_simulator *base, const sp_assembly *assembly) {
    collapse_cache *self = (collapse_cache *)base;
    const sp_demolition_record *record = assembly->scene->effects->demolition;
    if (record->specs.count == 0)
        return;
    const uint32_t earlier = assembly->instances->count;
    trim_cache(self, assembly->time);
    self->items.count = self->clouds.count = self->replaced.count = 0;
    while (self->replaced.count < assembly->frame->object_count)
        *sp_push(&self->replaced) = false;
    for (uint32_t i = 0; i < record->specs.count; i++) {
        if (!is_active(record->specs.items[i], assembly->time))
            continue;
        sp_collapse *collapse = collapse_of(self, assembly->scene, i);
        if (assembly->time < sp_rubble_end_time(collapse->spec))
            add_rubble(self, collapse, assembly);
        add_cloud(self, collapse, assembly);
    }
    if (self->items.count + self->clouds.count == 0)
        return;
    remove_replaced(self, assembly, earlier);
    self->published = (sp_demolitions){self->items.count, self->items.items, self->clouds.items,
                                       self->clouds.count};
    assembly->frame->demolitions = &self->published;
}

static void describe(const sp_simulator *base, const sp_frame *frame, sp_description *out) {
    (void)base;
    sp_describe_open(out, SP_ROW_GROUP, "demolitions", NULL, SP_NO_ID);
    for (size_t i = 0; frame->demolitions && i < frame->demolitions->count; i++) {
        const sp_demolition *demolition = &frame->demolitions->items[i];
        sp_describe_open(out, SP_ROW_ITEM, demolition->name, "rubble", demolition->id);
        sp_describe(out, "fragments", (double)demolition->fragments, SP_ROW_NUMBER);
        sp_describe(out, "debris", (double)demolition->debris, SP_ROW_NUMBER);
        sp_describe(out, "volume", demolition->volume, SP_ROW_VOLUME);
        sp_describe(out, "top", demolition->top, SP_ROW_LENGTH);
        sp_describe_close(out);
    }
    sp_describe_close(out);
}

static void destroy(sp_simulator *base) {
    collapse_cache *self = (collapse_cache *)base;
    sp_each(collapse, &self->collapses) {
        sp_dispose(collapse, sp_collapse_destroy);
    }
    sp_debris_shapes_release(&self->prototypes);
    sp_release(&self->collapses);
    sp_release(&self->items);
    sp_release(&self->clouds);
    sp_release(&self->replaced);
    free(self);
}

static sp_simulator *create_simulator(sp_resources resources) {
    (void)resources;
    collapse_cache *self = sp_new_zeroed(collapse_cache, 1);
    self->base = (sp_simulator){prepare, build, describe, destroy};
    return &self->base;
}

const sp_effect sp_demolition_effect = {.statements = &sp_demolition_statements,
                                        .open = sp_demolition_open,
                                        .close = sp_demolition_close,
                                        .create_simulator = create_simulator,
                                        .phase = SP_PHASE_MESHES};

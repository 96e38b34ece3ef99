// The hose effect. A hose is an object with an empty model, which each frame draws between its
// ends.
#include "base/random.h"
#include "effects/effect.h"
#include "effects/hose/tube.h"
#include "scene/references.h"
#include "scene/statements.h"
#include "siteplay/siteplay.h"

#define USUAL_DIAMETER 0.07 // metres

// An offset from an object or a part, or with SP_NO_ID a point of the world.
typedef struct hose_end {
    sp_id entity;
    sp_vec3 offset;
} hose_end;

typedef struct recorded_hose {
    sp_id object;
    hose_end ends[2];
    double length, radius;
} recorded_hose;

struct sp_hose_record {
    uint32_t class;                // set by the first hose
    SP_ARRAY(recorded_hose) hoses; // by rising `object`
};

// In `choice`, 1 for a point.
static bool read_end(sp_cursor *cursor, const sp_type *type, sp_value *value) {
    (void)type;
    const bool is_point = sp_peek_kind(cursor, SP_TOKEN_VECTOR);
    const sp_type *form = is_point ? &sp_point : &sp_object_or_part;
    const bool found = form->read(cursor, form, value);
    value->choice = is_point;
    return found;
}

static const sp_type end_type = {.description = "an object or a point", .read = read_end};

static hose_end end_of(sp_scene *scene, const sp_value *end, const sp_value *offset) {
    const sp_vec3 shift = offset->given ? offset->vector : (sp_vec3){0};
    return end->choice ? (hose_end){SP_NO_ID, sp_add(end->vector, shift)}
                       : (hose_end){sp_entity_of(scene, end)->id, shift};
}

enum { NAME, A, B, LENGTH, DIAMETER, COLOR, FROM, TO };

static void add_hose(sp_call *call) {
    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    sp_hose_record *record = scene->effects->hose;
    if (!sp_claim_name(call, &args[NAME], "an object", scene->entity_names))
        return;
    if (record->hoses.count == 0) {
        record->class = scene->classes.count;
        sp_add_class(scene, "hose",
                     sp_library_model(scene->library, NULL, "empty", &(sp_fit){.scale = 1}, NULL));
    }
    sp_entity *object = sp_create_object(scene, args[NAME].text, record->class);
    if (args[COLOR].given)
        sp_change_color(&sp_details_of(object)->settings[SP_COLOR], scene->clock.now,
                        args[COLOR].vector);
    recorded_hose *hose = sp_push(&record->hoses);
    *hose = (recorded_hose){.object = object->id,
                            .length = sp_number_or(&args[LENGTH], 0),
                            .radius = sp_number_or(&args[DIAMETER], USUAL_DIAMETER) / 2};
    hose->ends[0] = end_of(scene, &args[A], &args[FROM]);
    hose->ends[1] = end_of(scene, &args[B], &args[TO]);
}

// clang-format off
static const sp_statement rows[] = {
    {"HOSE", add_hose, 0,
     "A new object that hangs between a and b, each an object, a part or a point, and lies where it "
     "reaches the ground. FROM and TO are offsets from them. With no LENGTH it is always slack.",
     {SP_VALUE("name", sp_name), SP_VALUE("a", end_type), SP_VALUE("b", end_type),
      SP_OPTION("LENGTH", "l", sp_positive_length), SP_OPTION("DIAMETER", "w", sp_positive_length),
      SP_OPTION("COLOR", "c", sp_color), SP_OPTION("FROM", "v", sp_point),
      SP_OPTION("TO", "v", sp_point)}},
};
// clang-format on

static const sp_statement_group statements = SP_GROUP("Hoses", rows);

static void open_record(sp_scene *scene, sp_world *world) {
    (void)world;
    scene->effects->hose = sp_new_zeroed(sp_hose_record, 1);
}

static void close_record(sp_scene *scene, sp_world *world) {
    (void)world;
    sp_release(&scene->effects->hose->hoses);
    free(scene->effects->hose);
}

// A hose as it was last drawn, which serves again until its span or the ground changes.
typedef struct drawn_hose {
    sp_tube tube;
    sp_vec3 middle;
} drawn_hose;

typedef struct hose_simulator {
    sp_simulator base;
    SP_ARRAY(drawn_hose *) drawn; // the first `used` are the frame's, in order
    uint32_t used;
} hose_simulator;

// False if the end's object has been destroyed, or is not yet placed.
static bool find_end(const sp_assembly *assembly, const hose_end *end, sp_vec3 *point) {
    *point = end->offset;
    if (end->entity == SP_NO_ID)
        return true;
    const sp_object *object = sp_frame_object(assembly->frame, end->entity);
    const sp_pose *pose =
        object ? &assembly->poses->items[object - assembly->frame->objects] : NULL;
    if (pose)
        *point = sp_to_world(pose, end->offset);
    return pose && pose->placed;
}

static const drawn_hose *draw_hose(hose_simulator *self, const sp_hose_span *span,
                                   const sp_terrain *terrain) {
    if (self->used == self->drawn.count)
        *sp_push(&self->drawn) = sp_new_zeroed(drawn_hose, 1);
    drawn_hose *drawn = self->drawn.items[self->used++];
    const uint64_t digest =
        1 | SP_HASH_VALUES(terrain ? terrain->digest : 0, span->from.x, span->from.y, span->from.z,
                           span->to.x, span->to.y, span->to.z, span->length, span->radius);
    if (drawn->tube.mesh.digest == digest)
        return drawn;
    sp_vec3 points[SP_HOSE_POINTS];
    sp_hang_hose(span, terrain, points);
    sp_make_tube(&drawn->tube, points, span->radius, digest);
    drawn->middle = points[SP_HOSE_POINTS / 2];
    return drawn;
}

static void add_instance(hose_simulator *self, const sp_assembly *assembly,
                         const sp_hose_span *span, sp_object *object) {
    const drawn_hose *drawn = draw_hose(self, span, assembly->frame->terrain);
    sp_instance *instance = sp_push(assembly->instances);
    *instance = sp_instance_of(&drawn->tube.part, object->id, drawn->tube.origin, SP_IDENTITY);
    memcpy(instance->paint, object->paint, sizeof instance->paint);
    instance->opacity = object->opacity;
    sp_vec3_store(object->label_point, drawn->middle);
    sp_vec3_store(object->centre, drawn->middle);
}

// The object stands half way between the hose's ends.
static void build_hose(hose_simulator *self, const sp_assembly *assembly, const recorded_hose *hose,
                       uint32_t index) {
    sp_object *object = &assembly->objects->items[index];
    sp_hose_span span = {.length = hose->length, .radius = hose->radius};
    object->visible = false;
    if (!find_end(assembly, &hose->ends[0], &span.from) ||
        !find_end(assembly, &hose->ends[1], &span.to))
        return;
    const sp_vec3 middle = sp_add(sp_vec3_mix(span.from, span.to, 0.5), (sp_vec3){0});
    object->visible = !assembly->poses->items[index].hidden;
    sp_vec3_store(object->position, middle);
    sp_vec3_store(object->centre, middle);
    sp_vec3_store(object->label_point, middle);
    object->radius = sp_distance(span.from, span.to) / 2 + span.radius;
    object->top = fmax(span.from.y, span.to.y);
    assembly->frame->effects_digest =
        SP_HASH_VALUES(assembly->frame->effects_digest, span.from.x, span.from.y, span.from.z,
                       span.length, span.radius);
    if (object->visible && object->opacity > 0 && assembly->extras & SP_WITH_INSTANCES)
        add_instance(self, assembly, &span, object);
}

static int compare_with_hose(const void *id, const void *hose) {
    const sp_id wanted = *(const sp_id *)id;
    const sp_id found = ((const recorded_hose *)hose)->object;
    return (wanted > found) - (wanted < found);
}

static void build(sp_simulator *base, const sp_assembly *assembly) {
    hose_simulator *self = (hose_simulator *)base;
    const sp_hose_record *record = assembly->scene->effects->hose;
    self->used = 0;
    for (uint32_t i = 0; record->hoses.count > 0 && i < assembly->objects->count; i++) {
        const recorded_hose *hose = bsearch(&assembly->objects->items[i].id, record->hoses.items,
                                            record->hoses.count, sizeof *hose, compare_with_hose);
        if (hose)
            build_hose(self, assembly, hose, i);
    }
}

static void destroy(sp_simulator *base) {
    hose_simulator *self = (hose_simulator *)base;
    sp_each(drawn, &self->drawn) {
        free(*drawn);
    }
    sp_release(&self->drawn);
    free(self);
}

static sp_simulator *create_simulator(sp_resources resources) {
    (void)resources;
    hose_simulator *self = sp_new_zeroed(hose_simulator, 1);
    self->base = (sp_simulator){.build = build, .destroy = destroy};
    return &self->base;
}

// It runs after the water, which moves the objects that float.
const sp_effect sp_hose_effect = {.statements = &statements,
                                  .open = open_record,
                                  .close = close_record,
                                  .create_simulator = create_simulator,
                                  .phase = SP_PHASE_WATER};

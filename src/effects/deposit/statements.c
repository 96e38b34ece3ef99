#include "scene/statements.h"
#include "effects/deposit/arguments.h"
#include "effects/deposit/findings.h"
#include "effects/deposit/truck_load.h"
#include "fluid/limits.h"
#include "scene/clock.h"
#include "scene/references.h"

#define THINNEST 1e-6 // metres; a container is at least this each way

// The most pours that one fluid object may have running at once.
enum { MOST_POURS = 64 };

#define SHORTEST_POUR 0.05 // seconds, so that an instant pour still has particles to show
#define USUAL_RATE 1500.0  // particles a second, if no rate has ever been set

static sp_container_record *container_argument(const sp_call *call, int argument) {
    return sp_container_of(call->scene, call->args[argument].index);
}

// `options` are ON and MATERIAL.
static void add_container(const sp_call *call, sp_domain shape, const sp_value *options) {
    const sp_mat3 *axes = &shape.axes;
    if (fmin(fmin(sp_length(axes->x), sp_length(axes->y)), sp_length(axes->z)) < THINNEST)
        sp_reject(call, &call->args[1], SP_CODE_BAD_ARGUMENT,
                  "'%.*s' would hold nothing; it needs a length, a width and a depth",
                  SP_QUOTE(call->args[0].text));
    else if (sp_claim_container_name(call, &call->args[0]))
        sp_container_add(call->scene, call->args[0].text, shape,
                         options[0].given ? sp_entity_of(call->scene, &options[0]) : NULL,
                         options[1].given ? &sp_material_types[options[1].choice] : NULL);
}

static void add_box(sp_call *call) {
    add_container(call, sp_upright_box(call->args[1].vector, call->args[2].vector), &call->args[3]);
}

static void add_cylinder(sp_call *call) {
    const bool rises = call->args[1].vector.y <= call->args[2].vector.y;
    const sp_vec3 base = call->args[rises ? 1 : 2].vector;
    const sp_vec3 axis = sp_subtract(call->args[rises ? 2 : 1].vector, base);
    if (axis.y < sp_length_xz(axis))
        sp_reject(call, &call->args[1], SP_CODE_BAD_ARGUMENT,
                  "'%.*s' lies on its side; a container is open at the top, so its axis must be "
                  "within 45 degrees of upright",
                  SP_QUOTE(call->args[0].text));
    else
        add_container(call, sp_cylinder_domain(base, axis, call->args[3].number), &call->args[4]);
}

static void add_pond(sp_call *call) {
    if (sp_claim_container_name(call, &call->args[0]))
        sp_container_add(call->scene, call->args[0].text, sp_point_domain(call->args[1].vector),
                         NULL, sp_material_type_named("WATER"));
}

static bool is_rain(const sp_fluid_record *fluid) {
    return fluid->tile > 0 && strcmp(fluid->entity->name, "Rain") == 0;
}

// Whether the subject's particles can carry material. If not, rejects the call.
static bool carries(const sp_call *call) {
    const sp_fluid_record *fluid = sp_subject_fluid(call);
    if (!fluid->driver && fluid->tile == 0)
        return true;
    sp_reject(call, &call->args[0], SP_CODE_WRONG_OBJECT, "cannot apply to '%s', which is %s",
              fluid->entity->name, fluid->driver ? "dust" : "weather");
    return false;
}

static void set_flow(sp_call *call) {
    if (carries(call))
        sp_set_flow(call->scene, sp_subject_fluid(call), call->args[1].number);
}

static void deposit_into(sp_call *call) {
    if (!sp_is_no_earthwork(call, &call->args[1]) || !sp_can_take(call, &call->args[1]))
        return;
    sp_apply_capacity(call->scene, container_argument(call, 1));
    if (is_rain(sp_subject_fluid(call)))
        sp_container_collect_rain(call->scene, container_argument(call, 1));
    else if (carries(call))
        sp_add_target(call->scene, sp_subject_fluid(call),
                      (sp_deposit_target){call->args[1].index, SP_NOT_FOUND});
}

static void deposit_heap(sp_call *call) {
    if (carries(call))
        sp_set_deposit_mode(call->scene, sp_subject_fluid(call), SP_HEAPS,
                            sp_number_or(&call->args[2], 0));
}

static void deposit_water(sp_call *call) {
    sp_scene *scene = call->scene;
    const bool rain = is_rain(sp_subject_fluid(call));
    if (!rain && !carries(call))
        return;
    if (!rain)
        sp_set_deposit_mode(scene, sp_subject_fluid(call), SP_POOLS, 0);
    scene->effects->deposit->water_from =
        fmin(scene->effects->deposit->water_from, scene->clock.now);
}

static void drain(sp_call *call) {
    if (!sp_is_no_earthwork(call, &call->args[0]))
        return;
    call->scene->clock.has_flowed |= call->args[1].number > 0;
    sp_container_drain(call->scene, container_argument(call, 0), call->args[1].number);
}

static void fill(sp_call *call) {
    sp_scene *scene = call->scene;
    const double duration = sp_number_or(&call->args[2], 0);
    if (!sp_is_no_earthwork(call, &call->args[0]))
        return;
    sp_apply_capacity(scene, container_argument(call, 0));
    sp_container_fill(scene, container_argument(call, 0), call->args[1].number, duration);
    if (scene->motion_checker)
        sp_check_fill(call, container_argument(call, 0), call->args[1].number);
    if (duration > 0)
        sp_note_flow_until(scene, sp_clock_after(scene, duration));
}

// A POUR under way. The pour waits in the event queue, so that PAUSE and STOP can reach it.
typedef struct pour_event {
    sp_event event;
    sp_fluid_record *fluid;
    uint32_t discharge;
    double flow;
    bool running;
} pour_event;

// The particles a second with which a fluid object would now pour this many m³/s.
static double pouring_rate(const sp_scene *scene, const sp_fluid_record *fluid, double flow) {
    const sp_deposit_source *source = sp_deposit_source_of(scene, fluid);
    const double size = (fluid->birth.size + fluid->birth.largest_size) / 2;
    if (fluid->rate > 0)
        return fluid->rate;
    if (fluid->birth.paste > 0)
        return flow / (size * size * size);
    return source && source->rate > 0 ? source->rate : USUAL_RATE;
}

static void set_pour_paused(sp_scene *scene, sp_event *event, bool paused) {
    pour_event *self = (pour_event *)event;
    sp_fluid_record *fluid = self->fluid;
    if (self->running != paused)
        return;
    self->running = !paused;
    sp_discharge_set(scene, self->discharge, paused ? 0 : self->flow);
    sp_deposit_source *source = sp_deposit_source_for(scene, fluid);
    source->rate = pouring_rate(scene, fluid, self->flow);
    source->pours = paused ? source->pours - 1 : source->pours + 1;
    sp_set_flow(scene, fluid, source->flow);
    const double rate = source->pours > 0 ? source->rate : 0;
    if (fluid->entity->live && fluid->rate != rate)
        sp_fluid_emit(scene, fluid, rate, &fluid->birth);
}

static bool finish_pour(sp_scene *scene, sp_event *event) {
    set_pour_paused(scene, event, true);
    sp_discharge_of(scene, ((pour_event *)event)->discharge)->ended = scene->clock.now;
    scene->clock.last_work = scene->clock.now;
    return false;
}

static bool may_pour(const sp_call *call, const sp_fluid_record *fluid, double volume,
                     double duration) {
    const sp_deposit_source *source = sp_deposit_source_of(call->scene, fluid);
    if (source && source->pours >= MOST_POURS) {
        sp_reject(call, &call->args[0], SP_CODE_LIMIT,
                  "'%s' would pass the limit of %d pours at once", fluid->entity->name, MOST_POURS);
        return false;
    }
    return sp_allow_stream(call, &call->args[0], fluid,
                           pouring_rate(call->scene, fluid, volume / duration),
                           fmin(fluid->birth.life, duration));
}

// Where a pour from a cut takes its ground: at the `teeth` of the dredger that carries the fluid
// object, or else at the fluid object.
static sp_vec3 intake_of(sp_scene *scene, const sp_entity *fluid) {
    const sp_slice teeth = sp_slice_of("teeth");
    for (const sp_entity *above = fluid->live->parent; above; above = above->live->parent) {
        above = sp_whole_object_of(above);
        const sp_class *class = sp_class_at(scene, above, scene->clock.now);
        if (class && sp_find_node(class->model, teeth) > 0)
            return sp_pose_now(scene, sp_scene_part(scene, scene->entities.items[above->id], teeth))
                .position;
    }
    return sp_pose_now(scene, fluid).position;
}

static void pour(sp_call *call) {
    enum { VOLUME = 1, DURATION, INTO, FROM };
    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    sp_fluid_record *fluid = sp_subject_fluid(call);
    const double duration = fmax(args[DURATION].number, SHORTEST_POUR);
    if (!carries(call) || !sp_can_take(call, &args[INTO]) || !sp_can_give(call, &args[FROM]) ||
        !may_pour(call, fluid, args[VOLUME].number, duration))
        return;
    const uint32_t into = args[INTO].given ? args[INTO].index : SP_NO_CONTAINER;
    const uint32_t from = args[FROM].given ? args[FROM].index : SP_NO_CONTAINER;
    const double end = sp_clock_after(scene, duration);
    pour_event *self = sp_new(pour_event, 1);
    *self = (pour_event){.event = {.time = end, .run = finish_pour, .set_paused = set_pour_paused},
                         .fluid = fluid,
                         .discharge =
                             sp_discharge_add(scene, (sp_discharge){.fluid = fluid,
                                                                    .into = into,
                                                                    .from = from,
                                                                    .volume = args[VOLUME].number,
                                                                    .subject = fluid->entity->id}),
                         .flow = args[VOLUME].number / (end - scene->clock.now)};
    if (into != SP_NO_CONTAINER || from != SP_NO_CONTAINER)
        sp_discharge_check(scene, self->discharge);
    if (sp_is_earthwork(scene, from) || sp_is_earthwork(scene, into))
        sp_discharge_of(scene, self->discharge)->place =
            sp_keep_place(scene,
                          sp_is_earthwork(scene, from) ? intake_of(scene, fluid->entity)
                                                       : sp_pose_now(scene, fluid->entity).position,
                          NULL);
    if (into != SP_NO_CONTAINER && !sp_is_earthwork(scene, into)) {
        sp_apply_capacity(scene, sp_container_of(scene, into));
        sp_add_target(scene, fluid, (sp_deposit_target){into, self->discharge});
    }
    sp_event_set_subject(&self->event, fluid->entity);
    sp_event_queue_add(&scene->event_queue, &self->event);
    set_pour_paused(scene, &self->event, false);
}

static void set_capacity(sp_call *call) {
    if (call->args[1].number > 0)
        sp_set_class_capacity(call->scene, call->args[0].index, call->args[1].number);
    else
        sp_reject(call, &call->args[1], SP_CODE_OUT_OF_RANGE, "expected a capacity above 0");
}

static const sp_type material_word = {.description = SP_MATERIAL_WORDS, .read = sp_read_choice};
static const sp_type repose = {"an angle", sp_read_number, 1, 80, "from 1 to 80", NULL};

#define NAME SP_VALUE("name", sp_name)
#define F SP_VALUE("f", sp_fluid_object)
#define C SP_VALUE("container", sp_container_name)
#define OPTIONS SP_OPTION("ON", "obj", sp_object_or_part), SP_OPTION("MATERIAL", "m", material_word)

// clang-format off
static const sp_statement rows[] = {
    {"CONTAINER", add_box, 0,
     "A form, tank, pit or truck bed, open at the top. What it cannot hold overflows. The material is "
     "WATER, CONCRETE, SHOTCRETE, DIRT, SAND or SLURRY; by default, whatever lands in it.",
     {NAME, SP_NAMED("BOX|CUBE", "p", sp_point), SP_VALUE("q", sp_point), OPTIONS}},
    {"CONTAINER", add_cylinder, 0, "A round one, with its axis from p to q.",
     {NAME, SP_NAMED("CYLINDER", "p", sp_point), SP_VALUE("q", sp_point),
      SP_VALUE("r", sp_positive_length), OPTIONS}},
    {"CONTAINER", add_pond, 0, "A name for the water that gathers on the ground at p.",
     {NAME, SP_NAMED("POND", "p", sp_point)}},
    {"SETFLOW", set_flow, 0, "The material that its particles carry between them, while it emits.",
     {F, SP_VALUE("volumePerSecond", sp_volume_rate)}},
    {"DEPOSIT", deposit_into, 0, "What lands in it raises a level surface there. Each adds a target.",
     {F, SP_NAMED("INTO", "container", sp_container_name)}},
    {"DEPOSIT", deposit_heap, 0, "What lands on the ground piles up, by default at its material's angle.",
     {F, SP_WORD("HEAP"), SP_OPTION("REPOSE", "deg", repose)}},
    {"DEPOSIT", deposit_water, 0, "What lands on the ground pools, flows and soaks in.",
     {F, SP_WORD("WATER")}},
    {"POUR", pour, SP_MOTION,
     "Emits for d and stops. All of the volume goes INTO a container, and comes FROM another, until that is empty.",
     {F, SP_VALUE("volume", sp_volume), SP_VALUE("d", sp_duration),
      SP_OPTION("INTO", "container", sp_container_name), SP_OPTION("FROM", "container", sp_container_name)}},
    {"FILL", fill, 0, "Takes the contents to a volume, up or down.",
     {C, SP_VALUE("volume", sp_volume), SP_MAYBE("d", sp_duration)}},
    {"DRAIN", drain, 0, "Goes on taking out, down to empty, until a DRAIN of 0.",
     {C, SP_VALUE("volumePerSecond", sp_volume_rate)}},
    {"SET", set_capacity, 0, "The most that a truck of the class carries. What DIG adds beyond that spills.",
     {SP_NAMED("CLASS", "name", sp_class_name), SP_NAMED("CAPACITY", "v", sp_volume)}},
};
// clang-format on

const sp_statement_group sp_deposit_statements = SP_GROUP("Containers and heaps", rows);

#include "effects/earthworks/statements.h"

#include "effects/deposit/arguments.h"
#include "effects/deposit/posed_container.h"
#include "effects/deposit/truck_load.h"
#include "ground/ground.h"
#include "ground/shape_argument.h"
#include "scene/clock.h"
#include "scene/layout.h"
#include "trace/parser.h"

enum { MOST_LIFTS = 1000 };

#define CUT_LIFT 2.0 // metres
#define FILL_LIFT 0.3

enum { NAME, SHAPE, SLOPE, LIFT, VOLUME };

static bool has_few_lifts(const sp_call *call, const sp_lifted_shape *lifts) {
    const sp_ground_shape *shape = lifts->shape;
    const double depth = shape->is_cut ? lifts->datum - shape->low.y : shape->high.y - lifts->datum;
    if (!(depth > MOST_LIFTS * lifts->lift))
        return true;
    sp_reject(call, &call->args[call->args[LIFT].given ? LIFT : SHAPE], SP_CODE_LIMIT,
              "it would pass the limit of %d lifts; give a LIFT of at least %.3g %s", MOST_LIFTS,
              SP_LENGTH(sp_parser_units(call->parser), 1.01 * depth / MOST_LIFTS));
    return false;
}

static void plan(sp_call *call, bool is_cut) {
    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    sp_ground_shape *shape =
        sp_claim_container_name(call, &args[NAME])
            ? sp_make_shape(call,
                            &(sp_shape_request){&args[SHAPE], &args[SLOPE], NULL, is_cut, true})
            : NULL;
    if (!shape)
        return;
    const sp_work_left left = sp_measure_work(shape, sp_ground_now(scene));
    const sp_lifted_shape lifts = {shape, sp_number_or(&args[LIFT], is_cut ? CUT_LIFT : FILL_LIFT),
                                   left.volume > 0 ? left.start : shape->low.y};
    if (!has_few_lifts(call, &lifts))
        return;
    if (left.volume == 0)
        sp_warn(call, &args[SHAPE], SP_CODE_OUT_OF_REACH, "'%.*s' has no volume: its %s the ground",
                SP_QUOTE(args[NAME].text), is_cut ? "floor is not below" : "top is not above");
    const sp_vec3 middle = left.volume > 0 ? sp_vec3_mix(left.low, left.high, 0.5)
                                           : sp_vec3_mix(shape->low, shape->high, 0.5);
    sp_earthwork_add(scene, args[NAME].text, sp_nearest_on_floor(shape, middle),
                     &(sp_earthwork_record){lifts, sp_number_or(&args[VOLUME], NAN)});
    scene->ground->is_shaped = true;
    sp_layout_shape(scene, shape);
    sp_layout_count_earthwork(scene);
}

static void plan_cut(sp_call *call) {
    plan(call, true);
}

static void plan_embankment(sp_call *call) {
    plan(call, false);
}

// The end of a shape at which work starts when nothing draws it to another.
static sp_vec3 start_of(const sp_ground_shape *shape) {
    if (shape->strokes.count > 1 || (shape->strokes.count == 1 && !shape->is_flat))
        return shape->strokes.items[0].from;
    const sp_vec3 size = sp_subtract(shape->high, shape->low);
    const sp_vec3 middle = sp_vec3_mix(shape->low, shape->high, 0.5);
    return sp_subtract(middle,
                       size.x >= size.z ? (sp_vec3){size.x, 0, 0} : (sp_vec3){0, 0, size.z});
}

// The place from which the fronts of a transfer's earthworks start: its other end. Two earthworks
// start where they are nearest to each other.
static sp_vec3 place_of(const sp_scene *scene, const sp_container_record *from,
                        const sp_container_record *into) {
    if (from && into && from->earthwork && into->earthwork)
        return sp_vec3_mix(from->obstacle.domain.origin, into->obstacle.domain.origin, 0.5);
    const sp_container_record *other = from && !from->earthwork ? from : into;
    if (other && !other->earthwork) {
        const sp_posed_container posed = sp_pose_container(scene, other, scene->clock.now);
        return sp_container_centre(&posed, 0);
    }
    return from || into ? start_of((from ? from : into)->earthwork->lifts.shape) : (sp_vec3){0};
}

typedef struct transfer_event {
    sp_event event;
    uint32_t discharge;
} transfer_event;

static bool finish_transfer(sp_scene *scene, sp_event *event) {
    const uint32_t discharge = ((transfer_event *)event)->discharge;
    sp_discharge_set(scene, discharge, 0);
    sp_discharge_of(scene, discharge)->ended = scene->clock.last_work = scene->clock.now;
    return false;
}

static void start_flow(sp_scene *scene, uint32_t discharge, double end) {
    const double volume = sp_discharge_of(scene, discharge)->volume;
    sp_discharge_set(scene, discharge, volume / (end - scene->clock.now));
    transfer_event *self = sp_new(transfer_event, 1);
    *self = (transfer_event){{.time = end, .run = finish_transfer}, discharge};
    sp_event_queue_add(&scene->event_queue, &self->event);
    scene->clock.has_flowed = true;
    sp_clock_note_busy(&scene->clock, end);
}

static void add_discharge(sp_scene *scene, const sp_container_record *from,
                          sp_container_record *into, double volume, double end) {
    if (into)
        sp_apply_capacity(scene, into);
    const uint32_t discharge = sp_discharge_add(
        scene, (sp_discharge){.kind = end > scene->clock.now ? SP_STREAM : SP_TRANSFER,
                              .nominal = !from,
                              .into = into ? into->number : SP_NO_CONTAINER,
                              .from = from ? from->number : SP_NO_CONTAINER,
                              .subject = SP_NO_ID,
                              .volume = volume,
                              .place = sp_keep_place(scene, place_of(scene, from, into), NULL)});
    sp_discharge_check(scene, discharge);
    if (end > scene->clock.now)
        start_flow(scene, discharge, end);
    else
        sp_discharge_finish(scene, discharge);
}

static void transfer(sp_call *call) {
    enum { AMOUNT, DURATION, FROM, INTO };
    sp_scene *scene = call->scene;
    const sp_value *args = call->args;
    if (!sp_can_transfer(call, &args[FROM], &args[INTO]))
        return;
    sp_container_record *from = args[FROM].given ? sp_container_of(scene, args[FROM].index) : NULL;
    sp_container_record *into = args[INTO].given ? sp_container_of(scene, args[INTO].index) : NULL;
    if (from && from == into) {
        sp_reject(call, &args[INTO], SP_CODE_BAD_ARGUMENT, "FROM and INTO are both '%s'",
                  into->name);
        return;
    }
    const double end = sp_clock_after(scene, args[DURATION].number);
    const bool drains_pond = from && from->is_pond;
    if (drains_pond || (into && into->is_pond))
        sp_order_pumping(scene, from, into, args[AMOUNT].number, end);
    if (!drains_pond)
        add_discharge(scene, from, into, args[AMOUNT].number, end);
    else if (end > scene->clock.now)
        sp_note_flow_until(scene, end);
}

static const sp_type lift = {"a height", sp_read_length, 0.01, 1e6, "of at least 1 cm", NULL};

#define EARTHWORK                                                                                  \
    SP_VALUE("name", sp_name), SP_VALUE("shape", sp_floor_shape),                                  \
        SP_OPTION("SLOPE", "deg", sp_side_slope), SP_OPTION("LIFT", "h", lift),                    \
        SP_OPTION("VOLUME", "v", sp_volume)

// clang-format off
static const sp_statement rows[] = {
    {"CUT", plan_cut, 0,
     "Plans ground to be taken out, down to the shape's floor, in lifts of 2 m by default. VOLUME is what "
     "your model says it holds; by default the geometry decides. Nothing changes yet.",
     {EARTHWORK}},
    {"EMBANK", plan_embankment, 0,
     "Plans ground to be built up to the shape, in lifts of 0.3 m by default.", {EARTHWORK}},
    {"TRANSFER", transfer, 0,
     "Moves v steadily over d, out of a cut or a container, and into an embankment or a container. With "
     "no FROM the material is supplied, and with no INTO it is removed. A pond takes water, and gives it "
     "to another pond or to nowhere.",
     {SP_VALUE("v", sp_volume), SP_VALUE("d", sp_duration), SP_OPTION("FROM", "a", sp_container_name),
      SP_OPTION("INTO", "b", sp_container_name)}},
};
// clang-format on

const sp_statement_group sp_earthwork_statements = SP_GROUP("Earthworks", rows);

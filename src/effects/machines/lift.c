// LIFT and ERECT: where the hook must be to take a load and to land it, and the cycle between.
#include "effects/effect.h"
#include "effects/machines/hook_path.h"
#include "effects/machines/machines.h"
#include "effects/machines/solver.h"
#include "scene/drape.h"
#include "scene/drive.h"
#include "scene/layout.h"
#include "scene/references.h"

enum { CRANE, LOAD, POINT, DURATION, HEADING };

// Metres.
#define SHORT_SLING 1.0 // the height of the hook above a load, unless the crane cannot reach it
#define SHORTEST_SLING 0.1
#define LEAST_RISE 2.0 // of a load, over the higher end of its way, before the headroom is added
#define SIDE_ROOM 0.5

#define SLING_SLOPE 1.2 // a sling's height over its spread: 50 degrees

// A load's origin and axes at one end of its way.
typedef struct load_place {
    sp_vec3 origin;
    sp_mat3 rotation;
} load_place;

typedef struct lift_plan {
    const sp_call *call;
    const sp_chain *chain;
    sp_load_shape shape;
    load_place start, end;
    bool is_on_hook; // already, so that there is nothing to fetch
    sp_joint_values taking, landing;
    sp_lift lift;
} lift_plan;

// The motions under way, carried on to a share of the statement's duration.
static sp_moment moment_at(const sp_call *call, double share) {
    return (sp_moment){call->scene->clock.now, share * call->args[DURATION].number};
}

static sp_pose crane_pose_at(const sp_call *call, double share) {
    return sp_pose_at(call->scene, call->scene->current.subject, moment_at(call, share));
}

static sp_vec3 hook_point_at(const lift_plan *plan, const load_place *place) {
    return sp_subtract(place->origin, sp_apply(&place->rotation, plan->lift.offset));
}

static sp_extent_box box_at(const lift_plan *plan, const load_place *place) {
    sp_extent_box box = sp_turned_box(&place->rotation, plan->shape.bounds);
    box.centre = sp_add(box.centre, place->origin);
    return box;
}

static void hang_from(lift_plan *plan, sp_vec3 hook) {
    plan->lift.offset =
        sp_apply_inverse(&plan->start.rotation, sp_subtract(plan->start.origin, hook));
}

static sp_shortfall reach(const lift_plan *plan, const load_place *place, double share,
                          sp_joint_values *values) {
    const sp_pose crane = crane_pose_at(plan->call, share);
    return sp_solve_point(plan->chain, sp_to_local(&crane, hook_point_at(plan, place)), values);
}

// Solves both ends of the way. If `rejects`, an end that is out of reach rejects the call.
static bool reach_both_ends(lift_plan *plan, bool rejects) {
    const sp_call *call = plan->call;
    const bool erects = plan->shape.node > 0;
    plan->taking = sp_joints_now(call->scene, call->scene->current.subject, plan->chain);
    const sp_shortfall first =
        plan->is_on_hook ? (sp_shortfall){0} : reach(plan, &plan->start, SP_FETCHED, &plan->taking);
    plan->landing = plan->taking;
    const sp_shortfall second = reach(plan, &plan->end, SP_LOWERED, &plan->landing);
    if (rejects && first.distance > 0)
        sp_reject_shortfall(call, erects ? POINT : LOAD, erects ? "point" : "load", first);
    else if (rejects && second.distance > 0)
        sp_reject_shortfall(call, erects ? LOAD : POINT, erects ? "part's place" : "point", second);
    return first.distance == 0 && second.distance == 0;
}

// The hook stands over the load's middle. Slings are shortened for a crane that is short of height.
static bool hang_in_slings(lift_plan *plan) {
    const sp_extent_box box = box_at(plan, &plan->start);
    double height = SHORT_SLING;
    for (int i = 0; i < plan->lift.sling_count; i++) {
        const sp_vec3 out = sp_subtract(plan->lift.sling_ends[i], plan->shape.bounds.centre);
        height = fmax(height, SLING_SLOPE * sp_length_xz(out));
    }
    while (true) {
        hang_from(plan, sp_add(box.centre, (sp_vec3){0, box.half.y + height, 0}));
        const bool is_last = height == SHORTEST_SLING;
        if (reach_both_ends(plan, is_last))
            return true;
        if (is_last)
            return false;
        height = fmax(height / 2, SHORTEST_SLING);
    }
}

// A load that is on the hook stays as it hangs, and an object with an `eye` hangs by that.
static bool rig(lift_plan *plan, const sp_entity *hook) {
    const sp_scene *scene = plan->call->scene;
    const sp_load_shape *shape = &plan->shape;
    const int eye = shape->node == 0 ? sp_find_node(shape->model, sp_slice_of("eye")) : -1;
    if (eye < 0)
        sp_fix_slings(shape, &plan->lift);
    if (!plan->is_on_hook && eye < 0)
        return hang_in_slings(plan);
    const sp_pose held =
        plan->is_on_hook ? sp_pose_now(scene, hook)
                         : sp_node_pose(scene, shape->object, &shape->whole, eye, shape->moment);
    const sp_extent_box box = box_at(plan, &plan->start);
    if (held.position.y <= box.centre.y + box.half.y)
        plan->lift.sling_count = 0;
    hang_from(plan, held.position);
    return reach_both_ends(plan, true);
}

static void plan_fetch(lift_plan *plan, sp_work_cycle *cycle) {
    sp_scene *scene = plan->call->scene;
    const sp_entity *crane = scene->current.subject;
    const sp_pose pose = crane_pose_at(plan->call, 0);
    sp_hook_trip trip = {.from = sp_joints_now(scene, crane, plan->chain),
                         .to = plan->taking,
                         .corridor = {.half = {2 * SIDE_ROOM, 0, 2 * SIDE_ROOM}, .crane = crane},
                         .least_height = hook_point_at(plan, &plan->start).y,
                         .risen = 0.2 * SP_FETCHED,
                         .crossed = 0.7 * SP_FETCHED,
                         .lowered = SP_FETCHED};
    sp_plan_hook_trip(scene, &pose, &trip, cycle);
    plan->taking = trip.to;
    sp_cycle_move(cycle, plan->taking, SP_SLUNG_BY)->action = SP_SLING_LOAD;
}

// How far a load reaches from the hook, in plan. One that turns may reach that far in any
// direction.
static sp_vec3 swept_half(const lift_plan *plan) {
    const sp_extent_box box = box_at(plan, &plan->start);
    const sp_vec3 aside = sp_subtract(box.centre, hook_point_at(plan, &plan->start));
    sp_vec3 half = {box.half.x + fabs(aside.x), 0, box.half.z + fabs(aside.z)};
    if (sp_distance(plan->start.rotation.x, plan->end.rotation.x) > 1e-6)
        half.x = half.z = sp_length(half);
    return sp_add(half, (sp_vec3){SIDE_ROOM, 0, SIDE_ROOM});
}

static void plan_carry(const lift_plan *plan, sp_work_cycle *cycle) {
    sp_scene *scene = plan->call->scene;
    const sp_pose pose = crane_pose_at(plan->call, SP_HOISTED);
    const sp_extent_box start = box_at(plan, &plan->start);
    const sp_extent_box end = box_at(plan, &plan->end);
    const double underside = start.centre.y - start.half.y;
    const double landed = end.centre.y - end.half.y;
    sp_hook_trip trip = {.from = plan->taking,
                         .to = plan->landing,
                         .corridor = {.half = swept_half(plan),
                                      .crane = scene->current.subject,
                                      .load = &plan->shape},
                         .depth = hook_point_at(plan, &plan->start).y - underside,
                         .least_height =
                             (plan->is_on_hook ? landed : fmax(underside, landed)) + LEAST_RISE,
                         .risen = SP_HOISTED,
                         .crossed = SP_SWUNG,
                         .lowered = SP_LOWERED,
                         .crossing_action = SP_TURN_LOAD};
    sp_plan_hook_trip(scene, &pose, &trip, cycle);
    sp_cycle_move(cycle, trip.to, SP_LET_GO);
    sp_cycle_move(cycle, trip.to, 1)->action = SP_LET_LOAD_GO;
}

static void start_lift(lift_plan *plan, sp_entity *load) {
    const sp_call *call = plan->call;
    sp_scene *scene = call->scene;
    sp_entity *crane = scene->current.subject;
    sp_lift *lift = sp_arena_copy(&scene->arena, &plan->lift, sizeof plan->lift);
    lift->load = load;
    lift->hook = sp_scene_part(scene, crane, sp_slice_of(plan->chain->tool_part->name));
    lift->keyword = call->row->keyword;
    sp_call_location(call, &lift->place);
    sp_end_cycle(scene, crane);
    sp_clear_hook(scene, lift->hook, load);
    sp_work_cycle cycle = {.duration = call->args[DURATION].number,
                           .chain = plan->chain,
                           .act = sp_handle_load,
                           .lift = lift};
    if (plan->is_on_hook)
        sp_cycle_move(&cycle, plan->taking, 0)->action = SP_SLING_LOAD;
    else
        plan_fetch(plan, &cycle);
    plan_carry(plan, &cycle);
    cycle.steps.items[plan->is_on_hook].takes_over = true;
    sp_start_cycle(call, &cycle);
    sp_release(&cycle.steps);
    sp_layout_point(scene, call->args[POINT].vector);
    if (!scene->effects->machines->sling)
        scene->effects->machines->sling =
            sp_library_model(scene->library, NULL, "cylinder", &(sp_fit){.scale = 1}, NULL);
}

// Whether the crane can take the load, which is NULL for a part that no statement has named.
static bool may_lift(const sp_call *call, const sp_entity *object, const sp_entity *load) {
    const sp_scene *scene = call->scene;
    const sp_entity *crane = scene->current.subject;
    const sp_value *argument = &call->args[LOAD];
    if (object->kind != SP_SOLID)
        sp_reject(call, argument, SP_CODE_WRONG_OBJECT, "the fluid object '%s' cannot be slung",
                  object->name);
    else if (!sp_pose_now(scene, object).placed)
        sp_reject(call, argument, SP_CODE_WRONG_OBJECT, "'%s' has not been placed", object->name);
    else if (object == crane || (load && sp_moves_with(scene, crane, load, scene->clock.now)))
        sp_reject(call, argument, SP_CODE_ATTACHMENT_CYCLE,
                  "'%s' cannot lift itself, or what carries it", crane->name);
    else
        return true;
    return false;
}

void sp_crane_lift(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *load = sp_object_of(scene, &call->args[LOAD]);
    lift_plan plan = {.call = call, .chain = sp_chain_of(call, SP_TOOL_HOOK)};
    if (!plan.chain || !may_lift(call, load, load))
        return;
    const sp_entity *hook =
        sp_named_part(scene->current.subject, sp_slice_of(plan.chain->tool_part->name));
    plan.is_on_hook = hook && sp_moves_with(scene, load, hook, scene->clock.now);
    plan.shape = sp_measure_load(scene, load, 0, moment_at(call, plan.is_on_hook ? 0 : SP_FETCHED));
    sp_angles angles = plan.shape.own.angles;
    angles.heading = plan.lift.heading = sp_number_or(&call->args[HEADING], angles.heading);
    plan.lift.landing =
        sp_draped_point(scene, load, &(sp_segment){.parent = SP_NO_ID}, call->args[POINT].vector);
    plan.start = (load_place){plan.shape.own.position, plan.shape.own.rotation};
    plan.end = (load_place){plan.lift.landing, sp_rotation(angles)};
    if (rig(&plan, hook))
        start_lift(&plan, load);
}

// Shows a part, with all that it carries, at its starting place.
static void lay_out(const lift_plan *plan, sp_entity *object, sp_entity *part) {
    sp_scene *scene = plan->call->scene;
    const sp_model *model = plan->shape.model;
    const sp_pose whole = sp_pose_now(scene, object);
    const sp_pose frame =
        sp_rest_frame(scene, object, &whole, plan->shape.node, SP_AT(scene->clock.now));
    sp_drive_angles(scene, part, (sp_angles){0});
    sp_drive_place(scene, part, NULL, sp_to_local(&frame, plan->start.origin), SP_JUMPS);
    sp_set(scene, part, SP_HIDDEN)->slope = 1; // see sp_is_erection
    object->details->has_erected_parts = true;
    for (int node = plan->shape.node + 1; node < (int)model->part_count; node++) {
        if (!sp_is_carried_by(model, node, plan->shape.node))
            continue;
        sp_entity *carried = sp_scene_part(scene, object, sp_slice_of(model->parts[node].name));
        sp_set(scene, carried, SP_HIDDEN)->number = 0;
    }
}

// The number of the part that ERECT names, or -1. A placeholder has no parts, and no error.
static int node_to_erect(const sp_call *call, const sp_entity *object) {
    const sp_value *argument = &call->args[LOAD];
    if (argument->member.length == 0) {
        sp_reject(call, argument, SP_CODE_WRONG_OBJECT,
                  "expected a part, as in '%s:beam1'; LIFT moves a whole object", object->name);
        return -1;
    }
    const sp_model *model = sp_class_at(call->scene, object, call->scene->clock.now)->model;
    const int node = sp_find_node(model, argument->member);
    return node > 0 && may_lift(call, object,
                                sp_named_part(object, sp_slice_of(model->parts[node].name)))
               ? node
               : -1;
}

void sp_crane_erect(sp_call *call) {
    sp_scene *scene = call->scene;
    sp_entity *object = sp_object_of(scene, &call->args[LOAD]);
    lift_plan plan = {.call = call, .chain = sp_chain_of(call, SP_TOOL_HOOK)};
    const int node = plan.chain ? node_to_erect(call, object) : -1;
    if (node < 0)
        return;
    plan.shape = sp_measure_load(scene, object, node, moment_at(call, 0));
    const sp_extent_box bounds = plan.shape.bounds;
    const sp_vec3 underside = sp_subtract(bounds.centre, (sp_vec3){0, bounds.half.y, 0});
    const sp_pose now = sp_rest_frame(scene, object, &plan.shape.whole, node, plan.shape.moment);
    const sp_moment landing = moment_at(call, SP_LOWERED);
    const sp_pose whole = sp_pose_at(scene, object, landing);
    const sp_pose later = sp_rest_frame(scene, object, &whole, node, landing);
    plan.start = (load_place){
        sp_subtract(call->args[POINT].vector, sp_apply(&now.rotation, underside)), now.rotation};
    plan.end = (load_place){later.position, later.rotation};
    if (!rig(&plan, NULL))
        return;
    sp_entity *part = sp_scene_part(scene, object, sp_slice_of(plan.shape.model->parts[node].name));
    lay_out(&plan, object, part);
    start_lift(&plan, part);
}

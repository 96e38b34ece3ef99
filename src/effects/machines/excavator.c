// One pass: lift clear, swing back, lower, cut, lift, swing over the truck, and empty. All swinging
// is above the truck's highest point. The cut keeps the bucket's lowest point at the height of p.
#include "effects/machines/arm.h"
#include "effects/machines/cycle.h"
#include "effects/machines/machines.h"
#include "scene/drive.h"
#include "scene/references.h"
#include "trace/parser.h"

enum { EXCAVATOR, POINT, TRUCK, DURATION, VOLUME };
enum { CUT_STEPS = 8 };

#define FULL (-175.0)    // the curl at which the bucket holds dirt
#define EMPTY (-70.0)    // the curl at which the bucket has emptied
#define HEADROOM 0.25    // metres over the truck
#define LOADING 0.64     // the share of a pass at which the swing to the truck begins
#define CUT_MARGIN 0.025 // of the bucket's length, as joints move in arcs between steps

typedef struct dig_plan {
    sp_arm arm;
    sp_pose pose;
    double track_reach;   // how far out the tracks reach
    sp_bucket_pose entry; // with the teeth at p
    sp_bucket_pose over_truck;
    double ground; // the height of p
    double floor;  // of the truck's bed, in the world
    sp_work_cycle cycle;
} dig_plan;

// Converts a point of the world to a slew and a place in the arm's plane.
static sp_bucket_pose to_arm_plane(const dig_plan *plan, sp_vec3 point) {
    const sp_vec3 out = sp_subtract(sp_to_local(&plan->pose, point), plan->arm.axis);
    return (sp_bucket_pose){sp_heading_of(out), {sp_length_xz(out), out.y, 0}, 0};
}

static bool reject_unreachable(const sp_call *call, int argument, const dig_plan *plan,
                               sp_vec3 place) {
    const sp_arm *arm = &plan->arm;
    const double reach = arm->foot.x + arm->boom.length + arm->stick.length;
    const double scale = plan->pose.scale.x;
    const sp_units units = sp_parser_units(call->parser);
    sp_reject(call, &call->args[argument], SP_CODE_OUT_OF_REACH,
              "the %s is out of reach: it is %.1f %s from '%s' and %.1f %s up, and at ground level "
              "the bucket works from about %.0f to %.0f %s",
              argument == POINT ? "point" : "truck", SP_LENGTH(units, place.x * scale),
              call->scene->current.subject->name, SP_LENGTH(units, place.y * scale),
              (plan->track_reach + 1) * scale / units.length,
              SP_LENGTH(units, (reach + (argument == POINT ? 1 : -0.5)) * scale));
    return false;
}

static bool plan_entry(const sp_call *call, dig_plan *plan) {
    static const double curls[] = {-75, -50, -30, -105};
    const sp_bucket_pose teeth = to_arm_plane(plan, call->args[POINT].vector);
    plan->ground = teeth.wrist.y;
    for (size_t i = 0; i < SP_COUNT_OF(curls) && teeth.wrist.x > plan->track_reach; i++) {
        const sp_vec3 wrist = {teeth.wrist.x - sp_polar(plan->arm.bucket.length, curls[i]).x,
                               plan->ground + sp_bucket_depth(&plan->arm, curls[i]) +
                                   CUT_MARGIN * plan->arm.bucket.length,
                               0};
        plan->entry = (sp_bucket_pose){teeth.slew, wrist, curls[i]};
        if (sp_arm_shortfall(&plan->arm, wrist) == 0)
            return true;
    }
    return reject_unreachable(call, POINT, plan, teeth.wrist);
}

// Dirt goes to the part named `load`, or else to the middle of the truck's top. A truck that is
// still pulling in is loaded where it will be.
static bool plan_emptying(const sp_call *call, dig_plan *plan) {
    static const sp_model no_model = {0};
    const sp_scene *scene = call->scene;
    const sp_entity *truck = sp_object_of(scene, &call->args[TRUCK]);
    const sp_class *class = sp_class_at(scene, truck, scene->clock.now);
    const sp_model *model = class ? class->model : &no_model;
    const sp_pose pose = sp_pose_at(
        scene, truck, (sp_moment){scene->clock.now, LOADING * call->args[DURATION].number});
    sp_vec3 top = sp_vec3_mix(sp_vec3_load(model->low), sp_vec3_load(model->high), 0.5);
    top.y = model->high[1];
    const int node = sp_find_node(model, sp_slice_of("load"));
    sp_assume(node <= 0 || model->parts);
    const sp_vec3 load =
        sp_to_world(&pose, node > 0 ? sp_vec3_load(model->parts[node].pivot) : top);
    const sp_bucket_pose over_load = to_arm_plane(plan, load);
    const double height =
        to_arm_plane(plan, sp_to_world(&pose, top)).wrist.y + plan->arm.sweep + HEADROOM;
    const sp_vec3 wanted = {over_load.wrist.x + 0.3 * plan->arm.bucket.length, height, 0};
    plan->floor = load.y;
    plan->over_truck = (sp_bucket_pose){over_load.slew, sp_arm_clamp(&plan->arm, wanted), FULL};
    const bool near_enough = fabs(plan->over_truck.wrist.x - wanted.x) < plan->arm.bucket.length &&
                             sp_arm_shortfall(&plan->arm, plan->over_truck.wrist) < 1e-6;
    return near_enough || reject_unreachable(call, TRUCK, plan, over_load.wrist);
}

// Moves the bucket to a pose, from the end of the last step until a share of the pass.
static sp_cycle_step *add_step(dig_plan *plan, sp_bucket_pose pose, double until) {
    sp_work_cycle *cycle = &plan->cycle;
    sp_cycle_step *step = &cycle->steps[cycle->step_count++];
    *step = (sp_cycle_step){.from = step > cycle->steps ? step[-1].to : 0, .to = until};
    pose.wrist = sp_arm_clamp(&plan->arm, pose.wrist);
    sp_arm_inverse(&plan->arm, pose, step->angles);
    return step;
}

static sp_bucket_pose at_height(sp_bucket_pose pose, double height) {
    pose.wrist.y = fmax(pose.wrist.y, height);
    return pose;
}

// The bucket curls and is drawn in, though never into the tracks.
static sp_bucket_pose cut(dig_plan *plan, double from, double until) {
    const sp_bucket_pose entry = plan->entry;
    const double end =
        fmax(entry.wrist.x - plan->arm.bucket.length / 2, plan->track_reach + plan->arm.sweep);
    sp_bucket_pose pose = entry;
    for (int i = 1; i <= CUT_STEPS; i++) {
        const double share = sp_ease((double)i / CUT_STEPS);
        pose.curl = sp_mix(entry.curl, FULL, share);
        pose.wrist.x = sp_mix(entry.wrist.x, end, share);
        pose.wrist.y = plan->ground + sp_bucket_depth(&plan->arm, pose.curl) +
                       2 * CUT_MARGIN * plan->arm.bucket.length;
        sp_cycle_step *step = add_step(plan, pose, sp_mix(from, until, (double)i / CUT_STEPS));
        step->linear = true;
        step->fill_share = i == 1 ? until - from : 0;
    }
    return pose;
}

static void plan_steps(dig_plan *plan, sp_bucket_pose start) {
    const double clear = plan->over_truck.wrist.y;
    if (start.wrist.y < clear - HEADROOM)
        add_step(plan, at_height(start, clear), 0.1);
    add_step(plan, at_height(plan->entry, clear), 0.26);
    add_step(plan, plan->entry, 0.38);
    add_step(plan, at_height(cut(plan, 0.38, 0.52), clear), LOADING);
    add_step(plan, plan->over_truck, 0.82);
    add_step(plan, (sp_bucket_pose){plan->over_truck.slew, plan->over_truck.wrist, EMPTY}, 1);
    plan->cycle.steps[plan->cycle.step_count++] = (sp_cycle_step){.from = 0.87, .pours = true};
}

static sp_bucket_pose bucket_pose_now(const sp_scene *scene, const dig_plan *plan) {
    double angles[SP_MAX_JOINTS] = {0};
    for (int i = 0; i < SP_MAX_JOINTS; i++) {
        const sp_machine_joint *joint = &plan->cycle.joints[i];
        const sp_entity *part = sp_named_part(scene->current.subject, sp_slice_of(joint->part));
        angles[i] = part ? sp_number_now(scene, part, joint->channel) : 0;
    }
    return sp_arm_forward(&plan->arm, angles);
}

static sp_dirt_emitter emitter_of(const dig_plan *plan) {
    const sp_vec3 teeth = sp_polar(plan->arm.bucket.length, plan->arm.bucket.rest);
    const sp_vec3 aside = {0, 0, 0.8 * plan->arm.bucket_part->high[2]};
    return (sp_dirt_emitter){
        .part = "bucket",
        .source = sp_box_domain(sp_subtract(sp_times(teeth, 0.8), aside), sp_add(teeth, aside)),
        .velocity = sp_box_domain((sp_vec3){-0.3, -0.3, -0.2}, (sp_vec3){0.3, 0.3, 0.2}),
        .rate = 4000,
        .life = 1.5,
        .floor = plan->floor};
}

// The bucket's mouth runs from its hinge to its teeth, with the bowl anticlockwise of that line.
static sp_domain bowl_of(const sp_arm *arm) {
    const sp_vec3 along = sp_polar(arm->bucket.length, arm->bucket.rest);
    const sp_vec3 inward = sp_polar(arm->bucket.length, arm->bucket.rest + 90);
    const double half = 0.92 * arm->bucket_part->high[2];
    sp_vec3 corner = sp_add(sp_times(along, 0.16), sp_times(inward, 0.28));
    corner.z = -half;
    return (sp_domain){
        SP_BOX, corner, {{0, 0, 2 * half}, sp_times(along, 0.59), sp_times(inward, -0.3)}, 0};
}

void sp_excavator_dig(sp_call *call) {
    static const char *const names[] = {"cab", "boom", "stick", "bucket", "teeth", NULL};
    sp_scene *scene = call->scene;
    sp_entity *excavator = scene->current.subject;
    const sp_part *parts[SP_ARM_PARTS];
    if (!sp_find_joints(call, "excavator", names, parts))
        return;
    dig_plan plan = {.pose = sp_pose_now(scene, excavator),
                     .track_reach =
                         sp_class_at(scene, excavator, scene->clock.now)->model->parts[0].high[0],
                     .cycle = {.duration = call->args[DURATION].number,
                               .joints = {{names[SP_CAB], SP_HEADING},
                                          {names[SP_BOOM], SP_PITCH},
                                          {names[SP_STICK], SP_PITCH},
                                          {names[SP_BUCKET], SP_PITCH}},
                               .joint_count = SP_MAX_JOINTS}};
    if (!sp_arm_measure(&plan.arm, parts)) {
        sp_reject(call, &call->args[EXCAVATOR], SP_CODE_WRONG_OBJECT,
                  "the arm of '%s' does not point along its model's +X; see TURN in CLASS",
                  excavator->name);
    } else if (plan_entry(call, &plan) && plan_emptying(call, &plan)) {
        plan_steps(&plan, bucket_pose_now(scene, &plan));
        plan.cycle.emitter = emitter_of(&plan);
        const sp_domain bowl = bowl_of(&plan.arm);
        sp_end_cycle(scene, excavator);
        plan.cycle.transfer =
            sp_plan_loading(scene, excavator, &bowl, sp_object_of(scene, &call->args[TRUCK]),
                            sp_number_or(&call->args[VOLUME], NAN));
        sp_start_cycle(call, &plan.cycle);
    }
}

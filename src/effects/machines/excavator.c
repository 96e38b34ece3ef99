// One pass: lift clear, swing back, lower, cut, lift, swing over the truck, and empty. All swinging
// is done above the truck's highest point, and the cut keeps the bucket's lowest at the height of
// p.
#include "effects/machines/arm.h"
#include "effects/machines/machines.h"
#include "effects/machines/routine.h"
#include "scene/drive.h"
#include "scene/references.h"
#include "trace/parser.h"

enum { EXCAVATOR, POINT, TRUCK, DURATION, VOLUME };
enum { CUT_STEPS = 8 };

#define FULL (-175.0)    // the curl at which the bucket holds dirt
#define EMPTY (-70.0)    // and at which it has let it all go
#define HEADROOM 0.25    // metres over the truck
#define LOADING 0.64     // the share of a pass at which the swing to the truck begins
#define CUT_MARGIN 0.025 // of the bucket's length, as joints move in arcs between cues

typedef struct pass {
    sp_arm arm;
    sp_pose pose;
    double body;   // how far out the tracks reach
    sp_grip bite;  // with the teeth at p
    sp_grip over;  // the truck
    double ground; // the height of p
    double floor;  // of the truck's bed, in the world
    sp_routine routine;
} pass;

// A point of the world as a slew, and a place in the arm's plane.
static sp_grip sight(const pass *plan, sp_vec3 point) {
    const sp_vec3 out = sp_subtract(sp_to_local(&plan->pose, point), plan->arm.axis);
    return (sp_grip){sp_heading_of(out), {sp_level_length(out), out.y, 0}, 0};
}

static bool refuse(const sp_call *call, int argument, const pass *plan, sp_vec3 place) {
    const sp_arm *arm = &plan->arm;
    const double reach = arm->foot.x + arm->boom.length + arm->stick.length;
    const double scale = plan->pose.scale.x;
    const sp_units units = sp_parser_units(call->parser);
    sp_reject(call, &call->args[argument], SP_CODE_OUT_OF_REACH,
              "the %s is out of reach: it is %.1f %s from '%s' and %.1f %s up, and at ground level "
              "the bucket works from about %.0f to %.0f %s",
              argument == POINT ? "point" : "truck", SP_LENGTH(units, place.x * scale),
              call->scene->current.subject->name, SP_LENGTH(units, place.y * scale),
              (plan->body + 1) * scale / units.length,
              SP_LENGTH(units, (reach + (argument == POINT ? 1 : -0.5)) * scale));
    return false;
}

static bool plan_bite(const sp_call *call, pass *plan) {
    static const double curls[] = {-75, -50, -30, -105};
    const sp_grip teeth = sight(plan, call->args[POINT].vector);
    plan->ground = teeth.wrist.y;
    for (size_t i = 0; i < SP_COUNT_OF(curls) && teeth.wrist.x > plan->body; i++) {
        const sp_vec3 wrist = {teeth.wrist.x - sp_polar(plan->arm.bucket.length, curls[i]).x,
                               plan->ground + sp_arm_hang(&plan->arm, curls[i]) +
                                   CUT_MARGIN * plan->arm.bucket.length,
                               0};
        plan->bite = (sp_grip){teeth.slew, wrist, curls[i]};
        if (sp_arm_shortfall(&plan->arm, wrist) == 0)
            return true;
    }
    return refuse(call, POINT, plan, teeth.wrist);
}

// Dirt goes to the part named `load`, or else to the middle of the truck's top. A truck that is
// still pulling in is loaded where it will be.
static bool plan_emptying(const sp_call *call, pass *plan) {
    static const sp_model nothing = {0};
    const sp_scene *scene = call->scene;
    const sp_entity *truck = sp_object_of(scene, &call->args[TRUCK]);
    const sp_class *class = sp_class_at(scene, truck, scene->clock.now);
    const sp_model *model = class ? class->model : &nothing;
    const sp_pose pose = sp_pose_at(
        scene, truck, (sp_moment){scene->clock.now, LOADING * call->args[DURATION].number});
    sp_vec3 top = sp_vec3_mix(sp_vec3_load(model->low), sp_vec3_load(model->high), 0.5);
    top.y = model->high[1];
    const int node = sp_find_node(model, sp_slice_of("load"));
    sp_assume(node <= 0 || model->parts);
    const sp_vec3 load =
        sp_to_world(&pose, node > 0 ? sp_vec3_load(model->parts[node].pivot) : top);
    const sp_grip seen = sight(plan, load);
    const double height = sight(plan, sp_to_world(&pose, top)).wrist.y + plan->arm.sweep + HEADROOM;
    const sp_vec3 wanted = {seen.wrist.x + 0.3 * plan->arm.bucket.length, height, 0};
    plan->floor = load.y;
    plan->over = (sp_grip){seen.slew, sp_arm_clamp(&plan->arm, wanted), FULL};
    const bool near_enough = fabs(plan->over.wrist.x - wanted.x) < plan->arm.bucket.length &&
                             sp_arm_shortfall(&plan->arm, plan->over.wrist) < 1e-6;
    return near_enough || refuse(call, TRUCK, plan, seen.wrist);
}

// Takes the bucket to a grip, from the end of the last cue until a share of the pass.
static sp_cue *go(pass *plan, sp_grip grip, double until) {
    sp_routine *routine = &plan->routine;
    sp_cue *cue = &routine->cues[routine->cue_count++];
    *cue = (sp_cue){.from = cue > routine->cues ? cue[-1].to : 0, .to = until};
    grip.wrist = sp_arm_clamp(&plan->arm, grip.wrist);
    sp_arm_solve(&plan->arm, grip, cue->angles);
    return cue;
}

static sp_grip at_height(sp_grip grip, double height) {
    grip.wrist.y = fmax(grip.wrist.y, height);
    return grip;
}

// The bucket curls and is drawn in, though never into the tracks.
static sp_grip cut(pass *plan, double from, double until) {
    const sp_grip bite = plan->bite;
    const double end =
        fmax(bite.wrist.x - plan->arm.bucket.length / 2, plan->body + plan->arm.sweep);
    sp_grip grip = bite;
    for (int step = 1; step <= CUT_STEPS; step++) {
        const double share = sp_ease((double)step / CUT_STEPS);
        grip.curl = sp_mix(bite.curl, FULL, share);
        grip.wrist.x = sp_mix(bite.wrist.x, end, share);
        grip.wrist.y = plan->ground + sp_arm_hang(&plan->arm, grip.curl) +
                       2 * CUT_MARGIN * plan->arm.bucket.length;
        sp_cue *cue = go(plan, grip, sp_mix(from, until, (double)step / CUT_STEPS));
        cue->steady = true;
        cue->scoops = step == 1 ? until - from : 0;
    }
    return grip;
}

static void plan_cues(pass *plan, sp_grip start) {
    const double clear = plan->over.wrist.y;
    if (start.wrist.y < clear - HEADROOM)
        go(plan, at_height(start, clear), 0.1);
    go(plan, at_height(plan->bite, clear), 0.26);
    go(plan, plan->bite, 0.38);
    go(plan, at_height(cut(plan, 0.38, 0.52), clear), LOADING);
    go(plan, plan->over, 0.82);
    go(plan, (sp_grip){plan->over.slew, plan->over.wrist, EMPTY}, 1);
    plan->routine.cues[plan->routine.cue_count++] = (sp_cue){.from = 0.87, .pours = true};
}

static sp_grip grip_now(const sp_scene *scene, const pass *plan) {
    double turns[SP_MOST_JOINTS] = {0};
    for (int i = 0; i < SP_MOST_JOINTS; i++) {
        const sp_joint *joint = &plan->routine.joints[i];
        const sp_entity *part = sp_named_part(scene->current.subject, sp_slice_of(joint->part));
        turns[i] = part ? sp_number_now(scene, part, joint->channel) : 0;
    }
    return sp_arm_grip(&plan->arm, turns);
}

static sp_spill spill_of(const pass *plan) {
    const sp_vec3 teeth = sp_polar(plan->arm.bucket.length, plan->arm.bucket.rest);
    const sp_vec3 aside = {0, 0, 0.8 * plan->arm.scoop->high[2]};
    return (sp_spill){
        .part = "bucket",
        .source = sp_box_domain(sp_subtract(sp_times(teeth, 0.8), aside), sp_add(teeth, aside)),
        .velocity = sp_box_domain((sp_vec3){-0.3, -0.3, -0.2}, (sp_vec3){0.3, 0.3, 0.2}),
        .rate = 4000,
        .life = 1.5,
        .floor = plan->floor};
}

// The bucket's mouth runs from its hinge to its teeth, with the bowl anticlockwise of that.
static sp_domain bowl_of(const sp_arm *arm) {
    const sp_vec3 along = sp_polar(arm->bucket.length, arm->bucket.rest);
    const sp_vec3 inward = sp_polar(arm->bucket.length, arm->bucket.rest + 90);
    const double half = 0.92 * arm->scoop->high[2];
    sp_vec3 corner = sp_add(sp_times(along, 0.16), sp_times(inward, 0.28));
    corner.z = -half;
    return (sp_domain){
        SP_BOX, corner, {{0, 0, 2 * half}, sp_times(along, 0.59), sp_times(inward, -0.3)}, 0};
}

void sp_dig(sp_call *call) {
    static const char *const names[] = {"cab", "boom", "stick", "bucket", "teeth", NULL};
    sp_scene *scene = call->scene;
    sp_entity *excavator = scene->current.subject;
    const sp_part *parts[SP_ARM_PARTS];
    if (!sp_find_joints(call, "excavator", names, parts))
        return;
    pass plan = {.pose = sp_pose_now(scene, excavator),
                 .body = sp_class_at(scene, excavator, scene->clock.now)->model->parts[0].high[0],
                 .routine = {.duration = call->args[DURATION].number,
                             .joints = {{names[SP_CAB], SP_HEADING},
                                        {names[SP_BOOM], SP_PITCH},
                                        {names[SP_STICK], SP_PITCH},
                                        {names[SP_BUCKET], SP_PITCH}},
                             .joint_count = SP_MOST_JOINTS}};
    if (!sp_arm_measure(&plan.arm, parts)) {
        sp_reject(call, &call->args[EXCAVATOR], SP_CODE_WRONG_OBJECT,
                  "the arm of '%s' does not point along its model's +X; see TURN in CLASS",
                  excavator->name);
    } else if (plan_bite(call, &plan) && plan_emptying(call, &plan)) {
        plan_cues(&plan, grip_now(scene, &plan));
        plan.routine.spill = spill_of(&plan);
        const sp_domain bowl = bowl_of(&plan.arm);
        sp_end_routine(scene, excavator);
        plan.routine.transfer =
            sp_plan_loading(scene, excavator, &bowl, sp_object_of(scene, &call->args[TRUCK]),
                            sp_number_or(&call->args[VOLUME], NAN));
        sp_start_routine(call, &plan.routine);
    }
}

// One pass: lift clear, swing back, lower, cut, lift, swing over the truck, and empty. All swinging
// is above the truck's highest point. The cut keeps the bucket's lowest point at the height of p.
// The bucket's curl is the direction from its hinge to its teeth, anticlockwise from straight out.
#include "effects/machines/dig.h"
#include "effects/machines/plans.h"
#include "trace/parser.h"

enum { CUT_STEPS = 8 };

#define FULL (-175.0)    // the curl at which the bucket holds dirt
#define EMPTY (-70.0)    // the curl at which the bucket has emptied
#define HEADROOM 0.25    // metres over the truck
#define CUT_MARGIN 0.025 // of the bucket's length, as joints move in arcs between steps

typedef struct dig_plan {
    sp_dig_pass *pass;
    const sp_chain *chain;
    sp_vec3 teeth;      // from the bucket's hinge, at rest
    double rest_curl;   // the curl at rest
    double track_reach; // how far out the tracks reach
    double ground;      // the height of p
    double clear;       // the height of the bucket's hinge while it swings
    sp_joint_values start, entry, over_truck;
} dig_plan;

static bool reject_over_tracks(const dig_plan *plan, double distance) {
    const sp_call *call = plan->pass->call;
    sp_reject(call, &call->args[SP_DIG_POINT], SP_CODE_OUT_OF_REACH,
              "the point is out of reach by %.2f %s: it is within the sweep of the tracks of '%s'",
              SP_LENGTH(sp_parser_units(call->parser), distance * fabs(plan->pass->pose.scale.x)),
              call->scene->current.subject->name);
    return false;
}

// Puts the teeth at p, with the first of these curls that reaches it.
static bool plan_entry(dig_plan *plan) {
    static const double curls[] = {-75, -50, -30, -105, -130};
    const sp_call *call = plan->pass->call;
    sp_vec3 point = sp_to_local(&plan->pass->pose, plan->pass->point);
    plan->entry = plan->start;
    const sp_shortfall aside = sp_solve_slew(plan->chain, &point, &plan->entry);
    plan->ground = point.y;
    if (plan->pass->comes_near)
        point.x = fmax(point.x, plan->track_reach + 2 * plan->chain->sweep);
    if (point.x <= plan->track_reach)
        return reject_over_tracks(plan, plan->track_reach - point.x);
    sp_shortfall least = {.distance = INFINITY};
    sp_joint_values nearest = plan->entry;
    for (size_t i = 0; i < SP_COUNT_OF(curls) && least.distance > 0; i++) {
        const double pitch = curls[i] - plan->rest_curl;
        const sp_vec3 hinge = {
            point.x - sp_turned(plan->teeth, sp_sincos(pitch)).x,
            point.y + sp_bucket_depth(plan->chain, pitch) + CUT_MARGIN * sp_length(plan->teeth), 0};
        sp_shortfall shortfall = sp_solve_tip(plan->chain, hinge, &plan->entry);
        shortfall = sp_worse_shortfall(shortfall, sp_solve_pitch(plan->chain, pitch, &plan->entry));
        if (shortfall.distance < least.distance) {
            least = shortfall;
            nearest = plan->entry;
        }
    }
    if (plan->pass->comes_near) {
        const sp_tip_pose tip = sp_tip_pose_of(plan->chain, &nearest);
        plan->entry = nearest;
        if (least.distance > 0)
            plan->ground = tip.point.y - sp_bucket_depth(plan->chain, tip.pitch);
        return true;
    }
    least = sp_worse_shortfall(aside, least);
    if (least.distance > 0)
        sp_reject_shortfall(call, SP_DIG_POINT, "point", least);
    return least.distance == 0;
}

// The bucket may empty up to its own length from the middle of the load.
static bool plan_emptying(dig_plan *plan) {
    const sp_dig_pass *pass = plan->pass;
    const double length = sp_length(plan->teeth);
    sp_vec3 load = sp_to_local(&pass->pose, pass->load);
    plan->over_truck = plan->start;
    const sp_shortfall aside = sp_solve_slew(plan->chain, &load, &plan->over_truck);
    plan->clear = sp_to_local(&pass->pose, pass->truck_top).y + plan->chain->sweep + HEADROOM;
    sp_vec3 wanted = {load.x + 0.3 * length, plan->clear, 0};
    sp_shortfall shortfall = sp_solve_tip_level(plan->chain, wanted, &plan->over_truck);
    if (shortfall.distance > 0) {
        const sp_vec3 error =
            sp_subtract(sp_tip_pose_of(plan->chain, &plan->over_truck).point, wanted);
        wanted.x += CLAMP(error.x, -length, length);
        shortfall = fabs(error.x) < length && fabs(error.y) < 0.1 * HEADROOM
                        ? (sp_shortfall){0}
                        : sp_solve_tip(plan->chain, wanted, &plan->over_truck);
    }
    sp_solve_pitch(plan->chain, FULL - plan->rest_curl, &plan->over_truck);
    shortfall = sp_worse_shortfall(aside, shortfall);
    if (shortfall.distance == 0 || pass->comes_near)
        return true;
    sp_reject_shortfall(pass->call, SP_DIG_TRUCK, "truck", shortfall);
    return false;
}

// The same pose, with the bucket's hinge no lower than it swings.
static sp_joint_values lifted(const dig_plan *plan, sp_joint_values values) {
    const sp_tip_pose tip = sp_tip_pose_of(plan->chain, &values);
    sp_solve_tip_level(plan->chain, (sp_vec3){tip.point.x, fmax(tip.point.y, plan->clear), 0},
                       &values);
    sp_solve_pitch(plan->chain, tip.pitch, &values);
    return values;
}

// The bucket curls and is drawn in, though never into the tracks.
static sp_joint_values cut(dig_plan *plan, double from, double until) {
    const double length = sp_length(plan->teeth);
    const sp_tip_pose entry = sp_tip_pose_of(plan->chain, &plan->entry);
    const double end = fmax(entry.point.x - length / 2, plan->track_reach + plan->chain->sweep);
    sp_joint_values values = plan->entry;
    for (int i = 1; i <= CUT_STEPS; i++) {
        const double share = sp_ease((double)i / CUT_STEPS);
        sp_solve_bucket_on(plan->chain, sp_mix(entry.point.x, end, share),
                           plan->ground + 2 * CUT_MARGIN * length,
                           sp_mix(entry.pitch, FULL - plan->rest_curl, share), &values);
        sp_cycle_step *step =
            sp_cycle_move(&plan->pass->cycle, values, sp_mix(from, until, (double)i / CUT_STEPS));
        step->linear = true;
        step->fill_share = i == 1 ? until - from : 0;
    }
    return values;
}

static void plan_steps(dig_plan *plan) {
    sp_work_cycle *cycle = &plan->pass->cycle;
    if (sp_tip_pose_of(plan->chain, &plan->start).point.y < plan->clear - HEADROOM)
        sp_cycle_move(cycle, lifted(plan, plan->start), 0.1);
    sp_cycle_move(cycle, lifted(plan, plan->entry), 0.26);
    sp_cycle_move(cycle, plan->entry, 0.38);
    sp_cycle_move(cycle, lifted(plan, cut(plan, 0.38, 0.52)), SP_LOADING);
    sp_cycle_move(cycle, plan->over_truck, 0.82);
    sp_joint_values emptied = plan->over_truck;
    sp_solve_pitch(plan->chain, EMPTY - plan->rest_curl, &emptied);
    sp_cycle_move(cycle, emptied, 1);
    sp_cycle_pour(cycle, 0.87);
}

// The bucket's mouth runs from its hinge to its teeth, with the bowl anticlockwise of that line.
static sp_domain bowl_of(const dig_plan *plan) {
    const sp_vec3 along = plan->teeth;
    const sp_vec3 inward = {-along.y, along.x, 0};
    const double half = 0.92 * plan->chain->tool_part->high[2];
    sp_vec3 corner = sp_add(sp_times(along, 0.16), sp_times(inward, 0.28));
    corner.z = -half;
    return (sp_domain){
        SP_BOX, corner, {{0, 0, 2 * half}, sp_times(along, 0.59), sp_times(inward, -0.3)}, 0};
}

bool sp_plan_excavator_pass(sp_dig_pass *pass) {
    const sp_scene *scene = pass->call->scene;
    const sp_chain *chain = pass->chain;
    const sp_vec3 teeth = chain->joints[chain->count - 1].link;
    dig_plan plan = {.pass = pass,
                     .chain = chain,
                     .teeth = teeth,
                     .rest_curl = sp_atan2(teeth.y, teeth.x),
                     .track_reach = chain->model->parts[0].high[0],
                     .start = sp_joints_now(scene, scene->current.subject, chain)};
    const sp_plan_inputs inputs = {chain,
                                   plan.start,
                                   {sp_to_local(&pass->pose, pass->point),
                                    sp_to_local(&pass->pose, pass->load),
                                    sp_to_local(&pass->pose, pass->truck_top)},
                                   pass->comes_near};
    if (!sp_recall_plan(scene, &inputs, &pass->cycle)) {
        if (!plan_entry(&plan) || !plan_emptying(&plan))
            return false;
        plan_steps(&plan);
        sp_keep_plan(scene, &inputs, &pass->cycle);
    }
    pass->bowl = bowl_of(&plan);
    return true;
}

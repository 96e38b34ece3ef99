// One pass: drive in with the bucket level, crowd it full at p, back out, raise it on the way to
// the truck's side, dump, back away, and return to the start. The bucket's pitch counts from rest,
// where its floor is level.
#include "effects/machines/dig.h"
#include "effects/machines/route.h"
#include "scene/drape.h"

enum { CROWD_STEPS = 4, STRAIGHT_STEPS = 4 };
enum { TO_PILE, TO_TRUCK, TO_START, ROUTES };

#define FULL 40.0     // the pitch at which the bucket holds dirt
#define EMPTY (-45.0) // the pitch at which the bucket has emptied
#define STEP_TURN 7.5 // the most degrees that the machine turns in one step
#define HEADROOM 0.1  // metres over the truck
#define GAP 0.12      // metres between the machine and the truck
#define SKIM 0.02     // of the bucket's length: its height over the ground as it fills
#define RUN_UP 0.35   // of the machine's length: how far it takes to reach full speed

// Shares of a pass: filling the bucket, emptying it, and rolling it back from over the bed.
#define CROWDING 0.11
#define DUMPING 0.16
#define RACKING 0.07

// Joint 0 stands for the driving: its value is how far the machine is behind the tool's goal.
typedef struct loader_plan {
    sp_dig_pass *pass;
    const sp_chain *chain;
    sp_vec3 teeth; // from the bucket's hinge, at rest
    double scale;
    sp_yard yard;
    sp_placement start, at_pile, at_truck;
    double back_out; // from the start, if the bucket is still over the truck
    double run_in;   // the straight to the truck, from where the bucket is clear of the truck
    sp_joint_values entry, carry, raised, dumped;
    sp_driving_route routes[ROUTES];
} loader_plan;

static sp_footprint footprint_of(const sp_model *model, const sp_pose *pose, double margin) {
    const sp_vec3 a = sp_stretch(sp_vec3_load(model->low), pose->scale);
    const sp_vec3 b = sp_stretch(sp_vec3_load(model->high), pose->scale);
    const sp_vec3 low = sp_vec3_min(a, b);
    const sp_vec3 high = sp_vec3_max(a, b);
    return (sp_footprint){low.x - margin, high.x + margin, low.z - margin, high.z + margin};
}

// How far ahead of the machine's origin its body and wheels reach.
static double nose_of(const loader_plan *plan) {
    const sp_model *model = plan->chain->model;
    double nose = model->parts[0].high[0];
    for (const sp_part *part = model->parts; part < model->parts + model->part_count; part++)
        if (part->wheel_radius > 0)
            nose = fmax(nose, part->pivot[0] + part->high[0]);
    return nose * plan->scale;
}

// How far ahead of the machine's origin the teeth are.
static double teeth_ahead(const loader_plan *plan, sp_joint_values values) {
    values.of[0] = 0;
    const sp_tip_pose tip = sp_tip_pose_of(plan->chain, &values);
    return (tip.point.x + sp_turned(plan->teeth, sp_sincos(tip.pitch)).x) * plan->scale;
}

// The furthest ahead that the bucket reaches while it is lifted: with every link level.
static double longest_reach(const loader_plan *plan) {
    const sp_chain *chain = plan->chain;
    double reach = chain->joints[0].link.x + chain->sweep;
    for (int i = 1; i < chain->count - 1; i++)
        reach += sp_length(chain->joints[i].link) +
                 (chain->joints[i].kind == SP_JOINT_SLIDE
                      ? fmax(fmax(plan->entry.of[i], plan->raised.of[i]), 0)
                      : 0);
    return reach * plan->scale;
}

// A draped machine stands on the terrain. Any other stays at `point`'s height.
static double ground_at(const loader_plan *plan, sp_vec3 point) {
    const sp_scene *scene = plan->pass->call->scene;
    return sp_draped_point(scene, scene->current.subject, &(sp_segment){.parent = SP_NO_ID}, point)
        .y;
}

// The height of a point of the world over the ground that the machine would stand on there.
static double height_of(const loader_plan *plan, sp_vec3 point) {
    const double ground = ground_at(plan, (sp_vec3){point.x, plan->start.position.y, point.z});
    return (point.y - ground) / fmax(fabs(plan->pass->pose.scale.y), 1e-12);
}

static sp_shortfall lift_bucket(const loader_plan *plan, double height, double pitch,
                                sp_joint_values *values) {
    return sp_solve_bucket_on(plan->chain, 0, height, pitch, values);
}

// The bucket must clear the truck while it is full. It goes higher if it can, to dump from above.
static bool plan_joints(loader_plan *plan) {
    const sp_dig_pass *pass = plan->pass;
    const double length = sp_length(plan->teeth);
    const double floor = height_of(plan, pass->point);
    const double top = height_of(plan, pass->truck_top) + HEADROOM;
    const sp_shortfall pile = lift_bucket(plan, floor + SKIM * length, 0, &plan->entry);
    const sp_shortfall truck = lift_bucket(plan, top, FULL, &plan->raised);
    if (!pass->comes_near && (pile.distance > 0 || truck.distance > 0)) {
        const bool is_pile = pile.distance > 0;
        sp_reject_shortfall(pass->call, is_pile ? SP_DIG_POINT : SP_DIG_TRUCK,
                            is_pile ? "point" : "truck", is_pile ? pile : truck);
        return false;
    }
    lift_bucket(plan, fmax(floor, 0) + 0.25 * length, FULL, &plan->carry);
    lift_bucket(plan, top, EMPTY, &plan->raised);
    plan->dumped = plan->raised;
    sp_solve_pitch(plan->chain, FULL, &plan->raised);
    return true;
}

// Where the machine stands to have a point `ahead` of it, in the plane of its chain.
static sp_placement facing(const loader_plan *plan, sp_vec3 point, double heading, double ahead) {
    point.y = plan->start.position.y;
    sp_placement at =
        sp_ahead_of((sp_placement){point, heading + 90}, plan->chain->offset * plan->scale);
    at.heading = heading;
    return sp_ahead_of(at, -ahead);
}

// Faces the truck's left side (`side` is -1) or its right (1), as near as the nose allows.
static void stand_at_truck(loader_plan *plan, int side) {
    const sp_dig_pass *pass = plan->pass;
    const sp_footprint *truck = &plan->yard.obstacle;
    const double load =
        sp_dot(sp_subtract(pass->load, pass->truck_pose.position),
               sp_rotation((sp_angles){.heading = pass->truck_pose.angles.heading}).z);
    const double to_side = side > 0 ? truck->right - load : load - truck->left;
    const double ahead = fmax(to_side + nose_of(plan), teeth_ahead(plan, plan->dumped));
    plan->at_truck = facing(plan, pass->load, pass->truck_pose.angles.heading + 90 * side, ahead);
    plan->run_in = fmax(plan->yard.machine.front + to_side + GAP - ahead, GAP);
}

// Finds the routes for one way of meeting the pile and the truck, and gives their cost.
static double try_routes(loader_plan *plan, double pile_heading, int side) {
    const sp_vec3 point = plan->pass->point;
    const double bite = sp_length(plan->teeth) * plan->scale;
    plan->at_pile = facing(plan, point, pile_heading, teeth_ahead(plan, plan->entry));
    plan->yard.pile = sp_ahead_of((sp_placement){point, pile_heading}, bite).position;
    stand_at_truck(plan, side);
    if (!sp_is_clear(&plan->yard, plan->at_pile))
        return INFINITY;
    const sp_yard *yard = &plan->yard;
    plan->routes[TO_PILE] = sp_find_route(yard, plan->start, plan->back_out, plan->at_pile, bite);
    plan->routes[TO_TRUCK] = sp_find_route(yard, plan->at_pile, bite, plan->at_truck, plan->run_in);
    plan->routes[TO_START] = sp_find_route(yard, plan->at_truck, plan->run_in,
                                           sp_ahead_of(plan->start, -plan->back_out), 0);
    return plan->routes[TO_PILE].cost + plan->routes[TO_TRUCK].cost + plan->routes[TO_START].cost;
}

// A pass that was cut short may have left the bucket over the truck. Gives how far the machine must
// then reverse, or 0 if that cannot free the machine.
static double distance_to_back_out(const loader_plan *plan) {
    const double overhang = plan->yard.machine.front - nose_of(plan) + GAP;
    for (int i = 0; i <= STRAIGHT_STEPS; i++)
        if (sp_is_clear(&plan->yard, sp_ahead_of(plan->start, -overhang * i / STRAIGHT_STEPS)))
            return overhang * i / STRAIGHT_STEPS;
    return 0;
}

// The machine meets the pile head on from where it starts, unless the truck is in the way.
static bool plan_routes(loader_plan *plan) {
    static const double swerves[] = {0, 30, -30, 60, -60, 90, -90, 135, -135, 180};
    const sp_dig_pass *pass = plan->pass;
    const sp_call *call = pass->call;
    plan->yard =
        (sp_yard){.machine = footprint_of(plan->chain->model, &pass->pose, 0),
                  .obstacle = footprint_of(pass->truck_model, &pass->truck_pose, GAP),
                  .obstacle_at = {pass->truck_pose.position, pass->truck_pose.angles.heading}};
    plan->yard.machine.front = fmax(plan->yard.machine.front, longest_reach(plan));
    plan->back_out = distance_to_back_out(plan);
    const double heading = sp_heading_of(sp_subtract(pass->point, plan->start.position));
    for (size_t i = 0; i < SP_COUNT_OF(swerves) && plan->scale > 0; i++) {
        loader_plan other = *plan;
        const double cost = try_routes(plan, heading + swerves[i], 1);
        const double other_cost = try_routes(&other, heading + swerves[i], -1);
        if (other_cost < cost)
            *plan = other;
        if (isfinite(fmin(cost, other_cost)))
            return true;
    }
    if (pass->comes_near)
        return false;
    sp_reject(call, &call->args[SP_DIG_TRUCK], SP_CODE_OUT_OF_REACH,
              "the truck leaves '%s' no room to drive: it stands too near %s",
              call->scene->current.subject->name,
              sp_is_clear(&plan->yard, plan->start) ? "the point or the machine" : "the machine");
    return false;
}

// The time to drive `gone` of a run from rest to rest, in the time that a metre takes at full
// speed.
static double time_into_run(const loader_plan *plan, double gone, double length) {
    const sp_footprint *machine = &plan->yard.machine;
    const double ramp = fmin(length / 2, RUN_UP * (machine->front - machine->rear));
    if (gone < ramp)
        return 2 * sqrt(gone * ramp);
    return gone <= length - ramp ? gone + ramp
                                 : length + 2 * ramp - 2 * sqrt(fmax(length - gone, 0) * ramp);
}

// The time at which a route has got a share of the way along one piece. The machine stops wherever
// it changes between forward and reverse.
static double time_at(const loader_plan *plan, const sp_driving_route *route, int piece,
                      double share) {
    double time = 0;
    for (int first = 0, end = 0; first <= piece && first < route->count; first = end) {
        const bool reverses = route->pieces[first].length < 0;
        double length = 0;
        double gone = 0;
        for (; end < route->count && (route->pieces[end].length < 0) == reverses; end++) {
            length += fabs(route->pieces[end].length);
            gone += fabs(route->pieces[end].length) * (end < piece ? 1 : end == piece ? share : 0);
        }
        time += time_into_run(plan, gone, length);
    }
    return time;
}

static double time_of_route(const loader_plan *plan, const sp_driving_route *route) {
    return time_at(plan, route, route->count - 1, 1);
}

// Adds a route's steps. The joints change from `from` to `to` between the times `change.from` and
// `change.to` of the route; `pace` turns the route's times into shares of the pass.
static void drive(loader_plan *plan, const sp_driving_route *route, sp_joint_values from,
                  sp_joint_values to, sp_interval change, double pace) {
    sp_work_cycle *cycle = &plan->pass->cycle;
    const double start = cycle->end;
    for (int piece = 0; piece < route->count; piece++) {
        const int count =
            MAX(STRAIGHT_STEPS, (int)ceil(fabs(route->pieces[piece].turn) / STEP_TURN));
        for (int i = 1; i <= count; i++) {
            const double time = time_at(plan, route, piece, (double)i / count);
            const double share = time >= change.to ? 1
                                 : time <= change.from
                                     ? 0
                                     : sp_ease((time - change.from) / (change.to - change.from));
            sp_joint_values values = {0};
            for (int j = 1; j < plan->chain->count; j++)
                values.of[j] = sp_mix(from.of[j], to.of[j], share);
            sp_cycle_drive(cycle, values, sp_along_piece(&route->pieces[piece], (double)i / count),
                           fmin(start + pace * time, 1));
        }
    }
}

// The bucket rolls back on its heel, and then lifts.
static void crowd(loader_plan *plan) {
    sp_work_cycle *cycle = &plan->pass->cycle;
    const double start = cycle->end;
    const sp_tip_pose entry = sp_tip_pose_of(plan->chain, &plan->entry);
    const double floor = entry.point.y - sp_bucket_depth(plan->chain, entry.pitch);
    sp_joint_values values = plan->entry;
    for (int i = 1; i <= CROWD_STEPS; i++) {
        lift_bucket(plan, floor, FULL * sp_ease((double)i / CROWD_STEPS), &values);
        sp_cycle_step *step =
            sp_cycle_move(cycle, values, start + CROWDING * i / (CROWD_STEPS + 2));
        step->linear = true;
        step->fill_share = i == 1 ? CROWDING : 0;
    }
    sp_cycle_move(cycle, plan->carry, start + CROWDING);
}

static void dump(loader_plan *plan) {
    sp_work_cycle *cycle = &plan->pass->cycle;
    const double start = cycle->end;
    sp_cycle_move(cycle, plan->dumped, start + 0.7 * DUMPING);
    sp_cycle_pour(cycle, start + 0.35 * DUMPING);
    cycle->end = start + DUMPING;
    sp_cycle_move(cycle, plan->raised, start + DUMPING + RACKING);
}

// The bucket is up for the whole of the straight to the truck, and of the straight back from it.
static void plan_steps(loader_plan *plan, sp_joint_values start) {
    const sp_driving_route *routes = plan->routes;
    double times[ROUTES];
    for (int i = 0; i < ROUTES; i++)
        times[i] = time_of_route(plan, &routes[i]);
    if (plan->back_out > 0)
        start = sp_cycle_move(&plan->pass->cycle, plan->raised, RACKING)->values;
    const double pace = (1 - CROWDING - DUMPING - RACKING - plan->pass->cycle.end) /
                        (times[TO_PILE] + times[TO_TRUCK] + times[TO_START]);
    const double lined_up = time_at(plan, &routes[TO_TRUCK], routes[TO_TRUCK].count - 1, 0);
    const double backed_away = time_at(plan, &routes[TO_START], 0, 1);
    const double freed = plan->back_out > 0 ? time_at(plan, &routes[TO_PILE], 0, 1) : 0;
    sp_joint_values parked = {0};
    lift_bucket(plan, SKIM * sp_length(plan->teeth), 0, &parked);
    drive(plan, &routes[TO_PILE], start, plan->entry,
          (sp_interval){freed, sp_mix(freed, times[TO_PILE], 0.7)}, pace);
    crowd(plan);
    drive(plan, &routes[TO_TRUCK], plan->carry, plan->raised,
          (sp_interval){fmax(0.3 * lined_up, lined_up - 0.2 / pace), lined_up}, pace);
    dump(plan);
    drive(plan, &routes[TO_START], plan->raised, parked,
          (sp_interval){backed_away, fmin(backed_away + 0.2 / pace, times[TO_START])}, pace);
    sp_last(&plan->pass->cycle.steps)->to = 1;
}

// Dirt lies on the bucket's floor, toward the back.
static sp_domain bowl_of(const sp_part *bucket) {
    const sp_vec3 low = sp_vec3_of_floats(bucket->low);
    const sp_vec3 size = sp_subtract(sp_vec3_of_floats(bucket->high), low);
    return sp_upright_box(sp_add(low, sp_stretch(size, (sp_vec3){0.25, 0.08, 0.04})),
                          sp_add(low, sp_stretch(size, (sp_vec3){0.66, 0.58, 0.96})));
}

bool sp_plan_loader_pass(sp_dig_pass *pass) {
    const sp_scene *scene = pass->call->scene;
    const sp_chain *chain = pass->chain;
    loader_plan plan = {.pass = pass,
                        .chain = chain,
                        .teeth = chain->joints[chain->count - 1].link,
                        .scale = fabs(pass->pose.scale.x),
                        .start = {pass->pose.position, pass->pose.angles.heading}};
    if (!plan_joints(&plan) || !plan_routes(&plan))
        return false;
    plan_steps(&plan, sp_joints_now(scene, scene->current.subject, chain));
    pass->bowl = bowl_of(chain->tool_part);
    return true;
}

// The work is one cycle that is planned a round at a time, on the ground as it then is. In a round,
// the machine runs forward along each of a few lanes, and reverses on a slant to the next.
#include "effects/machines/work.h"

#include "base/random.h"
#include "effects/machines/cycle.h"
#include "effects/machines/lanes.h"
#include "ground/reshaping.h"
#include "scene/clock.h"
#include "scene/drive.h"

#define SPEED 1.5            // metres a second
#define LONGEST_LANE 36.0    // metres
#define LEAST_RUN_TIME 8.0   // seconds from one reversal to the next
#define RUN_UP 1.0           // metres at each end of a run, which go at half speed
#define PIECE 2.0            // metres between the points of a run
#define ROLLED 4.0           // the most metres that are compacted at once
#define SLANT 3.0            // the least distance along the lanes, for each metre across them
#define STEP_TURN 10.0       // the most degrees that the machine turns in one step of a route
#define APPROACH 0.25        // the most of the cycle that driving to the work takes
#define MONTH (31 * 86400.0) // longer work goes slower, so that it takes no more steps
#define HAUL_MEMORY 900.0    // seconds after a tip for which more trucks are expected there
#define TRUCK_ROOM 0.5       // metres beside a truck

enum { RECENT_TIPS = 3 };

typedef struct work_machine {
    const sp_entity *entity;
    sp_cycle_steps steps; // of the round in hand
    sp_patch patch;       // that the round takes, until the round ends
    double round_end;
    uint64_t ground; // the digest of the ground at the round's start
} work_machine;

typedef struct recent_tip {
    sp_placement truck;
    double length, width, forgotten_at;
} recent_tip;

// The machines that have been sent to one earthwork, and the trucks that have tipped there.
typedef struct sp_work_crew {
    sp_centre_line centre;
    SP_ARRAY(work_machine) machines;
    recent_tip tips[RECENT_TIPS]; // a ring
    uint32_t tip_count;
} sp_work_crew;

void sp_release_crews(sp_machines_record *record) {
    sp_each(crew, &record->crews) {
        sp_each(machine, &(*crew)->machines) {
            sp_release(&machine->steps);
        }
        sp_release(&(*crew)->machines);
        sp_polyline_release(&(*crew)->centre.line);
        free(*crew);
    }
    sp_release(&record->crews);
}

static sp_work_crew *crew_of(const sp_scene *scene, const sp_lifted_shape *work) {
    sp_machines_record *record = scene->effects->machines;
    sp_each(crew, &record->crews) {
        if ((*crew)->centre.work == work)
            return *crew;
    }
    const sp_work_crew crew = {.centre = sp_centre_line_of(work)};
    return *sp_push(&record->crews) = sp_duplicate(&crew, sizeof crew);
}

// A new member takes the place of a member that has been destroyed.
static work_machine *member_of(sp_work_crew *crew, const sp_entity *entity) {
    work_machine *spare = NULL;
    sp_each(machine, &crew->machines) {
        if (machine->entity == entity)
            return machine;
        spare = machine->entity->live ? spare : machine;
    }
    if (!spare)
        *(spare = sp_push(&crew->machines)) = (work_machine){0};
    *spare = (work_machine){entity, .steps = spare->steps};
    return spare;
}

typedef struct machine_size {
    double length, width;
} machine_size;

// An object of any size works like a machine that is between a small roller and a large dozer.
static machine_size size_of(const sp_scene *scene, const sp_entity *machine) {
    const sp_model *model = sp_class_at(scene, machine, scene->clock.now)->model;
    const sp_vec3 size =
        sp_stretch(sp_subtract(sp_vec3_load(model->high), sp_vec3_load(model->low)),
                   sp_local_now(scene, machine).scale);
    return (machine_size){fmin(fmax(fabs(size.x), 2), 12), fmin(fmax(fabs(size.z), 1), 6)};
}

static bool is_loose_at(const sp_terrain *terrain, sp_placement place, double back, double aside) {
    place = sp_ahead_of(place, -back);
    place.heading += 90;
    const sp_vec3 point = sp_ahead_of(place, aside).position;
    return sp_kind_of_cover(sp_ground_point_at(terrain, point.x, point.z).cover) == SP_COVER_FILL;
}

static void compact(sp_scene *scene, const sp_entity *machine, const sp_work_cycle *cycle,
                    const sp_cycle_step *step) {
    const sp_terrain *terrain = sp_ground_now(scene);
    const double radius = fmax(size_of(scene, machine).width / 2, cycle->earthwork->shape->cell);
    for (int i = 0; i < 6; i++)
        if (is_loose_at(terrain, step->placement, i < 3 ? 0 : step->rolled / 2,
                        0.8 * (i % 3 - 1) * radius)) {
            sp_reshape(scene,
                       (sp_reshaping){.kind = SP_COMPACTION,
                                      .from = sp_ahead_of(step->placement, -step->rolled).position,
                                      .to = step->placement.position,
                                      .radius = radius});
            return;
        }
}

typedef struct round_plan {
    sp_work_cycle *cycle;
    const sp_centre_line *centre;
    machine_size size;
    double speed, top_speed;
    bool compacts;
    sp_placement at;   // where the steps so far end
    sp_chainage place; // the same
    int facing;        // 1 along the centre line, or -1
} round_plan;

// Adds a straight move, as far as the cycle has time for the move.
static void move(round_plan *plan, sp_placement to, double seconds) {
    sp_work_cycle *cycle = plan->cycle;
    const double start = cycle->end;
    const double share = seconds / cycle->duration;
    if (start >= 1 || !(start + share > start))
        return;
    const sp_vec3 from = plan->at.position;
    const double done = fmin((1 - start) / share, 1);
    to.position.y = from.y;
    to.position = sp_vec3_mix(from, to.position, done);
    to.heading = plan->at.heading + done * sp_wrap(to.heading - plan->at.heading);
    sp_cycle_drive(cycle, (sp_joint_values){0}, to, done < 1 ? 1 : fmin(start + share, 1));
    plan->at = to;
    const sp_vec3 way = sp_subtract(to.position, from);
    const double length = sp_length_xz(way);
    const int count = plan->compacts ? (int)fmin(ceil(length / ROLLED - 1e-6), 100) : 0;
    for (int i = 1; i <= count; i++)
        *sp_push(&cycle->steps) = (sp_cycle_step){
            .from = i == count ? cycle->end : sp_mix(start, cycle->end, (double)i / count),
            .placement = {sp_vec3_mix(from, to.position, (double)i / count), sp_heading_of(way)},
            .rolled = length / count};
}

static double distance_to(const round_plan *plan, sp_vec3 point) {
    return sp_length_xz(sp_subtract(point, plan->at.position));
}

// The speed for a drive to the work, or to another part of the work.
static double travel_speed(const round_plan *plan, double length) {
    return fmin(fmax(plan->speed, length / (APPROACH * plan->cycle->duration)), plan->top_speed);
}

static sp_vec3 point_of_run(const round_plan *plan, sp_chainage to, double share) {
    return sp_point_at_chainage(plan->centre,
                                (sp_chainage){sp_mix(plan->place.along, to.along, share),
                                              sp_mix(plan->place.across, to.across, share)});
}

// Runs from rest to rest, forward or in reverse. Pieces that are in line make one step.
static void run(round_plan *plan, sp_chainage to) {
    const double length = fabs(to.along - plan->place.along);
    const double turned = (to.along - plan->place.along) * plan->facing < 0 ? 180 : 0;
    const double ramp = fmin(RUN_UP / length, 0.25);
    const double least_time =
        fmin(LEAST_RUN_TIME * fmax(plan->cycle->duration / MONTH, 1), plan->cycle->duration / 4);
    const double speed = fmin(travel_speed(plan, length), length * (1 + 2 * ramp) / least_time);
    const int count = (int)fmin(ceil(length / PIECE), 1000);
    for (int i = 0; i <= count + 1 && length > 1e-9; i++) {
        const bool is_ramp = i == 0 || i > count;
        const sp_vec3 point =
            point_of_run(plan, to, i > count ? 1 : sp_mix(ramp, 1 - ramp, (double)i / count));
        const double heading = sp_heading_of(sp_subtract(point, plan->at.position)) + turned;
        if (is_ramp || i == count || fabs(sp_wrap(heading - plan->at.heading)) > 0.01)
            move(plan, (sp_placement){point, heading},
                 (is_ramp ? 2 : 1) * distance_to(plan, point) / speed);
    }
    plan->place = to;
}

static double heading_at(const round_plan *plan, sp_chainage place) {
    return sp_way_angles(&(sp_way){&plan->centre->line, false, 0}, place.along).heading +
           (plan->facing < 0 ? 180 : 0);
}

// Drives over open ground, by arcs and straights, to stand in a lane.
static void manoeuvre(round_plan *plan, sp_chainage to) {
    const sp_placement goal = {sp_point_at_chainage(plan->centre, to), heading_at(plan, to)};
    const machine_size size = plan->size;
    const sp_vec3 far =
        sp_ahead_of(plan->at, 4 * (distance_to(plan, goal.position) + 100)).position;
    const sp_yard yard = {{-size.length / 2, size.length / 2, -size.width / 2, size.width / 2},
                          .obstacle_at = {far, 0},
                          .pile = far};
    const sp_driving_route route = sp_find_route(&yard, plan->at, 0, goal, 0);
    double length = 0;
    for (int i = 0; i < route.count; i++)
        length += fabs(route.pieces[i].length);
    const double speed = travel_speed(plan, length);
    for (const sp_route_piece *piece = route.pieces; piece < route.pieces + route.count; piece++) {
        const int count = MAX(1, (int)ceil(fabs(piece->turn) / STEP_TURN));
        for (int i = 1; i <= count; i++)
            move(plan, sp_along_piece(piece, (double)i / count),
                 fabs(piece->length) / count / speed);
    }
    plan->place = to;
}

static bool can_slant_to(const round_plan *plan, sp_chainage to) {
    return fabs(to.along - plan->place.along) >=
           SLANT * fabs(to.across - plan->place.across) - 1e-6;
}

// The end of a lane that lies behind the machine (`end` is -1) or ahead (1).
static sp_chainage end_of(const round_plan *plan, const sp_work_lane *lane, int end) {
    return (sp_chainage){end * plan->facing > 0 ? lane->high : lane->low, lane->across};
}

// Takes the machine to the start of its first lane, facing whichever way needs less turning.
static void join_lane(round_plan *plan, const sp_work_lane *lane) {
    const double off_line = fabs(sp_wrap(heading_at(plan, plan->place) - plan->at.heading));
    const bool is_in_line =
        fmin(off_line, 180 - off_line) < 30 &&
        fabs(plan->place.across) <= plan->centre->width / 2 + plan->centre->sides &&
        distance_to(plan, sp_point_at_chainage(plan->centre, plan->place)) < 0.1;
    const bool turns_round =
        is_in_line ? off_line > 90 : 2 * plan->place.along > lane->low + lane->high;
    plan->facing = turns_round ? -1 : 1;
    const sp_chainage start = end_of(plan, lane, -1);
    if (is_in_line && !can_slant_to(plan, start) && can_slant_to(plan, end_of(plan, lane, 1)))
        run(plan, end_of(plan, lane, 1));
    if (is_in_line && can_slant_to(plan, start))
        run(plan, start);
    else
        manoeuvre(plan, start);
}

// A lane that is too short to slant into waits for another round.
static void run_lanes(round_plan *plan, const sp_work_lanes *lanes) {
    const sp_work_lane *lane = lanes->items;
    join_lane(plan, lane);
    run(plan, end_of(plan, lane, 1));
    for (int i = 1; i < SP_MOST_LANES; i++) {
        if (lane + 1 < lanes->items + lanes->count &&
            can_slant_to(plan, end_of(plan, lane + 1, -1)))
            lane++;
        else if (i > 1 && lane->high - lane->low > LONGEST_LANE / 2)
            break;
        run(plan, end_of(plan, lane, -1));
        run(plan, end_of(plan, lane, 1));
    }
}

static sp_patch patch_around(sp_patch patch, machine_size size) {
    return (sp_patch){{patch.low.along - size.length / 2, patch.low.across - size.width / 2},
                      {patch.high.along + size.length / 2, patch.high.across + size.width / 2}};
}

static sp_patch patch_of(const sp_work_lanes *lanes) {
    sp_patch patch = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (const sp_work_lane *lane = lanes->items; lane < lanes->items + lanes->count; lane++)
        patch =
            (sp_patch){{fmin(patch.low.along, lane->low), fmin(patch.low.across, lane->across)},
                       {fmax(patch.high.along, lane->high), fmax(patch.high.across, lane->across)}};
    return patch;
}

// Another machine takes the lanes of its round, or else the place where it has stopped.
static sp_patch taken_by(const sp_scene *scene, const sp_work_crew *crew,
                         const work_machine *other) {
    const sp_chainage place =
        sp_chainage_of(&crew->centre, sp_local_now(scene, other->entity).position);
    return patch_around(other->round_end > scene->clock.now ? other->patch
                                                            : (sp_patch){place, place},
                        size_of(scene, other->entity));
}

void sp_note_tip(sp_scene *scene, const sp_lifted_shape *embankment, const sp_entity *truck) {
    sp_work_crew *crew = crew_of(scene, embankment);
    const sp_pose pose = sp_pose_now(scene, truck);
    const machine_size size = size_of(scene, truck);
    crew->tips[crew->tip_count++ % RECENT_TIPS] = (recent_tip){{pose.position, pose.angles.heading},
                                                               size.length,
                                                               size.width,
                                                               scene->clock.now + HAUL_MEMORY};
}

// A truck that stands along the earthwork is taken to have come, and to go, along the same line.
static sp_patch hauled_by(const sp_centre_line *centre, const recent_tip *tip) {
    const sp_chainage a = sp_chainage_of(centre, sp_ahead_of(tip->truck, -tip->length).position);
    const sp_chainage b = sp_chainage_of(centre, sp_ahead_of(tip->truck, tip->length).position);
    const double aside = tip->width / 2 + TRUCK_ROOM;
    const double ahead = fabs(a.across - b.across) < tip->width ? INFINITY : aside;
    return (sp_patch){{fmin(a.along, b.along) - ahead, fmin(a.across, b.across) - aside},
                      {fmax(a.along, b.along) + ahead, fmax(a.across, b.across) + aside}};
}

static sp_work_lanes choose_lanes(sp_scene *scene, const sp_work_crew *crew,
                                  const sp_entity *machine, const round_plan *plan,
                                  bool is_unchanged) {
    sp_patches hauled = {0};
    for (uint32_t i = 0; i < MIN(crew->tip_count, RECENT_TIPS); i++)
        if (crew->tips[i].forgotten_at > scene->clock.now)
            *sp_push(&hauled) = hauled_by(&crew->centre, &crew->tips[i]);
    sp_patches taken = {0};
    sp_each(other, &crew->machines) {
        if (other->entity != machine && other->entity->live &&
            sp_last_travel(other->entity)->flags & SP_ON_GROUND)
            *sp_push(&taken) = taken_by(scene, crew, other);
    }
    const sp_work_lanes lanes = sp_choose_lanes(&(sp_lane_request){
        plan->centre, sp_ground_now(scene), plan->size.length, plan->size.width, plan->place,
        fmin(LONGEST_LANE, APPROACH * plan->cycle->duration * plan->speed), plan->cycle->end == 0,
        is_unchanged, SP_HASH_VALUES(0, scene->clock.now, plan->place.along), taken, hauled});
    sp_release(&hauled);
    sp_release(&taken);
    return lanes;
}

// A machine that is above or under the ground comes to the ground in a first step of its own.
static void settle(round_plan *plan, const sp_terrain *terrain) {
    const sp_vec3 at = plan->at.position;
    const double gap = fabs(at.y - sp_terrain_height(terrain, at.x, at.z));
    if (plan->cycle->end == 0 && gap > 0.2)
        move(plan, plan->at, fmin(gap / SPEED, 0.05 * plan->cycle->duration));
}

static void plan_round(sp_scene *scene, sp_entity *machine, sp_work_cycle *cycle) {
    sp_work_crew *crew = crew_of(scene, cycle->earthwork);
    work_machine *member = member_of(crew, machine);
    const sp_pose pose = sp_pose_now(scene, machine);
    const sp_terrain *terrain = sp_ground_now(scene);
    const double start = cycle->end;
    round_plan plan = {cycle,
                       &crew->centre,
                       size_of(scene, machine),
                       .top_speed = sp_class_at(scene, machine, scene->clock.now)->max_speed,
                       .at = {pose.position, pose.angles.heading},
                       .place = sp_chainage_of(&crew->centre, pose.position),
                       .facing = 1};
    plan.speed = fmin(SPEED, plan.top_speed) / fmax(cycle->duration / MONTH, 1);
    const uint64_t ground = terrain ? terrain->digest : 0;
    const bool is_unchanged = start > 0 && ground == member->ground;
    const sp_work_lanes lanes = choose_lanes(scene, crew, machine, &plan, is_unchanged);
    plan.compacts = lanes.is_loose || !(cycle->earthwork->shape->is_cut || is_unchanged);
    cycle->steps = member->steps;
    cycle->steps.count = 0;
    settle(&plan, terrain);
    run_lanes(&plan, &lanes);
    if (cycle->end == start)
        move(&plan, plan.at, cycle->duration);
    *member = (work_machine){machine, cycle->steps, patch_of(&lanes),
                             scene->clock.now + (cycle->end - start) * cycle->duration, ground};
}

void sp_machine_work(sp_call *call) {
    enum { MACHINE, EARTHWORK, DURATION };
    static const sp_chain no_joints;
    sp_scene *scene = call->scene;
    sp_entity *machine = scene->current.subject;
    const sp_container_record *container = sp_container_of(scene, call->args[EARTHWORK].index);
    sp_work_cycle cycle = {.duration = call->args[DURATION].number,
                           .chain = &no_joints,
                           .earthwork = &container->earthwork->lifts,
                           .plan_more = plan_round,
                           .roll = compact};
    sp_end_cycle(scene, machine);
    if (sp_clock_after(scene, cycle.duration) == scene->clock.now)
        return;
    if (!sp_pose_now(scene, machine).placed)
        sp_drive_place(scene, machine, NULL, container->obstacle.domain.origin, SP_JUMPS);
    plan_round(scene, machine, &cycle);
    sp_start_cycle(call, &cycle);
}

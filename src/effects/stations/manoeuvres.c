#include "effects/stations/manoeuvres.h"

#include "effects/stations/detours.h"
#include "effects/stations/network.h"
#include "effects/stations/roads.h"

sp_course sp_course_from(sp_scene *scene, const sp_visitor *visitor) {
    const sp_pose pose = sp_pose_now(scene, visitor->entity);
    return (sp_course){.scene = scene,
                       .end = {sp_in_plan(pose.position), pose.angles.heading},
                       .radius = sp_turning_radius(visitor->size),
                       .pace = 1};
}

static void steer_in_yard(sp_course *course, const sp_yard_plan *yard, double out, double left,
                          double heading) {
    sp_steer_to(course, sp_in_yard(yard, out, left, heading));
}

// The end of a course in a yard, as (out, 0, left).
static sp_vec3 end_in_yard(const sp_course *course, const sp_yard_plan *yard) {
    const sp_vec3 offset = sp_subtract(course->end.position, yard->gate.position);
    return (sp_vec3){sp_dot(offset, sp_direction_of(yard->gate.heading)), 0,
                     sp_dot(offset, sp_direction_of(yard->gate.heading + SP_LEFTWARD))};
}

static double passing_lane(const sp_yard_plan *yard) {
    return yard->far_side - yard->lane_width;
}

// How far to each side of the gate the turns in and out meet the loop, each from its own lane.
static double gate_turn(const sp_yard_plan *yard) {
    return yard->radius + sp_road_width_for(yard->size) / 4;
}

// Pulls out round any vehicles ahead, and from a further lane comes in along the aisle.
static void leave_lane(sp_course *course, const sp_visitor *visitor) {
    const sp_yard_lane *lane = visitor->lane;
    const sp_yard_plan *yard = visitor->yard;
    const double head = lane->head;
    const bool passes = lane->members.items[0] != visitor;
    const double out = lane->out - (passes ? yard->lane_width : 0);
    const double left = end_in_yard(course, yard).z + (passes ? 0.7 * visitor->size.length : 0);
    if (passes)
        steer_in_yard(course, yard, out, left, SP_LEFTWARD);
    if (left < head && (passes || lane->number > 0))
        steer_in_yard(course, yard, out, head, SP_LEFTWARD);
    if (out > yard->far_side + 2 * yard->radius)
        steer_in_yard(course, yard, yard->far_side + yard->radius, head + yard->radius, SP_INWARD);
    else if (out < yard->near_side - 2 * yard->radius)
        steer_in_yard(course, yard, yard->near_side - yard->radius, head + yard->radius,
                      SP_OUTWARD);
}

// Where the way to a spot leaves its aisle, facing the spot.
static sp_placement mouth_of(const sp_yard_plan *yard, sp_spot spot) {
    const double depth = spot.out - spot.aisle - yard->radius;
    return sp_ahead_of(sp_in_yard(yard, spot.out, spot.left, spot.bearing),
                       -depth / sp_sincos(spot.bearing).cosine);
}

// From a face or from among the heaps, a truck comes back to the loop by the aisles.
static void leave_paddock(sp_course *course, const sp_visitor *visitor) {
    const sp_yard_plan *yard = visitor->yard;
    const double aisle = visitor->spot.aisle;
    const sp_vec3 here = end_in_yard(course, yard);
    if (aisle == 0 || here.x < aisle + yard->radius)
        return;
    if (yard->approach)
        sp_steer_to(course, sp_turned_by(mouth_of(yard, visitor->spot), 180));
    else
        steer_in_yard(course, yard, aisle + yard->radius, here.z, SP_INWARD);
    if (aisle <= yard->far_side)
        return;
    if (here.z > 2 * yard->radius)
        steer_in_yard(course, yard, aisle, yard->radius, SP_RIGHTWARD);
    steer_in_yard(course, yard, yard->far_side + yard->radius, 0, SP_INWARD);
}

static void pull_out(sp_course *course, const sp_visitor *visitor) {
    if (sp_is_in_lane(visitor))
        leave_lane(course, visitor);
    else
        leave_paddock(course, visitor);
}

// Ends on the near side, short of the gate.
static void drive_round(sp_course *course, const sp_visitor *visitor) {
    const sp_yard_plan *yard = visitor->yard;
    pull_out(course, visitor);
    const double left = end_in_yard(course, yard).z;
    const double inward = fabs(sp_wrap(course->end.heading - yard->gate.heading - SP_INWARD));
    const double turned = inward < 45 ? left - yard->radius : left + visitor->size.length / 2;
    if (turned > gate_turn(yard))
        steer_in_yard(course, yard, yard->near_side, turned, SP_RIGHTWARD);
    if (turned > gate_turn(yard) || inward >= 45)
        steer_in_yard(course, yard, yard->near_side, gate_turn(yard), SP_RIGHTWARD);
}

// Keeps right along a yard's access road, if that is long enough to matter.
static void use_access(sp_course *course, const sp_yard_plan *yard, bool leaving) {
    const double ends[] = {1.5 * yard->radius - yard->setback, yard->near_side - yard->radius};
    const double lane = sp_road_width_for(yard->size) / 4;
    for (int i = 0; i < 2 && ends[0] < ends[1]; i++)
        steer_in_yard(course, yard, ends[i != leaving], leaving ? lane : -lane,
                      leaving ? SP_INWARD : SP_OUTWARD);
}

// Drives a carriageway, from a distance along it.
static void drive_along(sp_course *course, sp_heading_along along, double from, double pace) {
    const sp_carriageway *way =
        &sp_stations_of(course->scene)->carriageways.items[along.carriageway];
    const double reach = sp_junction_reach(course->scene, way, course->radius);
    const double to = sp_path_length(course->scene, way->lanes) - reach;
    if (from > to)
        return;
    from = fmax(from, reach);
    course->pace = (course->pace + pace) / 2;
    sp_steer_to(course, sp_placement_along(course->scene, way->lanes, along.reversed, from));
    course->pace = pace;
    sp_follow_path(course, way->lanes, along.reversed, from, to);
}

static double pace_of(const sp_scene *scene, const sp_road_record *road) {
    double drawn = 0;
    sp_each(along, &road->drawn) {
        drawn += sp_path_length(
            scene, sp_stations_of(scene)->carriageways.items[along->carriageway].lanes);
    }
    return road->length / drawn;
}

static void drive_roads(sp_course *course, uint32_t from, const sp_way_on *ways) {
    while (ways[from].link != SP_NOT_FOUND) {
        const sp_road_record *road = &sp_stations_of(course->scene)->roads.items[ways[from].link];
        const bool back = road->ends[0] != from;
        const double pace = pace_of(course->scene, road);
        for (uint32_t i = 0; i < road->drawn.count; i++) {
            sp_heading_along along = road->drawn.items[back ? road->drawn.count - 1 - i : i];
            along.reversed ^= back;
            drive_along(course, along, 0, pace);
        }
        from = sp_other_end(road->ends, from);
    }
}

// How a vehicle that is in no yard joins the roads.
typedef struct road_entry {
    sp_heading_along along; // its carriageway is SP_NOT_FOUND for none
    double from;
    uint32_t node;   // that the vehicle comes to first
    double gap;      // between the vehicle and the road
    double distance; // to the goal, by the model; infinity for no way
} road_entry;

static void consider_carriageway(const sp_scene *scene, uint32_t number, sp_vec3 point,
                                 const sp_way_on *ways, road_entry *best) {
    const sp_carriageway *way = &sp_stations_of(scene)->carriageways.items[number];
    const sp_way centre = {&scene->paths.items[way->surface]->line, false, 0};
    const double along = sp_way_nearest(&centre, point);
    const double gap = sp_length_xz(sp_subtract(sp_way_point(&centre, along), point));
    for (int reversed = 0; reversed < 2; reversed++) {
        const double from = reversed ? centre.line->length - along : along;
        const uint32_t node = way->ends[!reversed];
        const double distance = (centre.line->length - from) * way->pace + ways[node].distance;
        if (way->travelled[reversed] &&
            (gap < best->gap - 1e-6 || (gap < best->gap + 1e-6 && distance < best->distance)))
            *best = (road_entry){{number, reversed}, from, node, gap, distance};
    }
}

// The nearest carriageway, in the better direction; or a node that is as near.
static road_entry entry_from(const sp_scene *scene, sp_vec3 point, const sp_way_on *ways) {
    const sp_stations_record *record = sp_stations_of(scene);
    road_entry best = {.gap = INFINITY, .distance = INFINITY};
    for (uint32_t i = 0; i < record->carriageways.count; i++)
        consider_carriageway(scene, i, point, ways, &best);
    for (uint32_t i = 0; i < record->nodes.count; i++) {
        const double gap = sp_length_xz(sp_subtract(record->nodes.items[i]->junction, point));
        if (gap < best.gap + 1e-6)
            best = (road_entry){{SP_NOT_FOUND, false}, 0, i, gap, ways[i].distance};
    }
    return best;
}

bool sp_has_way(sp_scene *scene, const sp_entity *object, sp_node_record *goal) {
    const sp_visitor *visitor = sp_visitor_of(scene, object);
    if (sp_stations_of(scene)->roads.count == 0)
        return true;
    const sp_way_on *ways = sp_ways_to(scene, goal);
    if (visitor && visitor->node && ways[visitor->node->number].distance < INFINITY)
        return true;
    if (visitor && visitor->node && visitor->phase != SP_TRAVELLING)
        return false;
    const sp_pose pose = sp_pose_now(scene, object);
    return !pose.placed || entry_from(scene, pose.position, ways).distance < INFINITY;
}

static double drive_by_road(sp_course *course, const sp_visitor *visitor, sp_node_record *goal) {
    const sp_way_on *ways = sp_ways_to(course->scene, goal);
    if (visitor->yard) {
        drive_roads(course, visitor->yard->node->number, ways);
        return ways[visitor->yard->node->number].distance;
    }
    const road_entry entry = entry_from(course->scene, course->end.position, ways);
    if (isinf(entry.distance))
        return INFINITY;
    if (entry.along.carriageway != SP_NOT_FOUND)
        drive_along(
            course, entry.along, entry.from + 2 * course->radius,
            sp_stations_of(course->scene)->carriageways.items[entry.along.carriageway].pace);
    drive_roads(course, entry.node, ways);
    return entry.gap + entry.distance;
}

// With no roads, a vehicle still goes round earthworks and heaps.
static void drive_across(sp_course *course, sp_vec3 from, const sp_yard_plan *yard) {
    const sp_plots *barriers = &sp_stations_of(course->scene)->barriers;
    if (barriers->count == 0)
        return;
    sp_point_list corners = {0};
    *sp_push(&corners) = from;
    sp_add_detour(&corners, yard->gate.position, barriers, 2 * course->radius);
    *sp_push(&corners) = yard->gate.position;
    for (uint32_t i = 1; i + 1 < corners.count; i++) {
        const sp_vec3 *at = &corners.items[i];
        const sp_vec3 along = sp_add(sp_normalize(sp_in_plan(sp_subtract(*at, at[-1]))),
                                     sp_normalize(sp_in_plan(sp_subtract(at[1], *at))));
        sp_steer_to(course, (sp_placement){sp_in_plan(*at), sp_heading_of(along)});
    }
    sp_release(&corners);
}

double sp_drive_to_yard(sp_course *course, const sp_visitor *visitor, const sp_yard_plan *yard) {
    const sp_vec3 start = visitor->yard ? visitor->yard->node->position : course->end.position;
    double distance = sp_length_xz(sp_subtract(yard->node->position, start));
    if (visitor->yard)
        drive_round(course, visitor);
    if (visitor->yard != yard) {
        if (visitor->yard)
            use_access(course, visitor->yard, true);
        const uint32_t first_road = course->legs.count;
        if (sp_stations_of(course->scene)->roads.count > 0) {
            const double by_road = drive_by_road(course, visitor, yard->node);
            distance = isinf(by_road) ? distance : by_road;
        } else {
            drive_across(course, visitor->yard ? visitor->yard->gate.position : start, yard);
        }
        for (uint32_t i = 0; i <= first_road && first_road + 1 < course->legs.count; i++)
            course->legs.items[i].pace = course->legs.items[first_road + 1].pace;
        use_access(course, yard, false);
    }
    steer_in_yard(course, yard, yard->near_side, -gate_turn(yard), SP_RIGHTWARD);
    return distance;
}

static void drive_up_lane(sp_course *course, sp_lane_place_offer to) {
    const double run_in = to.lane->line->yard->size.length / 2;
    const double from = to.lane->number > 0 ? fmin(0, to.place - run_in) : to.place - run_in;
    sp_follow_path(course, to.lane->path, false, from, to.place);
}

void sp_drive_in(sp_course *course, sp_lane_place_offer to) {
    const sp_yard_plan *yard = to.lane->line->yard;
    if (to.lane->out < yard->near_side - 2 * yard->radius)
        steer_in_yard(course, yard, yard->near_side - yard->radius, to.lane->tail - yard->radius,
                      SP_INWARD);
    else if (to.lane->out > yard->far_side)
        steer_in_yard(course, yard, yard->near_side + yard->radius, to.lane->tail - yard->radius,
                      SP_OUTWARD);
    drive_up_lane(course, to);
}

void sp_drive_clear(sp_course *course, const sp_visitor *visitor) {
    const sp_yard_plan *yard = visitor->yard;
    const double aisle = yard->park.tail - yard->radius;
    leave_paddock(course, visitor);
    const double left = end_in_yard(course, yard).z + 1.3 * yard->radius;
    if (left < aisle - 2 * yard->radius) {
        steer_in_yard(course, yard, passing_lane(yard), left, SP_LEFTWARD);
        steer_in_yard(course, yard, passing_lane(yard), aisle - yard->radius, SP_LEFTWARD);
    }
    if (visitor->lane->out > yard->far_side + 2 * yard->radius)
        steer_in_yard(course, yard, yard->far_side + yard->radius, aisle, SP_OUTWARD);
    drive_up_lane(course, (sp_lane_place_offer){visitor->lane, visitor->place});
}

sp_placement sp_placement_at(const sp_yard_plan *yard, sp_spot spot) {
    return sp_in_yard(yard, spot.out, spot.left,
                      spot.aisle > 0 ? SP_INWARD + spot.bearing : SP_LEFTWARD);
}

// Drives past the spot along its aisle, or turns near the spot, and reverses in.
static void back_in(sp_course *course, const sp_yard_plan *yard, sp_spot spot) {
    if (spot.aisle > yard->far_side) {
        steer_in_yard(course, yard, yard->far_side + yard->radius, 0, SP_OUTWARD);
        steer_in_yard(course, yard, spot.aisle, yard->radius, SP_LEFTWARD);
    }
    const double radius = yard->radius;
    sp_placement mouth = mouth_of(yard, spot);
    if (spot.turn > 0) {
        sp_steer_to(course, sp_beside(mouth, 0, -yard->lane_width));
        sp_steer_to(course, sp_beside(mouth, spot.turn, -yard->lane_width));
        mouth = sp_ahead_of(mouth, spot.turn + 2 * radius);
    }
    sp_steer_to(course, sp_turned_by(sp_beside(mouth, -radius, radius), 90));
    sp_reverse_to(course, sp_turned_by(mouth, 180));
    sp_reverse_to(course, sp_placement_at(yard, spot));
}

void sp_drive_to_spot(sp_course *course, const sp_visitor *visitor, const sp_yard_plan *yard,
                      sp_spot spot) {
    const sp_placement goal = sp_placement_at(yard, spot);
    if (sp_distance(course->end.position, goal.position) < 0.01)
        return;
    if (visitor->yard == yard && end_in_yard(course, yard).z < 0) {
        pull_out(course, visitor);
    } else {
        sp_drive_to_yard(course, visitor, yard);
        steer_in_yard(course, yard, passing_lane(yard), -yard->radius, SP_LEFTWARD);
    }
    if (spot.aisle > 0) {
        back_in(course, yard, spot);
        return;
    }
    if (spot.left > sp_bay_left(yard, 1) - yard->bay_pitch / 2) { // past the first bay
        steer_in_yard(course, yard, passing_lane(yard), yard->radius, SP_LEFTWARD);
        steer_in_yard(course, yard, passing_lane(yard), spot.left - 1.2 * yard->size.length,
                      SP_LEFTWARD);
    }
    sp_steer_to(course, goal);
}

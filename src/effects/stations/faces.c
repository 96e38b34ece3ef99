#include "effects/stations/faces.h"

#include "effects/stations/plots.h"
#include "ground/ground.h"

#define STEEPEST 0.45   // the grade that a truck takes, along or across
#define WIDEST_TURN 60. // degrees, from outward to a face

double sp_drivable_distance(sp_scene *scene, const sp_yard_plan *yard, sp_placement from,
                            double limit) {
    const sp_terrain *terrain = sp_ground_now(scene);
    const double step = fmax(yard->size.length / 8, limit / 2000);
    const sp_vec3 ahead = sp_direction_of(from.heading);
    const sp_vec3 aside = sp_times(sp_direction_of(from.heading + 90), yard->size.width / 2);
    double last[2] = {NAN, NAN};
    for (int i = 0; (i - 1) * step < limit; i++) {
        const sp_vec3 middle = sp_add(from.position, sp_times(ahead, i * step));
        bool is_steep = false;
        for (int side = 0; side < 2; side++) {
            const sp_vec3 wheel = sp_add(middle, sp_times(aside, side ? 1 : -1));
            const double height = sp_terrain_height(terrain, wheel.x, wheel.z);
            is_steep |= fabs(height - last[side]) > STEEPEST * step;
            last[side] = height;
        }
        if (is_steep || fabs(last[0] - last[1]) > 0.7 * STEEPEST * yard->size.width)
            return fmax(i - 1, 0) * step;
    }
    return limit;
}

// The stage that is being worked, and the point of its front that is next. NULL once all is done.
static const sp_lifted_shape *find_front(const sp_earthwork_approach *approach,
                                         const sp_terrain *terrain, sp_vec3 *front) {
    const sp_lifted_shape *stages[] = {&approach->stages.before_ramp, &approach->stages.rest};
    for (size_t i = 0; i < SP_COUNT_OF(stages); i++)
        if (stages[i]->shape && sp_find_front(stages[i], terrain, approach->place.from, front))
            return stages[i];
    return NULL;
}

// The front is an arc about the place from which it spreads.
static double distance_to_front(const sp_earthwork_approach *approach, sp_placement from,
                                sp_vec3 front) {
    const sp_vec3 ahead = sp_direction_of(from.heading);
    const sp_vec3 centre = sp_in_plan(sp_subtract(approach->place.from, from.position));
    const double radius = sp_length_xz(sp_subtract(front, approach->place.from));
    const double along = sp_dot(centre, ahead);
    const double square = radius * radius - sp_dot(centre, centre) + along * along;
    return fmin(square > 0 ? along - sqrt(square) : INFINITY,
                sp_dot(sp_subtract(front, from.position), ahead));
}

// A bay's way at one bearing, and how far from the lift in hand it ends.
typedef struct tried_way {
    sp_way_to_face way;
    double gap;
} tried_way;

static tried_way try_way(sp_scene *scene, const sp_yard_plan *yard, sp_placement from,
                         const sp_lifted_shape *stage, sp_vec3 front) {
    const double least = yard->edge - sp_mouth_of_bays(yard);
    const double distance = sp_drivable_distance(
        scene, yard, from, fmax(distance_to_front(yard->approach, from, front), least));
    const sp_vec3 end = sp_ahead_of(from, distance).position;
    sp_find_front(stage, sp_ground_now(scene), end, &front);
    return (tried_way){{from.heading - yard->gate.heading, distance},
                       sp_length_xz(sp_subtract(front, end))};
}

// The way turns aside where the lift does not lie ahead, as on a hillside or round a bend.
sp_way_to_face sp_find_face(sp_scene *scene, const sp_yard_plan *yard, uint32_t bay) {
    const sp_placement from = sp_bay_mouth(yard, bay, 0);
    sp_vec3 front;
    const sp_lifted_shape *stage = find_front(yard->approach, sp_ground_now(scene), &front);
    if (!stage)
        return (sp_way_to_face){
            0, sp_drivable_distance(scene, yard, from, yard->edge - sp_mouth_of_bays(yard))};
    const tried_way ahead = try_way(scene, yard, from, stage, front);
    if (ahead.gap < yard->lane_width)
        return ahead.way;
    const sp_vec3 leftward = sp_direction_of(from.heading + SP_LEFTWARD);
    const double left = sp_dot(sp_subtract(from.position, yard->approach->rim.position), leftward);
    const sp_vec3 goal = sp_add(front, sp_times(leftward, left));
    const double turn = sp_wrap(sp_heading_of(sp_subtract(goal, from.position)) - from.heading);
    const double bearing = round(4 * CLAMP(turn, -WIDEST_TURN, WIDEST_TURN)) / 4;
    const tried_way aside = try_way(scene, yard, sp_turned_by(from, bearing), stage, front);
    return aside.gap < ahead.gap ? aside.way : ahead.way;
}

static sp_plot stand_of(const sp_yard_plan *yard, const sp_bay *bay) {
    const sp_placement mouth =
        sp_bay_mouth(yard, (uint32_t)(bay - yard->node->station.bays), bay->bearing);
    return sp_plot_along(sp_ahead_of(mouth, bay->run - yard->size.length / 2).position,
                         sp_ahead_of(mouth, bay->run + bay->reach).position,
                         1.2 * yard->lane_width);
}

bool sp_is_stand_taken(const sp_scene *scene, const sp_yard_plan *yard, const sp_bay *bay) {
    const sp_plot own = stand_of(yard, bay);
    sp_each(other, &sp_stations_of(scene)->yards) {
        for (uint32_t i = 0; (*other)->approach == yard->approach && i < (*other)->bays; i++) {
            const sp_bay *neighbour = &(*other)->node->station.bays[i];
            const sp_plot taken = stand_of(*other, neighbour);
            if (neighbour != bay && sp_plots_overlap(&own, &taken))
                return true;
        }
    }
    return false;
}

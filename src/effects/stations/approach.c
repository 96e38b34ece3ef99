#include "effects/stations/approach.h"

#include "effects/stations/faces.h"
#include "effects/stations/plots.h"
#include "effects/stations/positions.h"
#include "effects/stations/roads.h"
#include "ground/ground.h"

enum { SIDES = 4, ENTRY_SAMPLES = 200 };

#define RAMP_GRADE 0.22
#define ONE_LIFT 1e4 // metres

static const sp_ground_shape *shape_of(const sp_container_record *earthwork) {
    return earthwork->earthwork->lifts.shape;
}

// How far an earthwork reaches in a direction, with its sides.
static double reach_toward(const sp_container_record *earthwork, sp_vec3 direction) {
    const sp_ground_shape *shape = shape_of(earthwork);
    double reach = shape->grid ? fmax(shape->low.x * direction.x, shape->high.x * direction.x) +
                                     fmax(shape->low.z * direction.z, shape->high.z * direction.z)
                               : -INFINITY;
    sp_each(stroke, &shape->strokes) {
        reach = fmax(reach, fmax(sp_dot(stroke->from, direction), sp_dot(stroke->to, direction)) +
                                fabs(direction.x) * stroke->half_x +
                                fabs(direction.z) * stroke->half_z + stroke->radius);
    }
    sp_each(corner, &shape->polygon) {
        reach = fmax(reach, sp_dot(*corner, direction));
    }
    const double datum = earthwork->earthwork->lifts.datum;
    const double depth = shape->is_cut ? datum - shape->low.y : shape->high.y - datum;
    return reach + (shape->grid ? 0 : fmax(depth, 0) / shape->grade);
}

static sp_plot plot_of(const sp_container_record *earthwork, double heading) {
    double reach[SIDES];
    for (int i = 0; i < SIDES; i++)
        reach[i] = reach_toward(earthwork, sp_direction_of(heading + 90 * i));
    const sp_vec3 centre = sp_beside((sp_placement){.heading = heading}, (reach[0] - reach[2]) / 2,
                                     (reach[1] - reach[3]) / 2)
                               .position;
    return (sp_plot){centre, sp_direction_of(heading), (reach[0] + reach[2]) / 2,
                     (reach[1] + reach[3]) / 2, NULL};
}

// The heading of a path from end to end, or of a polygon's longest edge.
static double axis_of(const sp_ground_shape *shape) {
    sp_vec3 axis = {0};
    if (shape->strokes.count > 0)
        axis = sp_subtract(sp_last(&shape->strokes)->to, shape->strokes.items[0].from);
    for (uint32_t i = 0; i < shape->polygon.count; i++) {
        const sp_vec3 edge = sp_subtract(shape->polygon.items[(i + 1) % shape->polygon.count],
                                         shape->polygon.items[i]);
        axis = sp_length_xz(edge) > sp_length_xz(axis) ? edge : axis;
    }
    return sp_length_xz(axis) > 1e-3 ? sp_heading_of(axis) : 0;
}

static sp_placement rim_of(const sp_container_record *earthwork, double heading) {
    const sp_plot plot = plot_of(earthwork, heading);
    const sp_placement middle =
        sp_ahead_of((sp_placement){plot.centre, heading}, -plot.half_length);
    if (shape_of(earthwork)->grid)
        return middle;
    const sp_vec3 floor = sp_nearest_on_floor(shape_of(earthwork), middle.position);
    const double left = sp_dot(sp_subtract(floor, middle.position), sp_direction_of(heading + 90));
    return sp_beside(middle, 0, left);
}

// The direction from an earthwork in which its node, or else the rest of the site, lies.
static sp_vec3 toward_site(const sp_scene *scene, const sp_node_record *node, const sp_plot *plot) {
    const sp_stations_record *record = sp_stations_of(scene);
    if (node->placed < INFINITY && !sp_plot_holds(plot, node->position))
        return sp_normalize(sp_in_plan(sp_subtract(node->position, plot->centre)));
    sp_vec3 sum = {1e-3, 0, 0};
    const uint32_t count = node->roads.count > 0 ? node->roads.count : record->nodes.count;
    for (uint32_t i = 0; i < count; i++) {
        const sp_road_record *road =
            node->roads.count > 0 ? &record->roads.items[node->roads.items[i]] : NULL;
        const sp_node_record *other =
            sp_node_of(scene, road ? sp_other_end(road->ends, node->number) : i);
        const sp_container_record *own = other->station.earthwork;
        const sp_vec3 there = own ? own->obstacle.domain.origin : other->position;
        if (other != node && (own || other->placed < INFINITY))
            sum = sp_add(sum, sp_normalize(sp_in_plan(sp_subtract(there, plot->centre))));
    }
    return sp_normalize(sum);
}

// The share of a straight way over an earthwork that its trucks can drive before work starts.
static double drivable_share(sp_scene *scene, const sp_yard_plan *yard, sp_placement rim,
                             double length) {
    return sp_drivable_distance(scene, yard, sp_ahead_of(rim, -yard->size.length), length) / length;
}

static uint32_t count_in_the_way(const sp_scene *scene, const sp_plot *ground) {
    const sp_stations_record *record = sp_stations_of(scene);
    uint32_t count = 0;
    sp_each(number, &scene->effects->deposit->earthworks) {
        const sp_container_record *other = sp_container_of(scene, *number);
        const sp_plot plot = plot_of(other, axis_of(shape_of(other)));
        count += other != ground->yard->node->station.earthwork && sp_plots_overlap(ground, &plot);
    }
    sp_each(used, &record->plots) {
        count += used->yard && sp_plots_overlap(ground, used);
    }
    return count;
}

// Puts the gate where the first bay starts `left` of the rim's middle.
static void set_gate(sp_yard_plan *yard, sp_placement rim, double left) {
    yard->gate = sp_beside(rim, -yard->edge, left - yard->radius);
}

static double half_of_bays(const sp_yard_plan *yard) {
    return yard->bays * yard->bay_pitch / 2;
}

// The best side is clear of other works, and is an end if the earthwork is long. Trucks can get
// over the earthwork from there, and it faces the rest of the site.
static double choose_heading(sp_scene *scene, sp_yard_plan *yard) {
    const sp_container_record *earthwork = yard->node->station.earthwork;
    double best = 0;
    double least = INFINITY;
    for (int i = 0; i < SIDES; i++) {
        const double heading = axis_of(shape_of(earthwork)) + 90 * i;
        const sp_plot plot = plot_of(earthwork, heading);
        const sp_placement rim = rim_of(earthwork, heading);
        set_gate(yard, rim, -half_of_bays(yard));
        const sp_plot ground = sp_ground_of_yard(yard);
        const double cost = 20 * count_in_the_way(scene, &ground) +
                            3 * (plot.half_width > 2 * plot.half_length) -
                            6 * drivable_share(scene, yard, rim, 2 * plot.half_length) +
                            sp_dot(plot.ahead, toward_site(scene, yard->node, &plot));
        best = cost < least ? heading : best;
        least = fmin(cost, least);
    }
    return best;
}

static bool runs_straight(const sp_earthwork_approach *approach) {
    const sp_ground_shape *shape = shape_of(approach->earthwork);
    for (int i = 3; i <= 7 && shape->strokes.count + shape->polygon.count > 1; i++) {
        const sp_vec3 point = sp_ahead_of(approach->rim, approach->length * i / 10).position;
        if (sp_length_xz(sp_subtract(sp_nearest_on_floor(shape, point), point)) > 0.5)
            return false;
    }
    return true;
}

// Where the design leaves the ground, on a line that starts `left` of the rim's middle. Gives the
// ground's height times the shape's sign, carried back to the rim along a ramp; or -infinity.
static double ramp_top_for(const sp_earthwork_approach *approach, const sp_terrain *terrain,
                           double left) {
    const sp_ground_shape *shape = shape_of(approach->earthwork);
    const double step = approach->length / 2 / ENTRY_SAMPLES;
    for (int i = 0; i < ENTRY_SAMPLES; i++) {
        const sp_vec3 point = sp_beside(approach->rim, i * step, left).position;
        const double ground = sp_terrain_height(terrain, point.x, point.z);
        if (sp_shape_sign(shape) * (ground - sp_design_height(shape, point)) > 0)
            return sp_shape_sign(shape) * ground + RAMP_GRADE * i * step;
    }
    return -INFINITY;
}

// No ramp leads into an earthwork that winds or is narrower than a truck, so that is worked to its
// full depth at once.
static void plan_stages(sp_scene *scene, sp_earthwork_approach *approach,
                        const sp_yard_plan *yard) {
    const sp_lifted_shape *lifts = &approach->earthwork->earthwork->lifts;
    const sp_ground_shape *shape = lifts->shape;
    const sp_terrain *terrain = sp_ground_now(scene);
    double top = -INFINITY;
    for (uint32_t i = 0; i < 2 * yard->bays; i++)
        top = fmax(top, ramp_top_for(approach, terrain,
                                     (i + 0.5) * yard->bay_pitch / 2 - half_of_bays(yard)));
    approach->stages.rest = (sp_lifted_shape){lifts->shape, ONE_LIFT, lifts->datum};
    if (isinf(top) || !runs_straight(approach) || (!shape->grid && shape->width < yard->lane_width))
        return;
    approach->ramp =
        (sp_haul_ramp){approach->rim.position, sp_times(sp_direction_of(approach->rim.heading),
                                                        -sp_shape_sign(shape) * RAMP_GRADE)};
    approach->ramp.point.y = sp_shape_sign(shape) * top;
    approach->stages.before_ramp = *lifts;
    approach->stages.before_ramp.shape =
        sp_keep_shape(scene, sp_ramped_shape(shape, &approach->ramp));
}

static sp_earthwork_approach *plan_approach(sp_scene *scene, sp_yard_plan *yard) {
    const sp_container_record *earthwork = yard->node->station.earthwork;
    const double heading = choose_heading(scene, yard);
    sp_plot plot = plot_of(earthwork, heading);
    const sp_earthwork_approach first = {.earthwork = earthwork,
                                         .rim = rim_of(earthwork, heading),
                                         .length = 2 * plot.half_length,
                                         .left = -half_of_bays(yard)};
    sp_earthwork_approach *approach = sp_arena_copy(&scene->arena, &first, sizeof first);
    approach->place =
        (sp_work_place){sp_ahead_of(approach->rim, approach->length + 3 * plot.half_width).position,
                        &approach->stages};
    plan_stages(scene, approach, yard);
    plot.half_length += yard->lane_width;
    plot.half_width += yard->lane_width;
    sp_use_plot(scene, plot);
    *sp_push(&sp_stations_of(scene)->barriers) = plot;
    return approach;
}

// Stations at one earthwork share its ramp, with one yard behind another.
void sp_approach_earthwork(sp_scene *scene, sp_yard_plan *yard) {
    sp_stations_record *record = sp_stations_of(scene);
    sp_node_record *node = yard->node;
    sp_each(other, &record->yards) {
        if ((*other)->approach && (*other)->approach->earthwork == node->station.earthwork)
            yard->approach = (*other)->approach;
    }
    sp_earthwork_approach *approach = yard->approach ? yard->approach : plan_approach(scene, yard);
    yard->approach = approach;
    yard->edge += approach->back;
    set_gate(yard, approach->rim, approach->left);
    approach->back = yard->edge + 3 * sp_road_width_for(yard->size);
    approach->left += 2 * half_of_bays(yard);
    *sp_push(&record->barriers) = sp_ground_of_yard(yard);
    sp_vec3 gate = yard->gate.position;
    gate.y = sp_terrain_height(sp_ground_now(scene), gate.x, gate.z);
    if (isinf(node->placed)) {
        sp_place_node(scene, node, gate);
        record->unplaced--;
    }
    node->junction = gate;
}

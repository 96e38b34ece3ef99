#include "effects/stations/yard.h"

#include "effects/stations/approach.h"
#include "effects/stations/plots.h"
#include "effects/stations/roads.h"
#include "scene/drape.h"
#include "scene/layout.h"

enum { BEARINGS = 24, MOST_SETBACKS = 24, KEPT_LANES = 3, SHORT_LANES = 3, MOST_SKIPS = 4096 };

#define TIGHT_LOOP 0.72 // turning radii, so that a vehicle that only parks stays near its node

sp_placement sp_in_yard(const sp_yard_plan *yard, double out, double left, double heading) {
    const sp_vec3 ahead = sp_direction_of(yard->gate.heading);
    const sp_vec3 offset = {ahead.x * out + ahead.z * left, 0, ahead.z * out - ahead.x * left};
    return (sp_placement){sp_add(yard->gate.position, offset), yard->gate.heading + heading};
}

sp_plot sp_yard_plot(const sp_yard_plan *yard, sp_interval out, sp_interval left) {
    return (sp_plot){
        sp_in_yard(yard, (out.from + out.to) / 2, (left.from + left.to) / 2, 0).position,
        sp_direction_of(yard->gate.heading), (out.to - out.from) / 2, (left.to - left.from) / 2,
        yard};
}

static double bay_pitch_of(const sp_yard_plan *yard, double machine_room) {
    const sp_station *station = &yard->node->station;
    const sp_vehicle_size size = yard->size;
    if (station->heaps)
        return 1.4 * size.width * fmax(3, 10.0 / station->servers);
    if (station->earthwork)
        return fmax(2.1 * yard->lane_width, 0.4 * machine_room);
    if (station->kind == SP_STATION_TIP)
        return fmax(1.5 * yard->lane_width, machine_room);
    return fmax(2.2 * size.length, machine_room);
}

static void set_dimensions(sp_yard_plan *yard, double machine_room) {
    const sp_vehicle_size size = yard->size;
    const double place =
        (size.length + sp_gap_for(size.length)) * (size.length < SP_ON_FOOT ? 2 : 1);
    yard->bays = yard->node->station.servers;
    yard->radius = (yard->bays > 0 ? 1 : TIGHT_LOOP) * sp_turning_radius(size);
    yard->lane_width = 1.3 * size.width + 0.2;
    yard->near_side = fmax(yard->radius, sp_road_width_for(size) / 2 + yard->lane_width);
    yard->far_side = yard->near_side + 2 * yard->radius;
    yard->bay_pitch = bay_pitch_of(yard, machine_room);
    yard->depth = fmax((2 * KEPT_LANES - 1) * yard->lane_width, 1.5 * machine_room + size.length);
    if (yard->node->station.heaps)
        yard->depth = 12 * size.length;
    else if (yard->node->station.earthwork)
        yard->depth = yard->radius + 0.5 * machine_room + size.length - 2 * yard->lane_width;
    else if (yard->bays == 0)
        yard->depth = yard->lane_width;
    yard->edge = yard->far_side + yard->depth + 1.01 * yard->lane_width;
    const double head = -yard->radius;
    yard->line = (sp_yard_line){yard, head - 6 * place, head, .closes_up = true};
    const double lane = sp_road_width_for(size) / 4;
    yard->park = (sp_yard_line){yard, -lane - 2 * place, -lane, .closes_up = false};
    if (yard->bays > 0) {
        yard->park.tail = sp_bay_left(yard, yard->bays) - yard->bay_pitch / 2 + 2 * yard->radius;
        yard->park.head = yard->park.tail + place;
    }
}

// The ground between the ends of the loop.
static sp_interval span_of(const sp_yard_plan *yard) {
    const double turn = yard->radius + yard->lane_width;
    return (sp_interval){(yard->bays > 0 ? yard->line : yard->park).tail - turn,
                         yard->park.head + turn};
}

sp_plot sp_ground_of_yard(const sp_yard_plan *yard) {
    const sp_interval out = {yard->near_side - 0.6 * yard->lane_width,
                             yard->far_side + yard->depth};
    return sp_yard_plot(yard, out, span_of(yard));
}

// Away from the node's roads, or else from the middle of the site.
static double best_bearing(const sp_scene *scene, const sp_node_record *node) {
    const sp_stations_record *record = sp_stations_of(scene);
    sp_vec3 away = {0};
    sp_each(exit, &node->exits) {
        const uint32_t surface = record->carriageways.items[exit->carriageway].surface;
        away = sp_subtract(
            away, sp_direction_of(sp_placement_along(scene, surface, exit->reversed, 0).heading));
    }
    for (uint32_t i = 0; node->exits.count == 0 && i < record->nodes.count; i++)
        if (record->nodes.items[i]->placed < INFINITY)
            away = sp_add(away, sp_subtract(node->junction, record->nodes.items[i]->junction));
    if (sp_length_xz(away) > 1e-3 || node->exits.count == 0)
        return sp_length_xz(away) > 1e-3 ? sp_heading_of(away) : 90;
    const sp_heading_along exit = node->exits.items[0];
    const uint32_t surface = record->carriageways.items[exit.carriageway].surface;
    return sp_placement_along(scene, surface, exit.reversed, 0).heading - 90;
}

static bool access_crosses_yard(const sp_scene *scene, const sp_yard_plan *yard) {
    const sp_plot access =
        sp_plot_along(yard->node->junction, yard->gate.position, sp_road_width_for(yard->size));
    sp_each(used, &sp_stations_of(scene)->plots) {
        if (used->yard && sp_plots_overlap(&access, used))
            return true;
    }
    return false;
}

// Tries ever longer access roads, and for each the bearings nearest to the best first.
static void find_ground(const sp_scene *scene, sp_yard_plan *yard) {
    const double best = best_bearing(scene, yard->node);
    for (int tried = 0; tried < MOST_SETBACKS; tried++) {
        for (int i = 0; i < BEARINGS; i++) {
            const int steps = i % 2 ? (i + 1) / 2 : -i / 2;
            const sp_placement from = {sp_in_plan(yard->node->junction),
                                       best + 360.0 * steps / BEARINGS};
            yard->gate = sp_ahead_of(from, yard->setback);
            const sp_plot ground = sp_ground_of_yard(yard);
            if (sp_plot_is_free(scene, &ground) &&
                (tried == 0 || tried > MOST_SETBACKS / 3 || !access_crosses_yard(scene, yard)))
                return;
        }
        yard->setback = 1.4 * yard->setback + yard->radius;
    }
}

void sp_surface_track(sp_scene *scene, const sp_yard_plan *yard, const sp_vec3 *corners,
                      uint32_t count, double width) {
    sp_point_list points = sp_round_corners(corners, count, yard->radius);
    sp_each(point, &points) {
        *point = sp_in_yard(yard, point->x, point->z, 0).position;
        point->y = yard->node->junction.y;
    }
    sp_surface_path(scene, sp_add_path(scene, points.items, points.count), yard->node->name, width);
    sp_release(&points);
}

// The access road flares each way into the loop.
static void surface_access(sp_scene *scene, const sp_yard_plan *yard) {
    const double width = sp_road_width_for(yard->size);
    const sp_vec3 access[] = {{-yard->setback, 0, 0}, {yard->near_side, 0, 0}};
    sp_surface_track(scene, yard, access, 2, width);
    const double from = fmax(yard->near_side - 1.5 * yard->radius, -yard->setback);
    for (int side = -1; side <= (yard->bays > 0); side += 2) {
        const sp_placement on_road = sp_in_yard(yard, from, side * width / 4, SP_OUTWARD);
        const sp_placement on_loop = sp_in_yard(
            yard, yard->near_side, side * (width / 4 + 1.5 * yard->radius), side * SP_LEFTWARD);
        sp_surface_path(scene, sp_curve_between(scene, on_road, on_loop, yard->radius),
                        yard->node->name, 0.6 * width);
    }
}

// A concrete slab shows a bay that has no face or tip to show it.
static void mark_bay(sp_scene *scene, const sp_yard_plan *yard, uint32_t bay) {
    const double half = 0.4 * yard->size.length;
    const sp_vec3 slab[] = {{yard->far_side, 0, sp_bay_left(yard, bay) - half},
                            {yard->far_side, 0, sp_bay_left(yard, bay) + half}};
    sp_surface_track(scene, yard, slab, 2, yard->lane_width);
    sp_change_color(&(*sp_last(&scene->paths))->color, scene->clock.now,
                    (sp_vec3){0.8, 0.79, 0.74});
}

static void surface_yard(sp_scene *scene, sp_yard_plan *yard) {
    const sp_station *station = &yard->node->station;
    const double middle = yard->near_side + yard->radius;
    const sp_vec3 apron[] = {{middle, 0, sp_line_to_join(yard)->tail},
                             {middle, 0, yard->park.head}};
    if (sp_stations_of(scene)->roads.count > 0)
        surface_access(scene, yard);
    const bool has_spurs =
        station->earthwork || (station->kind == SP_STATION_TIP && !station->heaps);
    const double width = (station->earthwork ? 1.6 : 1.2) * yard->lane_width;
    const double end =
        station->earthwork ? yard->edge - width / 2 : sp_tipping_edge(yard) - yard->lane_width / 2;
    for (uint32_t i = 0; i < yard->bays && has_spurs; i++) {
        const sp_vec3 spur[] = {{middle, 0, sp_bay_left(yard, i)}, {end, 0, sp_bay_left(yard, i)}};
        sp_surface_track(scene, yard, spur, 2, width);
    }
    sp_surface_track(scene, yard, apron, 2, 2 * yard->radius + 1.2 * yard->lane_width);
    for (uint32_t i = 0; i < yard->bays && station->kind == SP_STATION_WORK; i++)
        mark_bay(scene, yard, i);
}

// Puts the yard in the first view, with room for its machines and its first heaps.
static void show_yard(sp_scene *scene, sp_yard_plan *yard) {
    const sp_interval span = span_of(yard);
    const double out = yard->far_side + fmin(yard->depth, 4 * yard->size.length);
    for (int i = 0; i < 2 && yard->bays > 0; i++) {
        sp_vec3 corner = sp_in_yard(yard, out, i ? span.to : span.from, 0).position;
        corner.y = sp_terrain_height(sp_terrain_at(scene, scene->clock.now), corner.x, corner.z);
        sp_layout_point(scene, corner);
    }
}

sp_yard_plan *sp_lay_out_yard(sp_scene *scene, sp_node_record *node, sp_vehicle_size size,
                              double machine_room) {
    sp_yard_plan *yard = node->yard = sp_new(sp_yard_plan, 1);
    *yard = (sp_yard_plan){.node = node, .size = size};
    *sp_push(&sp_stations_of(scene)->yards) = yard;
    set_dimensions(yard, machine_room);
    yard->fronts = sp_new_zeroed(sp_tipping_front, yard->bays);
    if (node->station.earthwork)
        sp_approach_earthwork(scene, yard);
    else
        find_ground(scene, yard);
    sp_use_plot(scene, sp_ground_of_yard(yard));
    const double half = sp_road_width_for(size) / 2;
    sp_use_plot(scene, sp_yard_plot(yard, (sp_interval){-yard->setback, yard->near_side},
                                    (sp_interval){-half, half}));
    surface_yard(scene, yard);
    show_yard(scene, yard);
    sp_redraw_node(scene, node);
    return yard;
}

// The ends of a line's next lane. A park that fills up gets longer lanes, away from the bays.
static sp_interval ends_of_lane(const sp_yard_line *line) {
    const sp_yard_plan *yard = line->yard;
    const bool is_long = !line->closes_up && line->lanes.count >= SHORT_LANES;
    const double more = is_long ? 4 * (line->head - line->tail) : 0;
    return yard->bays > 0 ? (sp_interval){line->tail, line->head + more}
                          : (sp_interval){line->tail - more, line->head};
}

// A lane on the side of the gate may end at the road.
static sp_plot ground_of_lane(const sp_yard_line *line, double out) {
    const sp_yard_plan *yard = line->yard;
    const sp_interval ends = ends_of_lane(line);
    const double turn = out < yard->near_side && line->closes_up ? 0 : yard->radius;
    return sp_yard_plot(yard,
                        (sp_interval){out - 1.5 * yard->lane_width, out + yard->lane_width / 2},
                        (sp_interval){ends.from - yard->radius, ends.to + turn});
}

// The next free ground beyond the line's lanes. Where that would be past an earthwork or heaps, it
// is on the side of the gate.
static double find_lane(const sp_scene *scene, const sp_yard_line *line) {
    const sp_yard_plan *yard = line->yard;
    const double pitch = 2 * yard->lane_width;
    const bool is_bounded = yard->approach || yard->node->station.heaps;
    double out = line->outmost + pitch;
    sp_plot ground = ground_of_lane(line, out);
    const bool goes_inward =
        is_bounded && (out > yard->far_side + yard->depth || !sp_plot_is_free(scene, &ground));
    if (goes_inward)
        out = fmin(line->inmost - pitch, yard->near_side - 1.3 * yard->lane_width);
    for (int skips = 0; skips < MOST_SKIPS; skips++) {
        ground = ground_of_lane(line, out);
        if (sp_plot_is_free(scene, &ground))
            break;
        out += goes_inward ? -pitch : pitch;
    }
    return out;
}

// Draws a loop that leads to the new lane.
static double add_further_lane(sp_scene *scene, const sp_yard_line *line) {
    const sp_yard_plan *yard = line->yard;
    const double out = find_lane(scene, line);
    sp_use_plot(scene, ground_of_lane(line, out));
    const double inner = out > line->outmost ? line->outmost - yard->radius - yard->lane_width
                                             : fmin(line->inmost, yard->near_side) + yard->radius;
    const double middle = out - yard->lane_width / 2;
    const sp_interval ends = ends_of_lane(line);
    const sp_vec3 loop[] = {{inner, 0, ends.from - yard->radius},
                            {middle, 0, ends.from - yard->radius},
                            {middle, 0, ends.to + yard->radius},
                            {inner, 0, ends.to + yard->radius}};
    sp_surface_track(scene, yard, loop, SP_COUNT_OF(loop), 2 * yard->lane_width);
    return out;
}

sp_yard_lane *sp_open_lane(sp_scene *scene, sp_yard_line *line) {
    const sp_yard_plan *yard = line->yard;
    const double out = line->lanes.count > 0 ? add_further_lane(scene, line) : yard->far_side;
    line->outmost = line->lanes.count > 0 ? fmax(line->outmost, out) : out;
    line->inmost = line->lanes.count > 0 ? fmin(line->inmost, out) : out;
    const sp_interval ends = ends_of_lane(line);
    const sp_vec3 points[] = {sp_in_yard(yard, out, ends.from, 0).position,
                              sp_in_yard(yard, out, ends.to, 0).position};
    const sp_yard_lane lane = {line, line->lanes.count, sp_add_path(scene, points, 2),
                               out,  ends.from,         .head = ends.to};
    return *sp_push(&line->lanes) = sp_duplicate(&lane, sizeof lane);
}

static void release_line(sp_yard_line *line) {
    sp_each(lane, &line->lanes) {
        sp_release(&(*lane)->members);
        free(*lane);
    }
    sp_release(&line->lanes);
    sp_release(&line->open);
}

void sp_yard_free(sp_yard_plan *yard) {
    release_line(&yard->line);
    release_line(&yard->park);
    sp_release(&yard->paddocks);
    free(yard->fronts);
    free(yard);
}

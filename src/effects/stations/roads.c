#include "effects/stations/roads.h"

#include "base/random.h"
#include "effects/stations/detours.h"
#include "effects/stations/min_heap.h"
#include "effects/stations/plots.h"
#include "effects/stations/yard.h"

#define SHORTEST 0.01 // metres: the carriageway between two nodes that are in one place

static sp_carriageway *carriageway_of(const sp_scene *scene, uint32_t number) {
    return &sp_stations_of(scene)->carriageways.items[number];
}

static double width_of(const sp_scene *scene, const sp_carriageway *way) {
    const double usual = sp_road_width_for(sp_stations_of(scene)->traffic);
    return !isnan(way->own_width)                   ? way->own_width
           : way->travelled[0] && way->travelled[1] ? usual
                                                    : 0.6 * usual;
}

// New lanes are a new path, so that no vehicle on the old lanes jumps.
static void set_width(sp_scene *scene, sp_carriageway *way) {
    const double width = width_of(scene, way);
    const double offset = way->travelled[0] && way->travelled[1] ? width / 4 : 0;
    const sp_path *surface = scene->paths.items[way->surface];
    if (way->lanes != SP_NOT_FOUND && sp_last(&surface->width)->number == width &&
        sp_last(&scene->paths.items[way->lanes]->offset)->number == offset)
        return;
    SP_AUTOFREE char *name = sp_format("%s to %s", sp_node_of(scene, way->ends[0])->name,
                                       sp_node_of(scene, way->ends[1])->name);
    sp_surface_path(scene, way->surface, sp_intern(scene, sp_slice_of(name)), width);
    way->lanes = sp_add_path(scene, surface->line.points, surface->line.count);
    sp_change_now(&scene->paths.items[way->lanes]->offset, scene->clock.now)->number = offset;
    for (int end = 0; end < 2; end++)
        sp_redraw_node(scene, sp_node_of(scene, way->ends[end]));
}

static void add_corner(sp_point_list *corners, sp_vec3 corner) {
    if (corners->count == 0 || sp_length_xz(sp_subtract(corner, *sp_last(corners))) >= SHORTEST)
        *sp_push(corners) = corner;
}

static bool is_barred(const sp_scene *scene, sp_vec3 point, double room) {
    const sp_plot ground = {sp_in_plan(point), {1, 0, 0}, room, room, NULL};
    sp_each(barrier, &sp_stations_of(scene)->barriers) {
        if (sp_plots_overlap(barrier, &ground))
            return true;
    }
    return false;
}

// The points by which roads leave a node. From a gate at an earthwork they lead straight out, and
// then past the node's own position if that is well away.
static sp_point_list way_out_of(const sp_scene *scene, const sp_node_record *node) {
    sp_point_list points = {0};
    add_corner(&points, node->junction);
    if (!node->yard || !node->yard->approach)
        return points;
    const double width = sp_road_width_for(node->yard->size);
    sp_vec3 ahead = sp_ahead_of(node->yard->gate, -2.5 * width).position;
    ahead.y = node->junction.y;
    add_corner(&points, ahead);
    if (!is_barred(scene, node->position, 5 * width))
        add_corner(&points, node->position);
    return points;
}

// A road goes round earthworks, heaps and yards, unless it has a VIA.
static void add_way_between(const sp_scene *scene, sp_point_list *corners,
                            const sp_carriageway *way, sp_vec3 goal) {
    const sp_stations_record *record = sp_stations_of(scene);
    sp_plots obstacles = {0};
    for (uint32_t i = 0; i < way->via_count; i++)
        add_corner(corners, way->via[i]);
    sp_each(barrier, &record->barriers) {
        *sp_push(&obstacles) = *barrier;
    }
    sp_each(yard, &record->yards) {
        *sp_push(&obstacles) = sp_ground_of_yard(*yard);
    }
    if (way->via_count == 0)
        sp_add_detour(corners, goal, &obstacles, 1.2 * sp_road_width_for(record->traffic));
    sp_release(&obstacles);
}

static sp_point_list corners_of(const sp_scene *scene, const sp_carriageway *way) {
    sp_point_list corners = way_out_of(scene, sp_node_of(scene, way->ends[0]));
    sp_point_list last = way_out_of(scene, sp_node_of(scene, way->ends[1]));
    add_way_between(scene, &corners, way, *sp_last(&last));
    while (last.count > 0)
        add_corner(&corners, last.items[--last.count]);
    sp_release(&last);
    const sp_vec3 beside = sp_add(corners.items[0], (sp_vec3){SHORTEST, 0, 0});
    if (corners.count == 1)
        *sp_push(&corners) = beside;
    return corners;
}

// Gives a carriageway a new surface, unless its corners are as they were. Returns whether it does.
static bool lay_surface(sp_scene *scene, sp_carriageway *way) {
    sp_point_list corners = corners_of(scene, way);
    const uint64_t digest = sp_hash_bytes(0, corners.items, corners.count * sizeof *corners.items);
    const bool is_new = digest != way->corners_digest;
    const double width =
        isnan(way->own_width) ? sp_road_width_for(sp_stations_of(scene)->traffic) : way->own_width;
    if (is_new) {
        sp_point_list points = sp_round_corners(corners.items, corners.count, 2 * width);
        way->corners_digest = digest;
        way->surface = sp_add_path(scene, points.items, points.count);
        way->lanes = SP_NOT_FOUND;
        sp_release(&points);
    }
    for (uint32_t i = 1; i < corners.count && is_new; i++)
        sp_use_plot(scene, sp_plot_along(corners.items[i - 1], corners.items[i], width));
    sp_release(&corners);
    return is_new;
}

void sp_reroute_roads(sp_scene *scene) {
    sp_each(way, &sp_stations_of(scene)->carriageways) {
        const uint32_t old = way->surface;
        if (!lay_surface(scene, way))
            continue;
        sp_surface_path(scene, old, NULL, 0);
        way->pace *= sp_path_length(scene, old) / sp_path_length(scene, way->surface);
        set_width(scene, way);
    }
}

static sp_heading_along add_carriageway(sp_scene *scene, const sp_road_record *road) {
    sp_stations_record *record = sp_stations_of(scene);
    *sp_push(&record->carriageways) = (sp_carriageway){.ends = {road->ends[0], road->ends[1]},
                                                       .own_width = road->width,
                                                       .via = road->via.items,
                                                       .via_count = road->via.count};
    lay_surface(scene, sp_last(&record->carriageways));
    const uint32_t number = record->carriageways.count - 1;
    for (int end = 0; end < 2; end++)
        *sp_push(&sp_node_of(scene, road->ends[end])->exits) = (sp_heading_along){number, end};
    return (sp_heading_along){number, false};
}

// With no LENGTH, the model's distance is from one node's position to the other's, by any VIA.
static void measure(const sp_scene *scene, sp_road_record *road) {
    if (road->has_own_length)
        return;
    sp_vec3 at = sp_node_of(scene, road->ends[0])->position;
    double length = 0;
    sp_each(corner, &road->via) {
        length += sp_distance(at, *corner);
        at = *corner;
    }
    road->length =
        fmax(length + sp_distance(at, sp_node_of(scene, road->ends[1])->position), SHORTEST);
}

static void open_to_traffic(sp_scene *scene, const sp_road_record *road) {
    double drawn = 0;
    sp_each(along, &road->drawn) {
        drawn += sp_path_length(scene, carriageway_of(scene, along->carriageway)->surface);
    }
    sp_each(along, &road->drawn) {
        sp_carriageway *way = carriageway_of(scene, along->carriageway);
        way->travelled[along->reversed] = true;
        way->travelled[!along->reversed] |= !road->one_way;
        way->pace = way->pace > 0 ? way->pace : road->length / drawn;
        set_width(scene, way);
    }
    sp_stations_of(scene)->revision++;
}

// The straight carriageway that already joins the ends of a straight road, or NULL.
static const sp_heading_along *twin_of(const sp_scene *scene, const sp_road_record *road) {
    sp_each(exit, &sp_node_of(scene, road->ends[0])->exits) {
        const sp_carriageway *way = carriageway_of(scene, exit->carriageway);
        if (road->via.count + way->via_count == 0 && way->ends[!exit->reversed] == road->ends[1])
            return exit;
    }
    return NULL;
}

void sp_draw_road(sp_scene *scene, sp_road_record *road) {
    const sp_heading_along *twin = twin_of(scene, road);
    const sp_heading_along along = twin ? *twin : add_carriageway(scene, road);
    *sp_push(&road->drawn) = along;
    sp_carriageway *way = carriageway_of(scene, along.carriageway);
    way->own_width = fmax(way->own_width, road->width);
    measure(scene, road);
    open_to_traffic(scene, road);
}

void sp_draw_trunk_road(sp_scene *scene, uint32_t from, uint32_t to) {
    sp_road_record trunk = {.ends = {from, to}, .width = NAN};
    sp_draw_road(scene, &trunk);
    sp_release(&trunk.drawn);
}

void sp_draw_road_along(sp_scene *scene, sp_road_record *road, const sp_way_on *ways) {
    for (uint32_t at = road->ends[0]; at != road->ends[1];) {
        const sp_carriageway *way = carriageway_of(scene, ways[at].link);
        *sp_push(&road->drawn) = (sp_heading_along){ways[at].link, way->ends[0] != at};
        at = sp_other_end(way->ends, at);
    }
    measure(scene, road);
    open_to_traffic(scene, road);
}

void sp_admit_traffic(sp_scene *scene, sp_vehicle_size size) {
    sp_stations_record *record = sp_stations_of(scene);
    const bool is_wider = size.width > record->traffic.width;
    record->traffic = sp_larger_size(record->traffic, size);
    for (uint32_t i = 0; is_wider && i < record->carriageways.count; i++)
        set_width(scene, carriageway_of(scene, i));
}

double sp_junction_reach(const sp_scene *scene, const sp_carriageway *way, double radius) {
    return fmin(fmax(2 * radius, width_of(scene, way)), 0.45 * sp_path_length(scene, way->surface));
}

// Where a carriageway leaves a junction, on its centre line.
static sp_placement mouth_of(const sp_scene *scene, sp_heading_along exit) {
    const sp_carriageway *way = carriageway_of(scene, exit.carriageway);
    const double radius = sp_turning_radius(sp_stations_of(scene)->traffic);
    return sp_placement_along(scene, way->surface, exit.reversed,
                              sp_junction_reach(scene, way, radius));
}

static void round_corner(sp_scene *scene, const sp_node_record *node, sp_heading_along in,
                         sp_heading_along out) {
    sp_placement from = mouth_of(scene, in);
    from.heading += 180;
    const sp_placement to = mouth_of(scene, out);
    const double turn = fabs(sp_wrap(to.heading - from.heading));
    if (turn < 15 || turn > 165)
        return;
    const double radius = sp_turning_radius(sp_stations_of(scene)->traffic);
    sp_surface_path(scene, sp_curve_between(scene, from, to, radius), node->name,
                    fmin(width_of(scene, carriageway_of(scene, in.carriageway)),
                         width_of(scene, carriageway_of(scene, out.carriageway))));
}

// Joins each carriageway to the next around the node.
static void round_junction(sp_scene *scene, const sp_node_record *node) {
    sp_min_heap around = {0};
    for (uint32_t i = 0; i < node->exits.count; i++)
        sp_min_heap_add(&around, (sp_costed){mouth_of(scene, node->exits.items[i]).heading, i});
    const uint32_t first = around.count > 0 ? around.items[0].number : 0;
    while (around.count > (node->exits.count > 2 ? 0 : 1)) {
        const uint32_t in = sp_min_heap_take(&around).number;
        const uint32_t out = around.count > 0 ? around.items[0].number : first;
        round_corner(scene, node, node->exits.items[in], node->exits.items[out]);
    }
    sp_release(&around);
}

// The nearest free ground, on rings around the node, or around its yard's gate.
static sp_vec3 sign_of(const sp_scene *scene, const sp_node_record *node) {
    enum { BEARINGS = 12, RINGS = 12 };
    const double width = sp_road_width_for(sp_stations_of(scene)->traffic);
    const sp_vec3 centre = node->yard ? node->yard->gate.position : sp_in_plan(node->junction);
    sp_plot plot = {.ahead = {1, 0, 0}, .half_length = width / 2, .half_width = width / 2};
    for (int i = 0; i < BEARINGS * RINGS; i++) {
        const int ring = i / BEARINGS;
        const sp_placement outward = {centre, 90 + 360.0 * i / BEARINGS};
        plot.centre = sp_ahead_of(outward, width * (1.5 + ring * ring / 2.0)).position;
        if (sp_plot_is_free(scene, &plot))
            return plot.centre;
    }
    return node->junction;
}

void sp_redraw_nodes(sp_scene *scene) {
    sp_stations_record *record = sp_stations_of(scene);
    sp_each(number, &record->to_redraw) {
        sp_node_record *node = sp_node_of(scene, *number);
        node->redraw = false;
        round_junction(scene, node);
        *sp_push(&node->signs) = (sp_dated_point){scene->clock.now, sign_of(scene, node)};
    }
    record->to_redraw.count = 0;
}

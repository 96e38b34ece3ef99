// Each new node first goes where it best fits the nodes placed so far. All then move together, by
// stress majorization (Gansner, Koren and North, 2004). A road pulls hardest; the distance by road
// between other nodes only spreads the plan out.
#include "effects/stations/positions.h"

#include "effects/stations/network.h"
#include "effects/stations/plots.h"
#include "scene/drape.h"
#include "scene/layout.h"

enum { MOST_AT_ONCE = 512, BEARINGS = 24, MOST_SWEEPS = 400, FEWEST_SWEEPS = 12 };

#define SWEEP_BUDGET 2e7 // pairs of nodes, over all sweeps
// The least distance between two nodes, in lengths of a vehicle, and more for each station.
#define NODE_ROOM 3.0
#define STATION_ROOM 5.0

void sp_place_node(sp_scene *scene, sp_node_record *node, sp_vec3 position) {
    node->position = node->junction = position;
    node->placed = scene->clock.now;
    sp_layout_point(scene, position);
    sp_use_plot(scene, (sp_plot){sp_in_plan(position), {1, 0, 0}, 0.1, 0.1, NULL});
    sp_redraw_node(scene, node);
}

// What one node asks of its distance from another.
typedef struct wanted_distance {
    double by_road; // infinity for no way
    double least;
    bool joined; // a road between the two is the shortest way
} wanted_distance;

typedef struct site_draft {
    sp_scene *scene;
    uint32_t count;          // of all nodes
    sp_vec3 *points;         // by node
    bool *present;           // by node: placed, or in `moving`
    sp_indices moving;       // in the order of adding
    wanted_distance *wanted; // a row of `count` for each of `moving`
    sp_way_on *ways;
} site_draft;

static double room_for(const sp_scene *scene, const sp_node_record *node) {
    const uint32_t servers = node->station.servers;
    const double length = sp_stations_of(scene)->traffic.length;
    return (length < SP_ON_FOOT ? 2 : 1) * length *
           (NODE_ROOM / 2 + (servers > 0 ? STATION_ROOM + MIN(servers, 8) - 1 : 0));
}

static const wanted_distance *add_row(site_draft *draft, const sp_node_record *node) {
    const sp_scene *scene = draft->scene;
    wanted_distance *row = draft->wanted + (size_t)draft->moving.count * draft->count;
    *sp_push(&draft->moving) = node->number;
    sp_find_ways(scene, SP_EITHER_WAY, node->number, draft->ways);
    for (uint32_t i = 0; i < draft->count; i++)
        row[i] =
            (wanted_distance){draft->ways[i].distance,
                              room_for(scene, node) + room_for(scene, sp_node_of(scene, i)), false};
    sp_each(number, &node->roads) {
        const sp_road_record *road = &sp_stations_of(scene)->roads.items[*number];
        wanted_distance *other = &row[sp_other_end(road->ends, node->number)];
        other->joined |= sp_length_to_draw(scene, road) <= 1.001 * other->by_road;
        if (road->has_own_length) // the model's distance stands, if there is any room at all
            other->least = fmin(other->least, fmax(road->length, other->least / 2));
    }
    return row;
}

// A spring toward a distance.
typedef struct spring {
    double length, weight;
} spring;

// `spreading` is the weight of a distance by several roads, against 1 for a single road.
static spring spring_of(const wanted_distance *wanted, double distance, double spreading) {
    const bool crowded = distance < wanted->least;
    if (isinf(wanted->by_road) && !crowded)
        return (spring){0};
    const double length =
        isinf(wanted->by_road) ? wanted->least : fmax(wanted->by_road, wanted->least);
    return (spring){length, (wanted->joined || crowded ? 1 : spreading) / (length * length)};
}

static double stress_at(const site_draft *draft, const wanted_distance *row, sp_vec3 point) {
    double stress = 0;
    for (uint32_t i = 0; i < draft->count; i++) {
        if (!draft->present[i])
            continue;
        const double distance = sp_distance(point, draft->points[i]);
        const spring pull = spring_of(&row[i], distance, 0.3);
        stress += pull.weight * (distance - pull.length) * (distance - pull.length);
    }
    return stress;
}

// A little for each earthwork or yard between two points, or near the second.
static double hindrance_of(const site_draft *draft, sp_vec3 from, sp_vec3 to, double room) {
    const sp_plot way = sp_plot_along(from, to, 0);
    const sp_plot end = {to, {1, 0, 0}, room, room, NULL};
    double hindrance = 0;
    sp_each(barrier, &sp_stations_of(draft->scene)->barriers) {
        hindrance += 0.1 * (sp_plots_overlap(barrier, &way) + sp_plots_overlap(barrier, &end)) +
                     1e-3 * room / (room + sp_distance(barrier->centre, to));
    }
    return hindrance;
}

// A point that is `gap` east of all nodes so far, or the origin.
static sp_vec3 beside_site(const site_draft *draft, double gap) {
    sp_vec3 east = {-INFINITY, 0, 0};
    for (uint32_t i = 0; i < draft->count; i++)
        if (draft->present[i] && draft->points[i].x > east.x)
            east = draft->points[i];
    return isinf(east.x) ? (sp_vec3){0} : (sp_vec3){east.x + gap, 0, east.z};
}

static void add_node(site_draft *draft, const sp_node_record *node) {
    const wanted_distance *row = add_row(draft, node);
    uint32_t nearest = SP_NOT_FOUND;
    for (uint32_t i = 0; i < draft->count; i++)
        if (draft->present[i] &&
            row[i].by_road < (nearest == SP_NOT_FOUND ? INFINITY : row[nearest].by_road))
            nearest = i;
    sp_vec3 best = beside_site(draft, 4 * room_for(draft->scene, node));
    double least = INFINITY;
    for (int i = 0; i < BEARINGS && nearest != SP_NOT_FOUND; i++) {
        const sp_placement from = {draft->points[nearest], -360.0 * i / BEARINGS};
        const sp_vec3 tried =
            sp_ahead_of(from, fmax(row[nearest].by_road, row[nearest].least)).position;
        const double stress =
            stress_at(draft, row, tried) +
            hindrance_of(draft, from.position, tried, room_for(draft->scene, node) / 2);
        if (stress < least - 1e-9) {
            least = stress;
            best = tried;
        }
    }
    draft->points[node->number] = best;
    draft->present[node->number] = true;
}

// Adds the nodes that roads lead to, from node number `from`.
static void add_neighbours(site_draft *draft, uint32_t from) {
    sp_each(number, &sp_node_of(draft->scene, from)->roads) {
        const uint32_t other =
            sp_other_end(sp_stations_of(draft->scene)->roads.items[*number].ends, from);
        if (!draft->present[other] && draft->moving.count < MOST_AT_ONCE)
            add_node(draft, sp_node_of(draft->scene, other));
    }
}

// Works outward from the nodes that are placed, or else from the first that has a road.
static void add_nodes(site_draft *draft) {
    for (uint32_t i = 0; i < draft->count; i++)
        if (sp_node_of(draft->scene, i)->placed < INFINITY)
            add_neighbours(draft, i);
    for (uint32_t i = 0; i < draft->count && draft->moving.count == 0; i++)
        if (!draft->present[i] && sp_node_of(draft->scene, i)->roads.count > 0)
            add_node(draft, sp_node_of(draft->scene, i));
    for (uint32_t i = 0; i < draft->moving.count; i++)
        add_neighbours(draft, draft->moving.items[i]);
}

static void relax(site_draft *draft, uint32_t moving, double spreading) {
    const wanted_distance *row = draft->wanted + (size_t)moving * draft->count;
    const uint32_t node = draft->moving.items[moving];
    sp_vec3 sum = {0};
    double weight = 0;
    for (uint32_t i = 0; i < draft->count; i++) {
        if (!draft->present[i] || i == node)
            continue;
        const sp_vec3 away = sp_subtract(draft->points[node], draft->points[i]);
        const double distance = sp_length(away);
        const spring pull = spring_of(&row[i], distance, spreading);
        const sp_vec3 rest =
            distance > 0 ? sp_times(away, pull.length / distance) : (sp_vec3){0, 0, pull.length};
        sum = sp_add(sum, sp_times(sp_add(draft->points[i], rest), pull.weight));
        weight += pull.weight;
    }
    if (weight > 0)
        draft->points[node] = sp_times(sum, 1 / weight);
}

// Moves a point back from any earthwork or heaps, past their yard.
static sp_vec3 clear_of_barriers(const sp_scene *scene, sp_vec3 point, double room) {
    const sp_plots *barriers = &sp_stations_of(scene)->barriers;
    sp_plot ground = {point, {1, 0, 0}, room, room, NULL};
    sp_vec3 step = {0};
    for (uint32_t i = 0; i < barriers->count;) {
        if (!sp_plots_overlap(&barriers->items[i], &ground)) {
            i++;
            continue;
        }
        if (sp_length(step) == 0)
            step =
                sp_times(barriers->items[i].ahead, -fmax(room, barriers->items[i].half_length / 8));
        ground.centre = sp_add(ground.centre, step);
        i = 0;
    }
    return ground.centre;
}

static void place_on_ground(sp_scene *scene, uint32_t node, sp_vec3 point) {
    point = clear_of_barriers(scene, point, room_for(scene, sp_node_of(scene, node)) / 3);
    point.y = sp_terrain_height(sp_terrain_at(scene, scene->clock.now), point.x, point.z);
    sp_place_node(scene, sp_node_of(scene, node), point);
}

// Places some of the nodes that have roads. Returns false if none was left.
static bool place_joined_nodes(site_draft *draft) {
    draft->moving.count = 0;
    add_nodes(draft);
    const double pairs = (double)draft->moving.count * draft->count;
    const int sweeps = (int)CLAMP(SWEEP_BUDGET / (1 + pairs), FEWEST_SWEEPS, MOST_SWEEPS);
    for (int sweep = 0; sweep < sweeps; sweep++)
        for (uint32_t i = 0; i < draft->moving.count; i++)
            relax(draft, i, 2 * sweep < sweeps ? 0.3 : 0.01);
    sp_each(node, &draft->moving) {
        place_on_ground(draft->scene, *node, draft->points[*node]);
    }
    return draft->moving.count > 0;
}

// Nodes with no road stand in a ring, so that a straight line between two passes no other.
static void place_lone_nodes(const site_draft *draft) {
    double room = 0;
    sp_indices lone = {0};
    for (uint32_t i = 0; i < draft->count; i++)
        if (!draft->present[i]) {
            *sp_push(&lone) = i;
            room = fmax(room, room_for(draft->scene, sp_node_of(draft->scene, i)));
        }
    room = fmax(1.3 * room, 5 * sp_stations_of(draft->scene)->traffic.length);
    const double radius = lone.count > 1 ? room / sp_sincos(180.0 / lone.count).sine : 0;
    const sp_vec3 centre = beside_site(draft, radius + 2 * room);
    for (uint32_t i = 0; i < lone.count; i++) {
        const sp_placement outward = {centre, 180 - 360.0 * i / lone.count};
        place_on_ground(draft->scene, lone.items[i], sp_ahead_of(outward, radius).position);
    }
    sp_release(&lone);
}

void sp_place_nodes(sp_scene *scene) {
    sp_stations_record *record = sp_stations_of(scene);
    const uint32_t count = record->nodes.count;
    if (record->unplaced == 0)
        return;
    site_draft draft = {
        .scene = scene,
        .count = count,
        .points = sp_new(sp_vec3, count),
        .present = sp_new(bool, count),
        .wanted = sp_new(wanted_distance, (size_t)MIN(record->unplaced, MOST_AT_ONCE) * count),
        .ways = sp_new(sp_way_on, count)};
    for (uint32_t i = 0; i < count; i++) {
        draft.points[i] = sp_in_plan(record->nodes.items[i]->junction);
        draft.present[i] = record->nodes.items[i]->placed < INFINITY;
    }
    while (place_joined_nodes(&draft))
        continue;
    place_lone_nodes(&draft);
    record->unplaced = 0;
    free(draft.points);
    free(draft.present);
    free(draft.wanted);
    free(draft.ways);
    sp_release(&draft.moving);
}
